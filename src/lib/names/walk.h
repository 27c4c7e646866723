/* Every name that there is to list or to suggest. */
#ifndef EZ_WALK_H
#define EZ_WALK_H

#include "lib/names/catalog.h"

/* ez_catalog_walk, for a caller that holds the library's lock. */
void ez_walk_names(const struct ez_walk *walk);

#endif
