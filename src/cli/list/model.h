/* CPU models by name, as libpfm4 and the library's tables know them. */
#ifndef EZ_MODEL_H
#define EZ_MODEL_H

#include "cli/cli.h"
#include "lib/tool.h"

/* The model whose native events libpfm4 now takes, or null. */
const char *ez_libpfm_model(void);

/*
 * Makes up a machine with that CPU, and has libpfm4 take its events from now on. Call it before
 * anything starts libpfm4. An unknown model is a usage error.
 */
const struct ez_machine *ez_model_pretend(const char *name);

/* An array with an object for each model. See docs/command.md. */
json_t *ez_models(void);

#endif
