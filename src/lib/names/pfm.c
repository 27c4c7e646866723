#include "lib/names/pfm.h"

#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/lock.h"
#include "lib/names/query.h"
#include "lib/sys.h"
#include "lib/text.h"

/* The installed libpfm4 may know more than its header did. */
#define PMU_NUMBERS (2 * PFM_PMU_MAX)

/* Holds a PMU's prefix and any name that a lookup takes. */
#define WHOLE_NAME (EZ_MAX_NAME + 64)

/* To ask libpfm4 for them all takes as long as a hundred encodings. */
pfm_pmu_info_t ez_pfm_pmus[PMU_NUMBERS];

static locale_t plain_locale, own_locale;

/* ix86arch has only what all Intel CPUs share, and amd64_fam17h is an old name of Zen 1. */
static bool is_cpu_model(const pfm_pmu_info_t *pmu)
{
	return pmu->type == PFM_PMU_TYPE_CORE && strcmp(pmu->name, "ix86arch") != 0 &&
	       strcmp(pmu->name, "amd64_fam17h") != 0;
}

/* A CPU's own table comes first, as in libpfm4: ix86arch gives some of its names other codes. */
static int by_precedence(const void *first, const void *second)
{
	const pfm_pmu_info_t *one = first, *other = second;
	int order = is_cpu_model(other) - is_cpu_model(one);

	return order ? order : (int)one->pmu - (int)other->pmu;
}

static void gather_pmus(void)
{
	size_t count = 0;

	for (unsigned number = 1; number < PMU_NUMBERS; number++) {
		pfm_pmu_info_t pmu = {.size = sizeof(pmu)};

		if (pfm_get_pmu_info(number, &pmu) == PFM_SUCCESS)
			ez_pfm_pmus[count++] = pmu;
	}
	ez_pfm_pmus[count] = (pfm_pmu_info_t){0};
	qsort(ez_pfm_pmus, count, sizeof(*ez_pfm_pmus), by_precedence);
}

/* pfm_terminate is never called, since it would stop libpfm4 for all its users in the process. */
static int start(struct ez_failure *failure)
{
	char text[2];

	if (pfm_get_pmu_info(PFM_PMU_NONE, NULL) != PFM_ERR_NOINIT)
		return 0;
	ez_pfm_pmus[0].name = NULL;
	/* Short of descriptors, it would find no PMU and remember that. */
	long length = ez_sys_read_file("/proc/self/stat", text, sizeof(text));
	if (ez_is_shortage(length))
		return ez_fail_errno(failure, (int)length, "start libpfm4");

	int error = pfm_initialize();
	if (error == PFM_SUCCESS)
		return 0;
	ez_fail(failure, EZPM_ERR_UNSUPPORTED, "libpfm4 cannot start (%s)", pfm_strerror(error));
	return ez_remedy(failure, "Use a portable name or perf's spelling");
}

int ez_pfm_enter(struct ez_failure *failure)
{
	if (start(failure) < 0)
		return failure->code;
	if (!ez_pfm_pmus[0].name)
		gather_pmus();
	plain_locale = newlocale(LC_ALL_MASK, "C", NULL);
	if (!plain_locale)
		return ez_fail_memory(failure);
	own_locale = uselocale(plain_locale);
	return 0;
}

void ez_pfm_leave(void)
{
	uselocale(own_locale);
	freelocale(plain_locale);
}

const pfm_pmu_info_t *ez_pfm_prefix(const char *name)
{
	if (!strstr(name, "::"))
		return NULL;
	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++)
		if (ez_after_prefix(name, pmu->name))
			return pmu;
	return NULL;
}

bool ez_pfm_has_prefix(const char *name)
{
	struct ez_failure ignored;

	if (ez_pfm_enter(&ignored) < 0)
		return false;
	bool found = ez_pfm_prefix(name);
	ez_pfm_leave();
	return found;
}

bool ez_pfm_is_here(const struct ez_machine *machine, const pfm_pmu_info_t *pmu)
{
	if (!ez_is_made_up(machine) || pmu->type == PFM_PMU_TYPE_OS_GENERIC)
		return pmu->is_present;
	for (unsigned core = 0; core < machine->pmu_count; core++)
		if (strcmp(pmu->name, machine->pmus[core].made_up_as) == 0)
			return true;
	return false;
}

bool ez_pfm_knows_cpu(const struct ez_machine *machine)
{
	for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; is_cpu_model(pmu); pmu++)
		if (ez_pfm_is_here(machine, pmu))
			return true;
	return false;
}

int ez_libpfm_pmu(const struct ez_machine *machine, size_t index, struct ez_libpfm_pmu *pmu,
		  struct ez_failure *failure)
{
	const pfm_pmu_info_t *info = &ez_pfm_pmus[index];

	*pmu = (struct ez_libpfm_pmu){0};
	ez_lock();
	const int code = ez_pfm_enter(failure);
	if (code == 0) {
		if (info->name)
			*pmu = (struct ez_libpfm_pmu){info->name, info->desc, (int)info->pmu,
						      is_cpu_model(info),
						      ez_pfm_is_here(machine, info)};
		ez_pfm_leave();
	}
	ez_unlock();
	return code;
}

bool ez_pfm_event(int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t){.size = sizeof(*event)};
	return pfm_get_event_info(index, PFM_OS_PERF_EVENT, event) == PFM_SUCCESS;
}

/* Without perf's modifiers, libpfm4 describes an event much faster. */
bool ez_pfm_is_named(int index, const char *name)
{
	pfm_event_info_t event = {.size = sizeof(event)};

	return pfm_get_event_info(index, PFM_OS_NONE, &event) == PFM_SUCCESS &&
	       ez_same_name(name, event.name);
}

bool ez_pfm_find(const pfm_pmu_info_t *pmu, const char *name, size_t length,
		 pfm_event_info_t *event)
{
	char whole[WHOLE_NAME];

	snprintf(whole, sizeof(whole), "%s::%.*s", pmu->name, (int)length, name);
	errno = 0; /* its parser of numbers does not clear it */
	return ez_pfm_event(pfm_find_event(whole), event);
}

bool ez_pfm_attribute(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *attribute)
{
	*attribute = (pfm_event_attr_info_t){.size = sizeof(*attribute)};
	return index < event->nattrs &&
	       pfm_get_event_attr_info(event->idx, index, PFM_OS_PERF_EVENT, attribute) ==
		       PFM_SUCCESS;
}

int ez_pfm_encode(const pfm_pmu_info_t *pmu, const char *event, const char *rest,
		  struct perf_event_attr *attr, char **full_name)
{
	pfm_perf_encode_arg_t encoded = {.attr = attr, .fstr = full_name, .size = sizeof(encoded)};
	char whole[WHOLE_NAME];

	snprintf(whole, sizeof(whole), "%s::%s%s", pmu->name, event, rest);
	*attr = (struct perf_event_attr){.size = sizeof(*attr)};
	errno = 0;
	return pfm_get_os_event_encoding(whole, PFM_PLM3, PFM_OS_PERF_EVENT, &encoded);
}

void ez_pfm_list_masks(const pfm_event_info_t *event, char *text, size_t size)
{
	pfm_event_attr_info_t mask;
	size_t used = 0;

	text[0] = '\0';
	for (int i = 0; ez_pfm_attribute(event, i, &mask); i++) {
		if (mask.type != PFM_ATTR_UMASK)
			continue;
		bool fits = used + strlen(mask.name) + sizeof(", , ...") <= size;
		used += (size_t)snprintf(text + used, size - used, "%s%s", used ? ", " : "",
					 fits ? mask.name : "...");
		if (!fits)
			return;
	}
}
