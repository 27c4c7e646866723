/* libpfm4's names. */
#include "lib/names/query.h" /* first: libpfm4's own copy of perf_event.h is out of date */

#include <errno.h>
#include <locale.h>
#include <perfmon/pfmlib_perf_event.h>
#include <stdio.h>
#include <string.h>

#include "ezpm.h"
#include "lib/names/libpfm.h"
#include "lib/text.h"

/* libpfm4 has room for 64 unit masks and modifiers, its own included, and writes past that. */
#define MAX_ATTRIBUTES 48

/* The installed libpfm4 may know more than its header did. */
bool ez_next_libpfm_pmu(pfm_pmu_info_t *pmu)
{
	for (unsigned number = pmu->pmu + 1; number < 2 * PFM_PMU_MAX; number++) {
		*pmu = (pfm_pmu_info_t){.size = sizeof(*pmu)};
		if (pfm_get_pmu_info(number, pmu) == PFM_SUCCESS)
			return true;
	}
	return false;
}

static bool describe_event(int index, pfm_event_info_t *event)
{
	*event = (pfm_event_info_t){.size = sizeof(*event)};
	return pfm_get_event_info(index, PFM_OS_PERF_EVENT, event) == PFM_SUCCESS;
}

static bool describe_attribute(const pfm_event_info_t *event, int index,
			       pfm_event_attr_info_t *attribute)
{
	*attribute = (pfm_event_attr_info_t){.size = sizeof(*attribute)};
	return index < event->nattrs &&
	       pfm_get_event_attr_info(event->idx, index, PFM_OS_PERF_EVENT, attribute) ==
		       PFM_SUCCESS;
}

/* pfm_terminate is never called, since it would stop libpfm4 for all its users in the process. */
int ez_libpfm_start(struct ez_failure *failure)
{
	pfm_pmu_info_t pmu = {.size = sizeof(pmu)};
	char text[2];

	if (pfm_get_pmu_info(PFM_PMU_PERF_EVENT, &pmu) != PFM_ERR_NOINIT)
		return 0;
	/* Short of descriptors, it would find no PMU and remember that. */
	long length = ez_sys_read_file("/proc/self/stat", text, sizeof(text));
	if (ez_is_shortage(length))
		return ez_fail_errno(failure, (int)length, "start libpfm4");

	int error = pfm_initialize();
	if (error == PFM_SUCCESS)
		return 0;
	return ez_fail(failure, EZPM_ERR_UNSUPPORTED,
		       "libpfm4 cannot start (%s): use a portable name or perf's spelling",
		       pfm_strerror(error));
}

/* With LIBPFM_ENCODE_INACTIVE, libpfm4 encodes other CPUs' events too. */
static int check_countable(struct ez_query *query, const pfm_pmu_info_t *pmu)
{
	if (pmu->type == PFM_PMU_TYPE_UNCORE)
		return ez_query_refuse_uncore(query);
	if (pmu->is_present || pmu->type == PFM_PMU_TYPE_OS_GENERIC)
		return 0;
	return ez_query_refuse(query,
			       "libpfm4 has it for %s (%s), but not for this CPU; 'ezpm list' "
			       "shows the events here",
			       pmu->desc, pmu->name);
}

/* What follows an event's name. */
struct attributes {
	unsigned count; /* with each shorthand, such as ANY_REQUEST, written out */
	bool mode, guest_or_hypervisor;
};

static void survey(const pfm_event_info_t *event, const char *text, struct attributes *found)
{
	while (*(text += strspn(text, ":.")) && ++found->count <= MAX_ATTRIBUTES) {
		size_t length = strcspn(text, ":.=");
		bool on = text[length] != '=' || !strchr("0nf", text[length + 1]);
		pfm_event_attr_info_t known;

		for (int i = 0; describe_attribute(event, i, &known); i++) {
			if (strncasecmp(known.name, text, length) != 0 || known.name[length])
				continue;
			if (known.equiv)
				survey(event, known.equiv, found);
			if (known.type == PFM_ATTR_UMASK)
				continue;
			found->mode |= length == 1 && strchr("uk", *text);
			found->guest_or_hypervisor |=
				on && (!strcmp(known.name, "h") || !strcmp(known.name, "g") ||
				       !strcmp(known.name, "mg"));
		}
		text += strcspn(text, ":.");
	}
}

static int encode(const char *name, struct perf_event_attr *attr)
{
	pfm_perf_encode_arg_t encoded = {.attr = attr, .size = sizeof(encoded)};

	*attr = (struct perf_event_attr){.size = sizeof(*attr)};
	return pfm_get_os_event_encoding(name, PFM_PLM3, PFM_OS_PERF_EVENT, &encoded);
}

/* Offers the event and each of its unit masks, as far as they encode. */
static void suggest_forms(struct ez_query *query, int prefix, const pfm_event_info_t *event)
{
	pfm_event_attr_info_t mask = {.type = PFM_ATTR_UMASK, .name = ""};
	char name[sizeof(query->nearest)];
	struct perf_event_attr attr;
	int next = 0;

	if (event->pmu == PFM_PMU_PERF_EVENT_RAW) /* its one event is a placeholder */
		return;
	do {
		snprintf(name, sizeof(name), "%.*s%s%s%s", prefix, query->base, event->name,
			 next ? ":" : "", mask.name);
		if (mask.type == PFM_ATTR_UMASK &&
		    ez_distance(query->base, name) < query->nearest_distance &&
		    encode(name, &attr) == PFM_SUCCESS)
			ez_query_suggest(query, "%s", name);
	} while (describe_attribute(event, next++, &mask));
}

/* libpfm4 sees one core type only, so on a hybrid CPU only what all types share is safe. */
static int add_core_event(struct ez_query *query, const pfm_pmu_info_t *pmu,
			  struct ez_native native)
{
	const struct ez_core_pmu *first = &query->machine->pmus[0];
	bool shared = pmu->type == PFM_PMU_TYPE_OS_GENERIC ||
		      (first->cpu.vendor == EZ_VENDOR_ARM ? native.config < 64
							  : strcmp(pmu->name, "ix86arch") == 0);

	if (!shared && ez_pmu_disowns(first, EZ_ARM_L1D_CACHE))
		return ez_query_refuse_absent(query);
	if (!shared && query->machine->pmu_count > 1)
		return ez_query_refuse(query,
				       "on a hybrid CPU its code may mean another event on each "
				       "core type. Write PMU/config=%#llx,config1=%#llx/ with the "
				       "PMU of the %s cores; 'ezpm doctor' lists the PMUs",
				       (unsigned long long)native.config,
				       (unsigned long long)native.config1, pmu->desc);
	native.type = PERF_TYPE_RAW;
	return ez_query_add_everywhere(query, native);
}

static int add_event(struct ez_query *query, const pfm_pmu_info_t *pmu,
		     const pfm_event_info_t *event, const char *rest)
{
	struct attributes attributes = {0};
	struct perf_event_attr attr;

	survey(event, rest, &attributes);
	int error =
		attributes.count > MAX_ATTRIBUTES ? PFM_ERR_TOOMANY : encode(query->base, &attr);
	if (error == PFM_ERR_ATTR || error == PFM_ERR_UMASK || error == PFM_ERR_INVAL)
		return EZ_NOT_MINE;
	if (error == PFM_ERR_NOMEM)
		return ez_fail_memory(query->failure);
	if (error != PFM_SUCCESS)
		return ez_fail(query->failure,
			       error == PFM_ERR_NOTSUPP ? EZPM_ERR_UNSUPPORTED
							: EZPM_ERR_UNKNOWN_EVENT,
			       "libpfm4 refuses it (%s); 'ezpm list' shows the events and unit "
			       "masks that work here",
			       pfm_strerror(error));
	if (attributes.guest_or_hypervisor)
		return ez_query_refuse(
			query, "libezpm counts no guest and no hypervisor: ask for :u, :k or both");
	query->user |= attributes.mode && !attr.exclude_user;
	query->kernel |= attributes.mode && !attr.exclude_kernel;
	if (attributes.mode && !query->user && !query->kernel)
		return ez_query_refuse(query, "it leaves out both user and kernel mode, and would "
					      "count 0: ask for :u, :k or both");

	struct ez_native native = {attr.type, 0, attr.config, attr.config1, attr.config2, 0, 0};
	if (attr.type == PERF_TYPE_HARDWARE || attr.type == PERF_TYPE_HW_CACHE)
		return ez_query_add_everywhere(query, native);
	if (attr.type == PERF_TYPE_SOFTWARE || attr.type == PERF_TYPE_TRACEPOINT)
		return ez_query_add_kernel(query, native, 1);
	return add_core_event(query, pmu, native);
}

/* named: the PMU of the first prefix bytes, if there are any. */
static int resolve(struct ez_query *query, int prefix, pfm_pmu_t named)
{
	const char *rest = query->base + prefix + strcspn(query->base + prefix, ":.");
	char head[EZ_MAX_NAME + 1];
	pfm_pmu_info_t pmu = {.size = sizeof(pmu)};
	pfm_event_info_t event;
	uint64_t code;

	ez_lower(head, query->base, (size_t)(rest - query->base));
	errno = 0; /* its parser of numbers does not clear it */
	/* Some versions stop at a comma, and all take any hexadecimal word for a raw code. */
	if (!strchr(query->base, ',') && describe_event(pfm_find_event(head), &event) &&
	    pfm_get_pmu_info(event.pmu, &pmu) == PFM_SUCCESS &&
	    (event.pmu != PFM_PMU_PERF_EVENT_RAW || ez_is_raw_code(head + prefix, &code))) {
		int result = check_countable(query, &pmu);

		if (result == 0)
			result = add_event(query, &pmu, &event, rest);
		if (result != EZ_NOT_MINE || !query->suggesting)
			return result;
		/* The event is right, so only its own forms are worth offering. */
		if (pmu.type == PFM_PMU_TYPE_CORE) {
			query->hint = "'ezpm list' shows the event's unit masks";
			query->nearest_distance = SIZE_MAX;
		}
		if (event.pmu == PFM_PMU_PERF_EVENT_RAW)
			ez_query_suggest(query, "%s", head);
		suggest_forms(query, prefix, &event);
		return EZ_NOT_MINE;
	}
	for (pmu.pmu = 0; query->suggesting && ez_next_libpfm_pmu(&pmu);) {
		if (prefix ? pmu.pmu != named : !pmu.is_present || pmu.type == PFM_PMU_TYPE_UNCORE)
			continue;
		for (int i = pmu.first_event; describe_event(i, &event); i = pfm_get_event_next(i))
			if (ez_distance(head + prefix, event.name) < query->nearest_distance)
				suggest_forms(query, prefix, &event);
	}
	return EZ_NOT_MINE;
}

static int resolve_other_prefix(struct ez_query *query, const char *prefix, const char *separator)
{
	int result = ez_resolve_plugin(query, prefix, separator + 2);

	if (result != EZPM_ERR_UNKNOWN_EVENT)
		return result;
	/* Nothing is known of the rest of the name, so only a slip of the fingers gets an offer. */
	query->suggesting = true;
	query->nearest_distance = 3;
	for (pfm_pmu_info_t pmu = {0}; ez_next_libpfm_pmu(&pmu);)
		if (pmu.is_present)
			ez_query_suggest(query, "%s%s", pmu.name, separator);
	ez_suggest_plugins(query);
	if (!query->nearest[0])
		return result;
	return ez_cause(query->failure, "%s. Did you mean %s?", query->failure->cause,
			query->nearest);
}

int ez_resolve_libpfm(struct ez_query *query)
{
	const char *separator = strstr(query->base, "::");
	bool perf = strncmp(query->base, "perf::", 6) == 0;
	char prefix[EZ_MAX_NAME + 1];
	pfm_pmu_info_t pmu = {0};

	int result = ez_libpfm_start(query->failure);
	if (result == EZPM_ERR_RESOURCES || (result < 0 && perf))
		return result;
	if (separator) {
		ez_lower(prefix, query->base, (size_t)(separator - query->base));
		do {
			if (!ez_next_libpfm_pmu(&pmu))
				return resolve_other_prefix(query, prefix, separator);
		} while (!ez_same_name(pmu.name, prefix));
		if (check_countable(query, &pmu) < 0)
			return query->failure->code;
	}

	/* libpfm4 folds case by the thread's locale, and in Turkish i is not the small I. */
	locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
	if (!plain)
		return ez_fail_memory(query->failure);
	locale_t own = uselocale(plain);
	result = resolve(query, separator ? (int)(separator + 2 - query->base) : 0, pmu.pmu);
	uselocale(own);
	freelocale(plain);

	/* Its list of perf's events has gaps. */
	return result == EZ_NOT_MINE && perf ? ez_query_add_generic(query, query->base + 6)
					     : result;
}

int ez_resolve_elsewhere(struct ez_query *query)
{
	pfm_pmu_info_t pmu = {0}, latest = {0};
	char head[EZ_MAX_NAME + 1];
	pfm_event_info_t event;

	ez_lower(head, query->base, strcspn(query->base, ":."));
	/* Higher numbers are newer CPUs, and the newest makes the best example. */
	while (!strstr(query->base, "::") && ez_next_libpfm_pmu(&pmu))
		for (int i = pmu.first_event; describe_event(i, &event);
		     i = pfm_get_event_next(i)) {
			if (!ez_same_name(head, event.name))
				continue;
			if (pmu.is_present && pmu.type != PFM_PMU_TYPE_UNCORE)
				return EZ_NOT_MINE;
			if (!latest.name || pmu.type != PFM_PMU_TYPE_UNCORE)
				latest = pmu;
		}
	return latest.name && check_countable(query, &latest) < 0 ? query->failure->code
								  : EZ_NOT_MINE;
}
