#include "lib/names/catalog.h"

#include "lib/lock.h"
#include "lib/names/pfm.h"
#include "lib/names/walk.h"

void ez_catalog_walk(const struct ez_walk *walk)
{
	ez_lock();
	ez_walk_names(walk);
	ez_unlock();
}

void ez_catalog_models(void (*visit)(const char *name, const char *title, bool present,
				     void *context),
		       void *context)
{
	struct ez_failure ignored;
	struct ez_pfm pfm;

	ez_lock();
	if (ez_pfm_enter(&pfm, NULL, &ignored) == 0) {
		for (const pfm_pmu_info_t *pmu = pfm.pmus; pmu < pfm.pmus + pfm.pmu_count; pmu++)
			if (ez_pfm_is_cpu_model(pmu))
				visit(pmu->name, pmu->desc, pmu->is_present, context);
		ez_pfm_leave(&pfm);
	}
	ez_unlock();
}
