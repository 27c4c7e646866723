/* A loop of N instructions counts N, plus what an interval itself costs. */
#include "hardware/measure.h"

/* A context switch sends ezpm_end down a longer path, so exact checks take a run without one. */
static unsigned long undisturbed_count(unsigned long turns)
{
	unsigned long counts[2];

	for (int attempt = 0; attempt < 20; attempt++) {
		long switches = context_switches();

		CHECK_OK(count_loop(turns, counts));
		CHECK_TURNS(counts[0], turns);
		if (context_switches() == switches)
			return counts[0];
	}
	FAIL("every run of %lu turns was interrupted", turns);
}

static void first_interval_is_like_the_rest(void)
{
	unsigned long first[2];
	long switches = context_switches();

	CHECK_OK(count_loop(1, first));
	CHECK_TURNS(first[0], 1);
	if (counts_exactly() && context_switches() == switches)
		for (int interval = 0; interval < 10; interval++)
			CHECK_EQUAL(first[0], undisturbed_count(1));
}

/* After a context switch ezpm_begin has more to check, and none of that may reach the count. */
static void interval_after_a_sleep_is_like_the_rest(void)
{
	for (int nap = 0; nap < 10; nap++) {
		usleep(100);
		unsigned long after_sleep = undisturbed_count(1);

		if (counts_exactly())
			CHECK_EQUAL(after_sleep, undisturbed_count(1));
	}
}

static void loops_count_their_length(void)
{
	for (unsigned long turns = 5; turns <= 5000000; turns *= 10) {
		CHECK_LOOP(turns);
		if (counts_exactly())
			CHECK_EQUAL(undisturbed_count(turns) - undisturbed_count(1),
				    (turns - 1) * EZ_SPIN_INSTRUCTIONS);
	}
}

static void cycles_follow_the_work(void)
{
	const unsigned long turns = 2000000;
	unsigned long counts[2];

	CHECK_OK(count_loop(turns, counts));
	if (counts_exactly())
		CHECK_CYCLES(counts[1], turns);
	else /* some cores fold several dependent decrements into one cycle */
		CHECK_BETWEEN(counts[1], turns / 8, turns * 20);
}

static void work_between_intervals_is_left_out(void)
{
	CHECK_LOOP(1000);
	ez_spin(5000000);
	CHECK_LOOP(1000);
}

static void check_all(void)
{
	CHECK_OK(SET_EVENTS("INSTRUCTIONS_RETIRED", "CPU_CYCLES"));
	first_interval_is_like_the_rest();
	interval_after_a_sleep_is_like_the_rest();
	loops_count_their_length();
	cycles_follow_the_work();
	work_between_intervals_is_left_out();
}

int main(void)
{
	require_known_loop();
	with_and_without_user_reads(check_all);
	return 0;
}
