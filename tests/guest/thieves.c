/* Counters that someone else holds give an error, never a low count. */
#include <signal.h>

#include "guest/thief.h"

#define TURNS 2000000UL

static void set_that_cannot_run_is_refused(void)
{
	struct thief thief = steal_counters(general_counters() - 2);

	CHECK_EQUAL(set_instruction_events(4), EZPM_ERR_CONFLICT);
	puts(ezpm_last_error());
	CHECK_CONTAINS(ezpm_last_error(), instruction_event(3));
	CHECK_CONTAINS(ezpm_last_error(), " 2 ");
	/* Estimates are offered only where turning the watchdog off is no cure. */
	const bool watchdog = system("grep -qx 1 /proc/sys/kernel/nmi_watchdog") == 0;
	CHECK_CONTAINS(ezpm_last_error(), watchdog ? "nmi_watchdog=0" : "EZPM_MULTIPLEX=1");
	CHECK_EQUAL(ezpm_begin(), EZPM_ERR_NO_EVENTS);

	CHECK_OK(set_instruction_events(2));
	CHECK_LOOP(TURNS);
	return_counters(&thief);
	CHECK_OK(set_instruction_events(4));
	CHECK_LOOP(TURNS);
}

/* Intel counts the portable name on a fixed counter, which the thief leaves free. */
static const char *general_instructions(void)
{
	return on_intel() ? instruction_event(1) : "INSTRUCTIONS_RETIRED";
}

static void lookup_outlasts_a_shortage(void)
{
	struct thief thief = steal_counters(general_counters());
	int id = ezpm_lookup(general_instructions());

	CHECK(id > 0);
	CHECK_EQUAL(ezpm_set_events(&id, 1), EZPM_ERR_CONFLICT);
	puts(ezpm_last_error());
	return_counters(&thief);
	CHECK_OK(ezpm_set_events(&id, 1));
	CHECK_LOOP(TURNS);
}

static void check_incomplete_end(void)
{
	unsigned long counts[2];

	CHECK_EQUAL(ezpm_end(counts), EZPM_ERR_INCOMPLETE);
	CHECK_EQUAL(counts[0], EZPM_NO_COUNT);
	CHECK_EQUAL(counts[1], EZPM_NO_COUNT);
}

static void taken_in_mid_interval(void)
{
	unsigned long counts[2];
	double coverage;

	CHECK_OK(ezpm_begin());
	ez_spin(5 * TURNS);
	struct thief thief = steal_counters(general_counters());
	ez_spin(5 * TURNS);
	check_incomplete_end();
	CHECK_OK(ezpm_coverage(&coverage, 1));
	CHECK_BETWEEN(100 * coverage, 0, 60); /* an evicted group cannot be read, and claims 0 */

	CHECK_EQUAL(count_loop(1, counts), EZPM_ERR_INCOMPLETE);
	return_counters(&thief);
	CHECK_LOOP(TURNS);
}

static void taken_and_returned_in_mid_interval(void)
{
	CHECK_OK(ezpm_begin());
	ez_spin(TURNS);
	struct thief thief = steal_counters(general_counters());
	ez_spin(1000);
	return_counters(&thief);
	ez_spin(5 * TURNS); /* long enough for the kernel to put the events back */
	check_incomplete_end();
	CHECK_LOOP(TURNS);
}

static void returned_in_mid_interval(void)
{
	struct thief thief = steal_counters(general_counters());
	unsigned long counts[2];
	int begun = ezpm_begin();

	ez_spin(TURNS);
	return_counters(&thief);
	ez_spin(5 * TURNS);
	int ended = ezpm_end(counts);

	CHECK_EQUAL(begun ? begun : ended, EZPM_ERR_INCOMPLETE);
	CHECK_EQUAL(counts[0], EZPM_NO_COUNT);
	CHECK_LOOP(TURNS);
}

static void taken_and_returned_between_intervals(void)
{
	struct thief thief = steal_counters(general_counters());

	ez_spin(TURNS);
	return_counters(&thief);
	CHECK_LOOP(TURNS);
}

/* The events lose no time, but come back on other counters. */
static void moved_to_other_counters(void)
{
	unsigned long counts[2];

	CHECK_OK(ezpm_begin());
	ez_spin(TURNS);
	pid_t child = fork();
	if (child == 0) {
		steal_counters(general_counters() - 2);
		raise(SIGSTOP);
	}
	CHECK_EQUAL(waitpid(child, NULL, WUNTRACED), child);
	ez_spin(TURNS);
	CHECK_OK(ezpm_end(counts));
	CHECK_BETWEEN(counts[0], 4 * TURNS, 4 * TURNS + TURNS / 20);
	CHECK_BETWEEN(counts[1], 4 * TURNS, 4 * TURNS + TURNS / 20);
	CHECK_LOOP(TURNS);
	kill(child, SIGKILL);
	CHECK_EQUAL(waitpid(child, NULL, 0), child);
}

int main(void)
{
	move_to_cpu(0);
	CHECK_OK(ezpm_initialize());
	lookup_outlasts_a_shortage();
	set_that_cannot_run_is_refused();
	CHECK_OK(set_instruction_events(2));
	taken_in_mid_interval();
	taken_and_returned_in_mid_interval();
	returned_in_mid_interval();
	taken_and_returned_between_intervals();
	moved_to_other_counters();
	return 0;
}
