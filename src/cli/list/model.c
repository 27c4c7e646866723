#include "cli/list/model.h"

#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"
#include "lib/names/libpfm.h"
#include "lib/names/resolve.h"
#include "lib/text.h"

#define MOST_SIMILAR 4

/* In units of 128 bits. Other cores with SVE have one. */
static const struct {
	const char *name;
	unsigned granules;
} long_vectors[] = {{"arm_v1", 2}, {"arm_a64fx", 4}};

static bool start_libpfm(void)
{
	struct ez_failure failure;
	ez_lock();
	const bool running = ez_libpfm_start(&failure) == 0;
	ez_unlock();
	return running;
}

/* ix86arch has only what all Intel CPUs share, and amd64_fam17h is an old name of Zen 1. */
static bool is_model(const pfm_pmu_info_t *pmu)
{
	return pmu->type == PFM_PMU_TYPE_CORE && strcmp(pmu->name, "ix86arch") != 0 &&
	       strcmp(pmu->name, "amd64_fam17h") != 0;
}

const char *ez_libpfm_model(void)
{
	start_libpfm();
	for (pfm_pmu_info_t pmu = {0}; ez_next_libpfm_pmu(&pmu);) {
		if (pmu.is_present && is_model(&pmu))
			return pmu.name;
	}
	return NULL;
}

static const struct ez_cpu *find_row(const char *name, struct ez_cpu_id *id)
{
	/* libpfm4 tells Cascade Lake from Skylake-SP by its stepping; the formulas are the same. */
	if (strcmp(name, "clx") == 0)
		name = "skx";
	for (enum ez_vendor vendor = EZ_VENDOR_UNKNOWN; vendor < EZ_VENDORS; vendor++) {
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row && row->name; row++) {
			if (ez_same_name(name, row->name)) {
				*id = (struct ez_cpu_id){vendor, row->family, row->models[0].first,
							 row->efficiency_core, 0};
				return row;
			}
		}
	}
	return NULL;
}

static void add_model(json_t *models, const char *name, const char *title, bool native)
{
	struct ez_cpu_id id;
	json_object_set_new(models, name,
			    json_pack("{s:s, s:s, s:b, s:b}", "name", name, "title", title,
				      "portable", find_row(name, &id) != NULL, "native", native));
}

json_t *ez_models(void)
{
	json_t *by_name = json_object();
	for (enum ez_vendor vendor = EZ_VENDOR_UNKNOWN; vendor < EZ_VENDORS; vendor++) {
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row && row->name; row++)
			add_model(by_name, row->name, row->title, false);
	}
	start_libpfm();
	for (pfm_pmu_info_t pmu = {0}; ez_next_libpfm_pmu(&pmu);) {
		json_t *known = json_object_get(by_name, pmu.name);
		if (known)
			json_object_set_new(known, "native", json_true());
		else if (is_model(&pmu))
			add_model(by_name, pmu.name, pmu.desc, true);
	}

	json_t *models = json_array();
	for (void *each = json_object_iter(by_name); each;
	     each = json_object_iter_next(by_name, each))
		json_array_append(models, json_object_iter_value(each));
	json_decref(by_name);
	return models;
}

/* People know their CPU as zen3 or skylake. */
static int refuse_model(const char *wanted)
{
	json_t *models = ez_models();
	char *similar = NULL;
	for (size_t i = 0, found = 0;
	     *wanted && found < MOST_SIMILAR && i < json_array_size(models); i++) {
		const char *name = ez_json_text_at(json_array_get(models, i), "name");
		if (!strstr(name, wanted) &&
		    !strcasestr(ez_json_text_at(json_array_get(models, i), "title"), wanted))
			continue;
		ez_append(&similar, "%s%s", found++ ? ", " : " (similar: ", name);
	}
	ez_usage_error("unknown CPU model '%s'%s%s; 'ezpm list --cpus' shows them all", wanted,
		       similar ? similar : "", similar ? ")" : "");
	free(similar);
	json_decref(models);
	return EZ_EXIT_USAGE;
}

int ez_model_pretend(const char *name, const struct ez_machine **machine)
{
	static struct ez_machine made_up = {.pmu_count = 1,
					    .sve_granules = 1,
					    .pmus = {{.name = "cpu", .type = PERF_TYPE_RAW}}};

	size_t length = strlen(name);
	name = ez_trim(name, &length);
	char *wanted = ez_format("%.*s", (int)length, name);
	ez_lower(wanted, name, length);
	const struct ez_cpu *row = find_row(wanted, &made_up.pmus[0].cpu);
	for (size_t i = 0; i < sizeof(long_vectors) / sizeof(*long_vectors); i++) {
		if (strcmp(wanted, long_vectors[i].name) == 0)
			made_up.sve_granules = long_vectors[i].granules;
	}

	/* libpfm4 takes the first model that starts with the name, which may be another one. */
	setenv("LIBPFM_FORCE_PMU", wanted, 1);
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	const char *forced = ez_libpfm_model();
	int status = 0;
	if (forced ? strcmp(forced, wanted) != 0 : !row)
		status = refuse_model(wanted);
	free(wanted);
	*machine = &made_up;
	return status;
}
