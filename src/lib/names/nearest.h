/* The real name that a mistyped one is nearest to. These find one only if it is really near. */
#ifndef EZ_NEAREST_H
#define EZ_NEAREST_H

#include "lib/names/query.h"

#define EZ_NEAREST_SIZE 256

/* name: in lower case, without modifiers. A real name is nearest to itself. */
bool ez_nearest_name(const struct ez_query *query, const char *name, char nearest[EZ_NEAREST_SIZE]);

/* Among libpfm4's PMUs and the plug-ins, none of which it loads. */
bool ez_nearest_prefix(const struct ez_query *query, const char *prefix,
		       char nearest[EZ_NEAREST_SIZE]);

#endif
