#include "cli/list/model.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/list/aliases.h"

#define MOST_SIMILAR 4
#define SMALL_CORES_TYPE 10 /* the kernel numbers this PMU as it comes */

/* In units of 128 bits. Other cores with SVE have one. */
static const struct {
	const char *name;
	unsigned granules;
} long_vectors[] = {{"arm_v1", 2}, {"arm_a64fx", 4}};

static struct ez_model model;

static void note_own_model(const char *name, const char *title, bool present, void *found)
{
	(void)title;
	bool here = present && model.machine.pmu_count == 0;
	for (unsigned core = 0; core < model.machine.pmu_count; core++)
		here |= strcmp(name, model.cores[core].libpfm_name) == 0;
	if (here && !*(const char **)found)
		*(const char **)found = name;
}

const char *ez_libpfm_model(void)
{
	const char *found = NULL;
	ez_catalog_models(note_own_model, &found);
	return found;
}

/* The two rows of a hybrid model, such as adl_glc and adl_grt, stand together. */
static bool is_large_half(const struct ez_cpu *row)
{
	return row[1].name && row[1].efficiency_core;
}

/* The name of the whole CPU, such as adl. Released with free. */
static char *hybrid_name(const struct ez_cpu *row)
{
	return ez_format("%.*s", (int)strcspn(row->name, "_"), row->name);
}

/* *whole: the name is that of a hybrid CPU, and the row is that of its large cores. */
static const struct ez_cpu *find_row(const char *name, enum ez_vendor *vendor, bool *whole)
{
	/* libpfm4 tells Cascade Lake from Skylake-SP by its stepping; the formulas are the same. */
	if (strcmp(name, "clx") == 0)
		name = "skx";
	for (*vendor = EZ_VENDOR_UNKNOWN; *vendor < EZ_VENDORS; ++*vendor) {
		for (const struct ez_cpu *row = ez_cpu_tables[*vendor]; row && row->name; row++) {
			char *both = hybrid_name(row);
			*whole = is_large_half(row) && strcmp(name, both) == 0;
			free(both);
			if (*whole || strcmp(name, row->name) == 0)
				return row;
		}
	}
	return NULL;
}

static void add_model(json_t *models, const char *name, const char *title, bool native)
{
	enum ez_vendor vendor;
	bool whole;
	json_object_set_new(models, name,
			    json_pack("{s:s, s:s, s:b, s:b}", "name", name, "title", title,
				      "portable", find_row(name, &vendor, &whole) != NULL, "native",
				      native));
}

static void add_row(json_t *models, const struct ez_cpu *row)
{
	if (is_large_half(row)) {
		char *name = hybrid_name(row);
		char *title = ez_format("%s, with its E-cores", row->title);
		add_model(models, name, title, false);
		free(title);
		free(name);
	}
	add_model(models, row->name, row->title, false);
}

static void add_libpfm_model(const char *name, const char *title, bool present, void *models)
{
	(void)present;
	enum ez_vendor vendor;
	bool whole;
	const struct ez_cpu *row = find_row(name, &vendor, &whole);
	if (row && is_large_half(row)) {
		char *both = hybrid_name(row);
		json_object_set_new(json_object_get(models, both), "native", json_true());
		free(both);
	}
	if (json_object_get(models, name))
		json_object_set_new(json_object_get(models, name), "native", json_true());
	else
		add_model(models, name, title, true);
}

json_t *ez_models(void)
{
	json_t *by_name = json_object();
	for (enum ez_vendor vendor = EZ_VENDOR_UNKNOWN; vendor < EZ_VENDORS; vendor++) {
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row && row->name; row++)
			add_row(by_name, row);
	}
	ez_catalog_models(add_libpfm_model, by_name);

	json_t *models = json_array();
	for (void *each = json_object_iter(by_name); each;
	     each = json_object_iter_next(by_name, each))
		json_array_append(models, json_object_iter_value(each));
	json_decref(by_name);
	return models;
}

/* Leaves out the blanks and hyphens, and so on, of both. */
static bool mentions(const char *text, const char *wanted)
{
	char bare[2][128] = {0};
	for (size_t i = 0; i < 2; i++) {
		size_t length = 0;
		for (const char *next = i ? wanted : text; *next && length < 127; next++) {
			if (isalnum((unsigned char)*next))
				bare[i][length++] = *next;
		}
	}
	return bare[1][0] && strcasestr(bare[0], bare[1]);
}

/* People know their CPU as zen3, skylake or sapphirerapids. */
static _Noreturn void refuse_model(const char *wanted)
{
	json_t *models = ez_models();
	char *similar = NULL;
	for (size_t i = 0, found = 0; found < MOST_SIMILAR && i < json_array_size(models); i++) {
		const char *name = ez_json_text_at(json_array_get(models, i), "name");
		if (!mentions(name, wanted) &&
		    !mentions(ez_json_text_at(json_array_get(models, i), "title"), wanted))
			continue;
		ez_append(&similar, "%s%s", found++ ? ", " : " (similar: ", name);
	}
	json_decref(models);
	ez_usage_error("unknown CPU model '%s'%s%s; 'ezpm list --cpus' shows them all", wanted,
		       similar ? similar : "", similar ? ")" : "");
}

static void add_core(const char *libpfm_name, struct ez_cpu_id cpu, const char *pmu_name)
{
	const unsigned core = model.machine.pmu_count++;
	struct ez_core_pmu *pmu = &model.machine.pmus[core];
	snprintf(pmu->name, sizeof(pmu->name), "%s", pmu_name);
	pmu->type = core == 0 ? PERF_TYPE_RAW : SMALL_CORES_TYPE;
	pmu->cpu = cpu;
	model.cores[core].libpfm_name = libpfm_name;
	ez_add_aliases(&cpu, &model.cores[core]);
}

static void add_core_of(const struct ez_cpu *row, enum ez_vendor vendor, const char *libpfm_name)
{
	const struct ez_cpu_id cpu = {.vendor = vendor,
				      .family = row->family,
				      .model = row->models[0].first,
				      .efficiency_core = row->efficiency_core,
				      .stepping = strcmp(libpfm_name, "clx") == 0 ? 7 : 4};
	add_core(libpfm_name, cpu,
		 vendor == EZ_VENDOR_ARM ? "armv8_pmuv3"
		 : row->efficiency_core	 ? "cpu_atom"
		 : is_large_half(row)	 ? "cpu_core"
					 : "cpu");
}

/* libpfm4 has the models of its own architecture only, and names all but Intel's by the vendor. */
static enum ez_vendor vendor_of(const char *libpfm_name)
{
	if (strncmp(libpfm_name, "amd", 3) == 0)
		return EZ_VENDOR_AMD;
	if (strncmp(libpfm_name, "arm", 3) == 0)
		return EZ_VENDOR_ARM;
#ifdef __x86_64__
	return EZ_VENDOR_INTEL;
#else
	return EZ_VENDOR_UNKNOWN;
#endif
}

static void add_if_wanted(const char *name, const char *title, bool present, void *wanted)
{
	(void)title;
	(void)present;
	if (strcmp(name, wanted) == 0)
		add_core(name, (struct ez_cpu_id){.vendor = vendor_of(name)}, "cpu");
}

const struct ez_machine *ez_model_pretend(const char *name)
{
	char *wanted = ez_copy_trimmed(name, strlen(name));
	ez_lower(wanted, wanted, strlen(wanted));

	ez_catalog_pretend(&model);
	enum ez_vendor vendor;
	bool whole;
	const struct ez_cpu *row = find_row(wanted, &vendor, &whole);
	if (row)
		add_core_of(row, vendor, strcmp(wanted, "clx") == 0 ? "clx" : row->name);
	else
		ez_catalog_models(add_if_wanted, wanted);
	if (row && whole)
		add_core_of(row + 1, vendor, row[1].name);

	model.machine.sve_granules = 1;
	for (size_t i = 0; i < sizeof(long_vectors) / sizeof(*long_vectors); i++) {
		if (strcmp(wanted, long_vectors[i].name) == 0)
			model.machine.sve_granules = long_vectors[i].granules;
	}
	if (model.machine.pmu_count == 0)
		refuse_model(wanted);
	free(wanted);
	return &model.machine;
}
