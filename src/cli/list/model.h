/* CPU models by name, as libpfm4 and the library's tables know them. */
#ifndef EZ_MODEL_H
#define EZ_MODEL_H

#include "cli/cli.h"
#include "lib/tool.h"

struct ez_model {
	const char *name, *title;
	enum ez_vendor vendor;
	const struct ez_cpu *row; /* null if the library has no formulas for it */
	bool hybrid;		  /* it also has the small cores of the next row */
	bool native;		  /* libpfm4 has events for it */
};

const struct ez_model *ez_models(size_t *count);

/* The model whose native events libpfm4 now takes, or null. */
const char *ez_libpfm_model(void);

/*
 * Makes up a machine with that CPU, and has libpfm4 take its events from now on. Call it before
 * anything starts libpfm4. An unknown model is a usage error.
 */
const struct ez_machine *ez_model_pretend(const char *name);

#endif
