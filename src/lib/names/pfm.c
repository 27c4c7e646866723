#include "lib/names/pfm.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ezpm.h"
#include "lib/names/folder.h"
#include "lib/sys.h"
#include "lib/text.h"

/* To ask libpfm4 for them all takes as long as a hundred encodings. */
static pfm_pmu_info_t *pmus;
static size_t pmu_count;

static void forget_pmus(void)
{
	free(pmus);
	pmus = NULL;
	pmu_count = 0;
}

/* A CPU's own table comes first, as in libpfm4: ix86arch gives some of its names other codes. */
static int by_precedence(const void *first, const void *second)
{
	const pfm_pmu_info_t *one = first, *other = second;
	int order = ez_pfm_is_cpu_model(other) - ez_pfm_is_cpu_model(one);

	return order ? order : (int)one->pmu - (int)other->pmu;
}

/* The installed libpfm4 may know more than its header did. */
static bool gather_pmus(void)
{
	for (unsigned number = 1; number < 2 * PFM_PMU_MAX; number++) {
		pfm_pmu_info_t pmu = {.size = sizeof(pmu)};

		if (pfm_get_pmu_info(number, &pmu) != PFM_SUCCESS)
			continue;
		pfm_pmu_info_t *larger = ez_array_grow(pmus, pmu_count, sizeof(pmu));
		if (!larger) {
			forget_pmus();
			return false;
		}
		pmus = larger;
		pmus[pmu_count++] = pmu;
	}
	if (pmus)
		qsort(pmus, pmu_count, sizeof(*pmus), by_precedence);
	return true;
}

/* pfm_terminate is never called, since it would stop libpfm4 for all its users in the process. */
static int start(struct ez_failure *failure)
{
	char text[2];

	if (pfm_get_pmu_info(PFM_PMU_NONE, NULL) != PFM_ERR_NOINIT)
		return 0;
	forget_pmus();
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

int ez_pfm_enter(struct ez_pfm *pfm, const struct ez_model *model, struct ez_failure *failure)
{
	if (start(failure) < 0)
		return failure->code;
	if (!pmus && !gather_pmus())
		return ez_fail_memory(failure);
	*pfm = (struct ez_pfm){.pmu_count = pmu_count,
			       .pmus = pmus,
			       .model = model,
			       .plain = newlocale(LC_ALL_MASK, "C", NULL)};
	if (!pfm->plain)
		return ez_fail_memory(failure);
	pfm->own = uselocale(pfm->plain);
	return 0;
}

void ez_pfm_leave(const struct ez_pfm *pfm)
{
	uselocale(pfm->own);
	freelocale(pfm->plain);
}

const pfm_pmu_info_t *ez_pfm_prefix(const struct ez_pfm *pfm, const char *name)
{
	const char *separator = strstr(name, "::");

	for (size_t i = 0; separator && i < pfm->pmu_count; i++) {
		size_t length = strlen(pfm->pmus[i].name);

		if (name + length == separator && strncasecmp(name, pfm->pmus[i].name, length) == 0)
			return &pfm->pmus[i];
	}
	return NULL;
}

bool ez_pfm_is_here(const struct ez_pfm *pfm, const pfm_pmu_info_t *pmu)
{
	if (!pfm->model || pmu->type == PFM_PMU_TYPE_OS_GENERIC)
		return pmu->is_present;
	for (unsigned core = 0; core < pfm->model->machine.pmu_count; core++)
		if (strcmp(pmu->name, pfm->model->cores[core].libpfm_name) == 0)
			return true;
	return false;
}

/* ix86arch has only what all Intel CPUs share, and amd64_fam17h is an old name of Zen 1. */
bool ez_pfm_is_cpu_model(const pfm_pmu_info_t *pmu)
{
	return pmu->type == PFM_PMU_TYPE_CORE && strcmp(pmu->name, "ix86arch") != 0 &&
	       strcmp(pmu->name, "amd64_fam17h") != 0;
}

bool ez_pfm_knows_cpu(const struct ez_pfm *pfm)
{
	for (size_t i = 0; i < pfm->pmu_count; i++)
		if (ez_pfm_is_cpu_model(&pfm->pmus[i]) && ez_pfm_is_here(pfm, &pfm->pmus[i]))
			return true;
	return false;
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
	char whole[EZ_PFM_NAME];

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
	char whole[EZ_PFM_NAME];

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
