/* What the host program may do to the library: use up or switch off what it needs. */
#include <sys/prctl.h>
#include <sys/resource.h>

#include "support/check.h"

#define MOST_BREAKPOINTS 17 /* more than any CPU has */

static volatile long watched[MOST_BREAKPOINTS];
static char names[MOST_BREAKPOINTS][64];
static unsigned long counts[MOST_BREAKPOINTS];

static void check_counts_stores(void)
{
	CHECK_OK(ezpm_begin());
	for (long i = 0; i < 7; i++)
		watched[0] = i;
	CHECK_OK(ezpm_end(counts));
	CHECK_EQUAL(counts[0], 7);
}

static void limit_descriptors(rlim_t count)
{
	struct rlimit limit;

	CHECK_OK(getrlimit(RLIMIT_NOFILE, &limit));
	limit.rlim_cur = count;
	CHECK_OK(setrlimit(RLIMIT_NOFILE, &limit));
}

static void out_of_descriptors(void)
{
	int ids[3];

	limit_descriptors(40);
	while (dup(STDERR_FILENO) >= 0)
		continue;
	ids[0] = ezpm_lookup(names[0]);
	ids[1] = ezpm_lookup("perf::page-faults");
	ids[2] = ezpm_lookup("task-clock");
	CHECK(ids[0] > 0 && ids[1] > 0);
	CHECK_OK(ezpm_set_events(&ids[2], 1));
	CHECK_EQUAL(ezpm_set_events(ids, 3), EZPM_ERR_RESOURCES);
	CHECK_CONTAINS(ezpm_last_error(), "the limit is 40, and this call needs ");
	CHECK_CONTAINS(ezpm_last_error(), "ulimit -n");

	limit_descriptors(strtoul(strstr(ezpm_last_error(), "needs ") + 6, NULL, 10));
	CHECK_OK(ezpm_set_events(ids, 3));
	check_counts_stores();
}

static void a_bad_name_is_found_out_after_the_shortage(void)
{
	limit_descriptors(0);
	int id = ezpm_lookup("perf::page-falts");
	limit_descriptors(100);
	CHECK_EQUAL(ezpm_set_events(&id, 1), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_EQUAL(ezpm_lookup("perf::page-falts"), EZPM_ERR_UNKNOWN_EVENT);
}

static void out_of_breakpoints(void)
{
	int ids[MOST_BREAKPOINTS], fitting = 0;
	char expected[64];

	/* Each lookup comes while the set before it holds its registers. */
	do
		CHECK((ids[fitting] = ezpm_lookup(names[fitting])) > 0);
	while (ezpm_set_events(ids, fitting + 1) == 0 && ++fitting < MOST_BREAKPOINTS);
	for (int i = fitting; i < MOST_BREAKPOINTS; i++)
		ids[i] = ezpm_lookup(names[i]);

	setenv("EZPM_MULTIPLEX", "1", 1); /* breakpoints cannot take turns */
	CHECK_EQUAL(ezpm_set_events(ids, MOST_BREAKPOINTS), EZPM_ERR_CONFLICT);
	snprintf(expected, sizeof(expected), "only the first %d of the 17", fitting);
	CHECK_CONTAINS(ezpm_last_error(), expected);
	CHECK_CONTAINS(ezpm_last_error(), names[fitting]);
	CHECK_CONTAINS(ezpm_last_error(), "several passes");
	CHECK_EQUAL(perf_mappings(), 0);
	CHECK_OK(ezpm_set_events(ids, fitting));
	check_counts_stores();
}

static void counters_switched_off(void)
{
	double share = 1;

	CHECK_OK(SET_EVENTS(names[0], "perf::page-faults"));
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE));
	CHECK_OK(ezpm_begin());
	watched[0] = 1;
	CHECK_EQUAL(ezpm_end(counts), EZPM_ERR_INCOMPLETE);
	CHECK_CONTAINS(ezpm_last_error(), "PR_TASK_PERF_EVENTS_DISABLE");
	CHECK_OK(ezpm_coverage(&share, 1));
	CHECK(share == 0);
	check_counts_stores();
}

static void nothing_may_be_mapped(void)
{
	struct rlimit none = {1, RLIM_INFINITY};
	int ids[] = {ezpm_lookup(names[0]), ezpm_lookup("cpu-clock"), ezpm_lookup("task-clock")};

	CHECK_OK(ezpm_set_events(ids, 3)); /* so that the heap has room */
	CHECK_OK(ezpm_set_events(ids, 1));
	getrlimit(RLIMIT_AS, &none);
	rlim_t usual = none.rlim_cur;
	none.rlim_cur = 1;
	CHECK_OK(setrlimit(RLIMIT_AS, &none));
	int result = ezpm_set_events(ids, 3);
	none.rlim_cur = usual;
	CHECK_OK(setrlimit(RLIMIT_AS, &none));

	CHECK_OK(result);
	CHECK_EQUAL(perf_mappings(), 0);
	check_counts_stores();
	CHECK(counts[1] > 0 && counts[2] > 0);
}

int main(void)
{
	require_perf();
	for (size_t i = 0; i < LENGTH(names); i++)
		breakpoint_name(names[i], &watched[i]);
	in_child(out_of_descriptors);
	in_child(a_bad_name_is_found_out_after_the_shortage);
	in_child(out_of_breakpoints);
	in_child(counters_switched_off);
	in_child(nothing_may_be_mapped);
	return 0;
}
