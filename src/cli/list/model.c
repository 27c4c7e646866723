#include "cli/list/model.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/list/made_up.h"

#define MOST_SIMILAR 4
#define SMALL_CORES_TYPE 10 /* the kernel numbers this PMU as it comes */

/* libpfm4 tells Cascade Lake from Skylake-SP by its stepping; the formulas are the same. */
#define CASCADE_LAKE "clx"
#define SKYLAKE_SP "skx"
#define CASCADE_LAKE_STEPPING 7
#define SKYLAKE_SP_STEPPING 4

static struct ez_model *models;
static size_t model_count;
static struct ez_machine made_up;
static struct ez_alias aliases[2][EZ_MOST_ALIASES]; /* for each of its core types */

static bool is_libpfm_model(size_t index, struct ez_libpfm_pmu *pmu)
{
	struct ez_failure ignored;
	return ez_libpfm_pmu(&made_up, index, pmu, &ignored) == 0 && pmu->is_cpu_model;
}

const char *ez_libpfm_model(void)
{
	struct ez_libpfm_pmu each;
	for (size_t i = 0; is_libpfm_model(i, &each); i++) {
		if (each.here)
			return each.name;
	}
	return NULL;
}

static const struct ez_model *find_model(const char *name)
{
	for (size_t i = 0; i < model_count; i++) {
		if (strcmp(models[i].name, name) == 0)
			return &models[i];
	}
	return NULL;
}

/* The two rows of a hybrid model, such as adl_glc and adl_grt, stand together. */
static bool is_large_half(const struct ez_cpu *row)
{
	return row[1].name && row[1].efficiency_core;
}

static void add_row(enum ez_vendor vendor, const struct ez_cpu *row)
{
	if (is_large_half(row))
		*EZ_APPEND(models, model_count) = (struct ez_model){
			.name = ez_format("%.*s", (int)strcspn(row->name, "_"), row->name),
			.title = ez_format("%s, with its E-cores", row->title),
			.vendor = vendor,
			.row = row,
			.hybrid = true};
	*EZ_APPEND(models, model_count) = (struct ez_model){
		.name = row->name, .title = row->title, .vendor = vendor, .row = row};
}

/* libpfm4 has the models of its own architecture only, and names all but Intel's by the vendor. */
static enum ez_vendor vendor_of(const char *libpfm_name)
{
	if (ez_starts_with(libpfm_name, "amd"))
		return EZ_VENDOR_AMD;
	if (ez_starts_with(libpfm_name, "arm"))
		return EZ_VENDOR_ARM;
#ifdef __x86_64__
	return EZ_VENDOR_INTEL;
#else
	return EZ_VENDOR_UNKNOWN;
#endif
}

static void add_libpfm_model(const char *name, const char *title)
{
	for (size_t i = 0; i < model_count; i++)
		models[i].native |= models[i].row && strcmp(models[i].row->name, name) == 0;
	if (find_model(name))
		return;
	const struct ez_cpu *row =
		strcmp(name, CASCADE_LAKE) == 0 ? find_model(SKYLAKE_SP)->row : NULL;
	*EZ_APPEND(models, model_count) = (struct ez_model){.name = name,
							    .title = title,
							    .vendor = vendor_of(name),
							    .row = row,
							    .native = true};
}

static void add_all_models(void)
{
	if (model_count > 0)
		return;
	for (enum ez_vendor vendor = EZ_VENDOR_UNKNOWN; vendor < EZ_VENDORS; vendor++) {
		for (const struct ez_cpu *row = ez_cpu_tables[vendor]; row && row->name; row++)
			add_row(vendor, row);
	}
	struct ez_libpfm_pmu each;
	for (size_t i = 0; is_libpfm_model(i, &each); i++)
		add_libpfm_model(each.name, each.title);
}

const struct ez_model *ez_models(size_t *count)
{
	add_all_models();
	*count = model_count;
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
	char *similar = NULL;
	for (size_t i = 0, found = 0; found < MOST_SIMILAR && i < model_count; i++) {
		if (mentions(models[i].name, wanted) || mentions(models[i].title, wanted))
			ez_append(&similar, "%s%s", found++ ? ", " : " (similar: ", models[i].name);
	}
	ez_usage_error("unknown CPU model '%s'%s%s; 'ezpm list --cpus' shows them all", wanted,
		       similar ? similar : "", similar ? ")" : "");
}

/* row: null for a model that only libpfm4 knows. */
static void add_core(const char *libpfm_name, enum ez_vendor vendor, const struct ez_cpu *row)
{
	struct ez_core_pmu *pmu = &made_up.pmus[made_up.pmu_count++];
	*pmu = (struct ez_core_pmu){.name = "cpu",
				    .type = pmu == made_up.pmus ? PERF_TYPE_RAW : SMALL_CORES_TYPE,
				    .cpu.vendor = vendor,
				    .made_up_as = libpfm_name};
	pmu->made_up_aliases = ez_made_up_aliases(vendor, row, aliases[made_up.pmu_count - 1]);
	if (!row)
		return;
	pmu->cpu.family = row->family;
	pmu->cpu.model = row->models[0].first;
	pmu->cpu.efficiency_core = row->efficiency_core;
	pmu->cpu.stepping = strcmp(libpfm_name, CASCADE_LAKE) == 0 ? CASCADE_LAKE_STEPPING
								   : SKYLAKE_SP_STEPPING;
	snprintf(pmu->name, sizeof(pmu->name), "%s",
		 vendor == EZ_VENDOR_ARM ? "armv8_pmuv3"
		 : row->efficiency_core	 ? "cpu_atom"
		 : is_large_half(row)	 ? "cpu_core"
					 : "cpu");
	made_up.sve_granules = ez_made_up_sve_granules(row);
}

const struct ez_machine *ez_model_pretend(const char *name)
{
	/* Forcing the model on libpfm4 would hide its generic events. */
	unsetenv("LIBPFM_FORCE_PMU");
	setenv("LIBPFM_ENCODE_INACTIVE", "1", 1);
	add_all_models();

	EZ_AUTO char *wanted = ez_copy_trimmed(name, strlen(name));
	ez_lower(wanted, wanted, strlen(wanted));
	const bool cascade_lake = strcmp(wanted, CASCADE_LAKE) == 0; /* which libpfm4 may lack */
	const struct ez_model *model = find_model(cascade_lake ? SKYLAKE_SP : wanted);
	if (!model)
		refuse_model(wanted);

	const struct ez_cpu *row = model->row;
	add_core(cascade_lake ? CASCADE_LAKE : row ? row->name : model->name, model->vendor, row);
	if (row && model->hybrid)
		add_core(row[1].name, model->vendor, &row[1]);
	return &made_up;
}
