#include "lib/perf/stand_ins.h"

#include "ezpm.h"
#include "lib/cpus/errata.h"
#include "lib/perf/test_loop.h"

#define MOST_MEMBERS 32 /* more than any PMU runs at once */

#define INTEL_LOADS 0x81d0 /* every kernel keeps it to counters 0 to 3 */
#define INTEL_BRANCHES 0xc4
#define AMD_INSTRUCTIONS 0xc0
#define AMD_BRANCHES 0xc2
#define AMD_FLOPS 0x0f03 /* with any mask, it takes a pair of counters */

static struct ez_term raw_term(const struct ez_core_pmu *pmu, uint64_t config)
{
	return (struct ez_term){
		.native = {.type = pmu->type, .config = config, .exclude_kernel = true}};
}

int ez_check_low_counters(const struct ez_group_request *request, struct ez_failure *failure)
{
	const struct ez_term load = raw_term(request->pmu, INTEL_LOADS), *terms[MOST_MEMBERS];
	struct ez_group_request trial = *request;
	struct ez_group *group;
	bool differs = false;

	if (request->size > MOST_MEMBERS || request->pmu->unknown_to_kernel)
		return 0;
	for (unsigned i = 0; i < request->size; i++) {
		bool restricted = ez_bad_counters_of(request->pmu, request->terms[i]);

		terms[i] = restricted ? &load : request->terms[i];
		differs |= restricted;
	}
	if (!differs)
		return 0;
	trial.terms = terms;
	int result = ez_group_open(&trial, &group, failure);
	if (result == 0)
		ez_group_close(group, false);
	return result == EZPM_ERR_CONFLICT ? result : 0;
}

/* A bit for each term that counts nothing of the test loop; if_unseen if the group cannot run. */
static uint32_t idle_terms(const struct ez_core_pmu *pmu, const struct ez_term *const *terms,
			   unsigned count, uint32_t if_unseen)
{
	struct ez_group_request request = {.pmu = pmu, .size = count, .terms = terms};
	struct ez_failure ignored;
	struct ez_group *group;
	uint32_t idle = 0;

	if (ez_group_open(&request, &group, &ignored) < 0)
		return if_unseen;
	ez_test_loop(pmu, EZ_FEWEST_ITERATIONS);
	const bool ran = ez_group_read(group, group->stop, &ignored) == EZ_GROUP_RUNS &&
			 group->stop->times.running == group->stop->times.enabled;
	for (unsigned i = 0; i < count; i++)
		if (group->stop->counters[i].value == group->start->counters[i].value)
			idle |= 1U << i;
	ez_group_close(group, false);
	return ran ? idle : if_unseen;
}

/*
 * An event may be idle just because the loop does not provoke it. One that the loop does provoke
 * then takes its place, and has lost its counter if it counts alone but not in the group.
 */
int ez_check_host_counters(const struct ez_group_request *request, struct ez_failure *failure)
{
	const struct ez_core_pmu *pmu = request->pmu;
	const bool amd = pmu->cpu.vendor == EZ_VENDOR_AMD;
	const struct ez_term branches = raw_term(pmu, amd ? AMD_BRANCHES : INTEL_BRANCHES);
	const struct ez_term flops = raw_term(pmu, AMD_FLOPS), *terms[MOST_MEMBERS];

	if (request->size < 2 || request->size > MOST_MEMBERS)
		return 0;
	uint32_t idle = idle_terms(pmu, request->terms, request->size, 0);
	for (unsigned i = 0; idle && i < request->size; i++) {
		const struct ez_native *native = &request->terms[i]->native;

		terms[i] = request->terms[i];
		if (idle >> i & 1 && ez_cpu_quantity_of(&pmu->cpu, native->config) > EZ_STORES)
			terms[i] = amd && (uint8_t)native->config == (uint8_t)AMD_FLOPS ? &flops
											: &branches;
	}
	if (idle)
		idle = idle_terms(pmu, terms, request->size, 0);
	for (unsigned i = 0; i < request->size; i++) {
		if (!(idle >> i & 1) || idle_terms(pmu, &terms[i], 1, 1))
			continue;
		ez_fail(failure, EZPM_ERR_CONFLICT,
			"the hypervisor has fewer counters than it shows, and one event would "
			"count 0 (the host's NMI watchdog may hold one)");
		failure->error = EZ_NO_HOST_COUNTER;
		return failure->code;
	}
	return 0;
}

bool ez_host_is_short_of_counters(const struct ez_core_pmu *pmu)
{
	const struct ez_term plain = raw_term(pmu, AMD_INSTRUCTIONS);
	const struct ez_term *const as_many_as_flops_take[] = {&plain, &plain, &plain};

	return pmu->is_virtual && pmu->cpu.vendor == EZ_VENDOR_AMD &&
	       idle_terms(pmu, as_many_as_flops_take, 3, 1);
}
