/* A hypervisor accepts events that it filters out, or has no counter for, and never counts them. */
#include <cpuid.h>

#include "guest/mixed_work.h"

#define TURNS 20000UL
#define FILTER_LEAF 0x4c414200 /* see x86/pmu.c.inc */
#define NO_EVENT 0xffff

static void filter(unsigned code)
{
	unsigned eax, ebx, ecx, edx;

	__cpuid_count(FILTER_LEAF, code, eax, ebx, ecx, edx);
}

static const struct formula {
	const char *name;
	unsigned codes[5];
} formulas[] = {
	{"PAPI_BR_UCN", {0xc4, 0x11c4}},
	{"PAPI_BR_PRC", {0x11c4, 0x11c5}},
	{"PAPI_L3_TCH", {0x4f2e, 0x412e}},
	{"PAPI_L1_ICM", {0xe424}},
	{"PAPI_TLB_IM", {0x0e11}},
	{"PAPI_LST_INS", {0x81d0, 0x82d0}},
	{"FP_OPS_RETIRED", {0x87c7, 0x98c7, 0xe0c7, 0x7bc7}},
	{"FP_OPS_DOUBLE", {0x01c7, 0x04c7, 0x10c7}}, /* these CPUs have no AVX-512 */
	{"FP_OPS_SINGLE", {0x02c7, 0x08c7, 0x20c7}},
	{"LOADS_RETIRED:k", {0x81d0}},
	{"branches:k", {0xc4}},
	{"iTLB-load-misses", {0x0e11}},
	{"MEM_INST_RETIRED:ALL_STORES", {0x82d0}},
	{"r151", {0x0151}},
};

/* A failed lookup is tried anew each time, and one that succeeds is not. */
static void each_filtered_term_is_found(void)
{
	for (const struct formula *each = formulas; each < formulas + LENGTH(formulas); each++) {
		for (const unsigned *code = each->codes; *code; code++) {
			printf("%s without %#x\n", each->name, *code);
			filter(*code);
			CHECK_REFUSED(ezpm_lookup(each->name), EZPM_ERR_UNSUPPORTED, "counted 0");
		}
		filter(NO_EVENT);
		CHECK(ezpm_lookup(each->name) > 0);
	}
}

/* Returns whether the set was accepted. */
static bool counts_truly(unsigned set)
{
	unsigned long counts[LENGTH(known_events)];
	int status = set_known_events(set);

	if (status < 0) {
		CHECK_REFUSED(status, EZPM_ERR_CONFLICT, "hypervisor");
		return false;
	}
	CHECK_OK(ezpm_begin());
	mixed_work(TURNS);
	CHECK_OK(ezpm_end(counts));
	check_known_counts(set, counts, TURNS, 0);
	return true;
}

/* The host has five counters left, and FLOPs take three of them. */
static void each_lost_counter_is_found(void)
{
	for (unsigned set = 1; set < INSTRUCTIONS; set++)
		CHECK_EQUAL(counts_truly(set), !(set & FLOPS) || __builtin_popcount(set) <= 3);

	/* No test loop provokes this event, so its 0 says nothing. */
	CHECK_OK(SET_EVENTS("r1a5", "FP_OPS_RETIRED", "cycles"));
	CHECK_REFUSED(SET_EVENTS("r803", "cycles", "branches", "r1a5"), EZPM_ERR_CONFLICT,
		      "hypervisor");
	CHECK_CONTAINS(ezpm_last_error(), "several passes");
	CHECK(!strstr(ezpm_last_error(), "EZPM_MULTIPLEX"));

	/* The guest would run at once the groups that the host has no room for. */
	setenv("EZPM_MULTIPLEX", "1", 1);
	CHECK(!counts_truly(FLOPS | LOADS | STORES | CYCLES));
	CHECK(!counts_truly(FLOPS | BRANCHES | LOADS | STORES | CYCLES | INSTRUCTIONS));
	unsetenv("EZPM_MULTIPLEX");

	/* A filter is no lack of counters. */
	filter(0xc2);
	CHECK_OK(SET_EVENTS("cycles", "LOADS_RETIRED"));
}

int main(void)
{
	setenv("EZPM_QUIET", "1", 1);
	CHECK_OK(ezpm_initialize());
	in_child(on_intel() ? each_filtered_term_is_found : each_lost_counter_is_found);
	filter(0);
	return 0;
}
