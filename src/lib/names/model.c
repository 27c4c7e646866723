#include "lib/names/model.h"

#include <stdlib.h>
#include <string.h>

static const struct ez_model *pretended;

void ez_catalog_pretend(const struct ez_model *model)
{
	pretended = model;
	/* Forcing the model on libpfm4 would hide its generic events. */
	unsetenv("LIBPFM_FORCE_PMU");
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
}

const struct ez_model *ez_model_of(const struct ez_machine *machine)
{
	return pretended && machine == &pretended->machine ? pretended : NULL;
}

bool ez_model_shares_pmu(const struct ez_model *model, const char *pmu)
{
	enum ez_vendor vendor = model->machine.pmus[0].cpu.vendor;

	if (strcmp(pmu, "msr") == 0)
		return vendor == EZ_VENDOR_INTEL || vendor == EZ_VENDOR_AMD;
	return strcmp(pmu, "software") == 0 || strcmp(pmu, "tracepoint") == 0;
}
