/* The made-up machine of ez_catalog_pretend. */
#ifndef EZ_NAMES_MODEL_H
#define EZ_NAMES_MODEL_H

#include "lib/names/catalog.h"

/* Null for a real machine. */
const struct ez_model *ez_model_of(const struct ez_machine *machine);

/* Whether the model would have this PMU of the real machine too. */
bool ez_model_shares_pmu(const struct ez_model *model, const char *pmu);

#endif
