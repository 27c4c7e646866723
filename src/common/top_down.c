#include "common/top_down.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>

#include "common/strings.h"
#include "lib/tool.h"

/* How far from 1 the sum of the shares may be. The vendors' formulas are approximate. */
#define TOLERANCE 0.05

/* The least share that is worth a look. This is Intel's threshold for the back end. */
#define NOTABLE 0.2

const char *const ez_top_down_events[EZ_TOP_DOWN_EVENTS + 1] = {
	[EZ_TOP_DOWN_SLOTS] = "TOPDOWN_SLOTS",
	[EZ_TOP_DOWN_FRONT_END] = "TOPDOWN_FRONT_END",
	[EZ_TOP_DOWN_BACK_END] = "TOPDOWN_BACK_END",
	[EZ_TOP_DOWN_CLEARS] = "TOPDOWN_CLEARS",
	[EZ_TOP_DOWN_RETIRING] = "TOPDOWN_RETIRING",
	[EZ_TOP_DOWN_BAD_SPECULATION] = "TOPDOWN_BAD_SPECULATION",
	[EZ_TOP_DOWN_SMT] = "TOPDOWN_SMT",
	[EZ_TOP_DOWN_USED] = "TOPDOWN_USED",
	[EZ_TOP_DOWN_FLUSHED] = "TOPDOWN_FLUSHED",
	[EZ_TOP_DOWN_OPS_ISSUED] = "TOPDOWN_OPS_ISSUED",
	[EZ_TOP_DOWN_OPS_RETIRED] = "TOPDOWN_OPS_RETIRED",
	[EZ_TOP_DOWN_MEMORY] = "TOPDOWN_MEMORY",
	[EZ_TOP_DOWN_MEMORY_STALLS] = "TOPDOWN_MEMORY_STALLS",
	[EZ_TOP_DOWN_STALLS] = "TOPDOWN_STALLS",
	[EZ_TOP_DOWN_TWO_PORTS] = "TOPDOWN_TWO_PORTS",
};

const char *const ez_top_down_shares[EZ_TOP_DOWN_SHARES + 1] = {
	[EZ_SHARE_RETIRING] = "retiring",	  [EZ_SHARE_BAD_SPECULATION] = "bad-speculation",
	[EZ_SHARE_FRONT_END] = "front-end-bound", [EZ_SHARE_BACK_END] = "back-end-bound",
	[EZ_SHARE_SMT] = "smt-contention",	  [EZ_SHARE_MEMORY] = "memory-bound",
	[EZ_SHARE_CORE] = "core-bound",
};

static double quotient(double dividend, double divisor)
{
	return divisor > 0 ? dividend / divisor : NAN;
}

static double or_zero(double number)
{
	return isnan(number) ? 0 : number;
}

static void find_first_level(const double *counts, double *shares)
{
	const double slots = counts[EZ_TOP_DOWN_SLOTS];
	double retiring = counts[EZ_TOP_DOWN_RETIRING], wrong = counts[EZ_TOP_DOWN_BAD_SPECULATION];

	/* Arm divides the slots that were used as it finds the micro-ops divided. */
	if (!isnan(counts[EZ_TOP_DOWN_USED])) {
		retiring = counts[EZ_TOP_DOWN_USED] * quotient(counts[EZ_TOP_DOWN_OPS_RETIRED],
							       counts[EZ_TOP_DOWN_OPS_ISSUED]);
		wrong = counts[EZ_TOP_DOWN_USED] - retiring + counts[EZ_TOP_DOWN_FLUSHED];
	}
	shares[EZ_SHARE_RETIRING] = quotient(retiring, slots);
	shares[EZ_SHARE_BAD_SPECULATION] = quotient(wrong < 0 ? 0 : wrong, slots);
	shares[EZ_SHARE_FRONT_END] = quotient(counts[EZ_TOP_DOWN_FRONT_END], slots);
	shares[EZ_SHARE_BACK_END] =
		quotient(counts[EZ_TOP_DOWN_BACK_END] + or_zero(counts[EZ_TOP_DOWN_CLEARS]), slots);
	shares[EZ_SHARE_SMT] = quotient(counts[EZ_TOP_DOWN_SMT], slots);
}

static double memory_share(const double *counts, const double *shares)
{
	if (!isnan(counts[EZ_TOP_DOWN_MEMORY]))
		return quotient(counts[EZ_TOP_DOWN_MEMORY], counts[EZ_TOP_DOWN_SLOTS]);

	const bool is_amd = !isnan(counts[EZ_TOP_DOWN_SMT]);
	const double stalls =
		counts[EZ_TOP_DOWN_STALLS] +
		(is_amd ? 0 : shares[EZ_SHARE_RETIRING] * counts[EZ_TOP_DOWN_TWO_PORTS]);
	return shares[EZ_SHARE_BACK_END] * quotient(counts[EZ_TOP_DOWN_MEMORY_STALLS], stalls);
}

/* Where one share is the remainder, it takes up what a dropped event lacks, and the sum is 1. */
static bool counted_nothing(const double *counts)
{
	const bool is_arm = !isnan(counts[EZ_TOP_DOWN_USED]);

	return counts[EZ_TOP_DOWN_SLOTS] == 0 || counts[EZ_TOP_DOWN_RETIRING] == 0 ||
	       counts[EZ_TOP_DOWN_OPS_ISSUED] == 0 || counts[EZ_TOP_DOWN_OPS_RETIRED] == 0 ||
	       counts[EZ_TOP_DOWN_MEMORY] == 0 || counts[EZ_TOP_DOWN_MEMORY_STALLS] == 0 ||
	       counts[EZ_TOP_DOWN_STALLS] == 0 ||
	       (!is_arm &&
		(counts[EZ_TOP_DOWN_FRONT_END] == 0 || counts[EZ_TOP_DOWN_BACK_END] == 0));
}

struct ez_top_down ez_top_down_of(const double counts[EZ_TOP_DOWN_EVENTS])
{
	struct ez_top_down result;
	double *shares = result.shares;

	find_first_level(counts, shares);
	shares[EZ_SHARE_MEMORY] = memory_share(counts, shares);
	const double core = shares[EZ_SHARE_BACK_END] - shares[EZ_SHARE_MEMORY];
	shares[EZ_SHARE_CORE] = core < 0 ? 0 : core;

	const double sum = shares[EZ_SHARE_RETIRING] + shares[EZ_SHARE_BAD_SPECULATION] +
			   shares[EZ_SHARE_FRONT_END] + shares[EZ_SHARE_BACK_END] +
			   or_zero(shares[EZ_SHARE_SMT]);
	result.inconsistent =
		fabs(sum - 1) > TOLERANCE || core < -TOLERANCE || counted_nothing(counts);
	return result;
}

char *ez_top_down_limit(const struct ez_top_down *top_down)
{
	const double *shares = top_down->shares;
	int largest = EZ_SHARE_BAD_SPECULATION;

	for (int share = largest; share <= EZ_SHARE_SMT; share++)
		if (shares[share] > shares[largest])
			largest = share;
	if (top_down->inconsistent || !(shares[largest] >= NOTABLE))
		return NULL;
	if (largest == EZ_SHARE_BACK_END && !isnan(shares[EZ_SHARE_MEMORY]))
		largest = shares[EZ_SHARE_MEMORY] > shares[EZ_SHARE_CORE] ? EZ_SHARE_MEMORY
									  : EZ_SHARE_CORE;
	return ez_format("%.0f%% %s", 100 * shares[largest], ez_top_down_shares[largest]);
}

/* A bit for each core type that this process may run on. */
static unsigned usable_core_types(const struct ez_machine *machine)
{
	struct ez_cpu_mask allowed = {0};
	const bool known = sched_getaffinity(0, sizeof(allowed), (cpu_set_t *)&allowed) == 0;
	unsigned types = 0;

	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];
		bool usable = !known || pmu->made_up_as || !ez_pmu_lists_cpus(pmu);

		for (size_t i = 0; i < EZ_MAX_CPUS / 64; i++)
			usable |= (allowed.words[i] & pmu->cpus.words[i]) != 0;
		types |= (unsigned)usable << core;
	}
	return types;
}

/* An event that the PMU disowns is still added, so that the user is told of it. */
static bool all_have(const struct ez_machine *machine, enum ez_quantity quantity)
{
	const unsigned types = usable_core_types(machine);

	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];
		const struct ez_cpu *cpu = ez_cpu_find(&pmu->cpu);

		if (types >> core & 1 &&
		    (!cpu || !ez_pmu_formula(pmu, cpu, quantity).terms[0].weight))
			return false;
	}
	return true;
}

_Static_assert(EZ_TOPDOWN_SLOTS + EZ_TOP_DOWN_EVENTS - 1 == EZ_TOPDOWN_TWO_PORTS,
	       "the events are in the order of the library's quantities");

void ez_add_top_down_events(struct ez_names *events, const struct ez_machine *machine)
{
	struct ez_failure ignored;

	ez_names_add(events, ez_top_down_events[EZ_TOP_DOWN_SLOTS]);
	if (!machine && ez_machine_get(&machine, &ignored) < 0)
		return;
	for (int event = EZ_TOP_DOWN_SLOTS + 1; event < EZ_TOP_DOWN_EVENTS; event++)
		if (all_have(machine, (enum ez_quantity)(EZ_TOPDOWN_SLOTS + event)))
			ez_names_add(events, ez_top_down_events[event]);
}
