/* Sleeps and signals leave a count whole. Counters that the program stops give no count at all. */
#include <signal.h>
#include <sys/prctl.h>

#include "hardware/measure.h"

#define TURNS 1000000UL

static void sleeps_lose_nothing(void)
{
	unsigned long count;

	CHECK_OK(ezpm_begin());
	for (int nap = 0; nap < 10; nap++) {
		ez_spin(TURNS);
		usleep(1000);
	}
	CHECK_OK(ezpm_end(&count));
	check_with_calls(count, 10 * TURNS, 10);

	usleep(1000);
	CHECK_LOOP(1000);
}

static void spin_on_signal(int number)
{
	(void)number;
	ez_spin(TURNS);
}

static void signal_handlers_are_counted(void)
{
	unsigned long count;

	signal(SIGUSR1, spin_on_signal);
	CHECK_OK(ezpm_begin());
	raise(SIGUSR1);
	CHECK_OK(ezpm_end(&count));
	CHECK_TURNS(count, TURNS);
}

static void check_refused_or_right(int status, unsigned long count, unsigned long turns)
{
	if (status == 0) {
		CHECK_TURNS(count, turns);
	} else {
		CHECK_EQUAL(status, EZPM_ERR_INCOMPLETE);
		CHECK_EQUAL(count, EZPM_NO_COUNT);
	}
}

static void disabled_before_the_interval(void)
{
	unsigned long count;

	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE));
	int status = count_loop(TURNS, &count);

	check_refused_or_right(status, count, TURNS);
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE));
	CHECK_LOOP(TURNS);
}

static void disabled_in_mid_interval(void)
{
	unsigned long count;

	CHECK_OK(ezpm_begin());
	ez_spin(TURNS);
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE));
	ez_spin(TURNS);
	CHECK_EQUAL(ezpm_end(&count), EZPM_ERR_INCOMPLETE);
	CHECK_EQUAL(count, EZPM_NO_COUNT);
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE));
	CHECK_LOOP(TURNS);
}

static void enabled_in_mid_interval(void)
{
	unsigned long count;

	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE));
	int begun = ezpm_begin();
	ez_spin(TURNS);
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE));
	ez_spin(TURNS);
	int ended = ezpm_end(&count);

	check_refused_or_right(begun ? begun : ended, count, 2 * TURNS);
	CHECK_LOOP(TURNS);
}

static void check_all(void)
{
	CHECK_OK(SET_EVENTS("instructions"));
	sleeps_lose_nothing();
	signal_handlers_are_counted();
	disabled_before_the_interval();
	disabled_in_mid_interval();
	enabled_in_mid_interval();
}

int main(void)
{
	require_known_loop();
	with_and_without_user_reads(check_all);
	return 0;
}
