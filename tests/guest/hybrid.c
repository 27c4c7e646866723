/* With two core types, a thread gets its true total wherever it runs. */
#include <sys/mount.h>

#include "guest/thief.h"

#define TURNS 1000000UL

#if defined(__x86_64__)
static const char *const own_event[] = {"cpu_core/event=0xc0/", "cpu_atom/event=0xc0/"};
static const char *const common_events[] = {"INSTRUCTIONS_RETIRED", "instructions", "rc0"};
#else
static const char *const own_event[] = {"armv8_cortex_a53/inst_retired/",
					"armv8_cortex_a57/inst_retired/"};
static const char *const common_events[] = {"INSTRUCTIONS_RETIRED", "instructions", "r08",
					    "INST_RETIRED"};
#endif

/* Scaling either core's count by its running time would be far out here. */
static void unlike_work_adds_up(const char *name)
{
	unsigned long count;

	move_to_cpu(0);
	CHECK_OK(SET_EVENTS(name));
	CHECK_OK(ezpm_begin());
	ez_spin(10 * TURNS);
	move_to_cpu(1);
	for (int call = 0; call < 2000; call++) {
		ez_spin(500);
		getppid();
	}
	CHECK_OK(ezpm_end(&count));
	check_with_calls(count, 11 * TURNS, 2000);
}

static void migrations_lose_nothing(void)
{
	unsigned long counts[2];
	double coverage[2];

	CHECK_OK(SET_EVENTS("instructions", "cycles"));
	for (unsigned long moves = 1; moves <= 16; moves += 5) {
		CHECK_OK(ezpm_begin());
		for (unsigned long move = 0; move < moves; move++) {
			ez_spin(TURNS / 2);
			move_to_cpu(1 - sched_getcpu());
			ez_spin(TURNS / 2);
		}
		CHECK_OK(ezpm_end(counts));
		check_with_calls(counts[0], moves * TURNS, moves);
		check_with_calls(counts[1] - moves * TURNS * BRANCH_CYCLES, moves * TURNS, moves);
		CHECK_OK(ezpm_coverage(coverage, 2));
		CHECK(coverage[0] == 1 && coverage[1] == 1);

		move_to_cpu(1 - sched_getcpu());
		CHECK_LOOP(TURNS);
	}
}

static void event_of_one_core_type(int own_cpu, int cpu_at_set_up)
{
	unsigned long count;

	move_to_cpu(cpu_at_set_up);
	CHECK_OK(SET_EVENTS(own_event[own_cpu]));
	move_to_cpu(own_cpu);
	CHECK_LOOP(TURNS);

	CHECK_OK(ezpm_begin());
	ez_spin(TURNS);
	move_to_cpu(1 - own_cpu);
	move_to_cpu(own_cpu);
	CHECK_EQUAL(ezpm_end(&count), EZPM_ERR_INCOMPLETE);
	CHECK_EQUAL(count, EZPM_NO_COUNT);

	move_to_cpu(1 - own_cpu);
	CHECK_EQUAL(count_loop(TURNS, &count), EZPM_ERR_INCOMPLETE);
	CHECK_EQUAL(count, EZPM_NO_COUNT);
	move_to_cpu(own_cpu);
	CHECK_LOOP(TURNS);
}

static void common_event_beside_one_of_one_core_type(void)
{
	unsigned long counts[2];

	move_to_cpu(1);
	CHECK_OK(SET_EVENTS("cycles", own_event[1]));
	CHECK_OK(count_loop(TURNS, counts));
	CHECK_CYCLES(counts[0], TURNS);
	CHECK_TURNS(counts[1], TURNS);
	move_to_cpu(0);
	CHECK_EQUAL(count_loop(TURNS, counts), EZPM_ERR_INCOMPLETE);
	CHECK_CONTAINS(ezpm_last_error(), own_event[1]);
}

/* A set can be tried only on the core type that the thread is on. */
static void counters_missing_on_the_other_core_type(void)
{
	struct thief thief = {.count = 0};
	unsigned long count;

	move_to_cpu(0);
	steal_on_cpu(&thief, 1, general_counters());
	CHECK_OK(set_instruction_events(1));
	CHECK_LOOP(TURNS);
	CHECK_OK(ezpm_begin());
	move_to_cpu(1);
	ez_spin(TURNS);
	move_to_cpu(0);
	CHECK_EQUAL(ezpm_end(&count), EZPM_ERR_INCOMPLETE);
	CHECK_LOOP(TURNS);
	return_counters(&thief);
	move_to_cpu(1);
	CHECK_LOOP(TURNS);
}

static void pinned_thread_reads_in_user_space(void)
{
	CHECK_OK(SET_EVENTS("instructions", "cycles"));
	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		CHECK_EQUAL(least_rise(read_calls, INTERVALS), least_rise(read_calls, 0));
		CHECK_LOOP(TURNS);
	}
}

static void check_counts(void)
{
	for (size_t name = 0; name < LENGTH(common_events); name++)
		unlike_work_adds_up(common_events[name]);
	migrations_lose_nothing();
	for (int own_cpu = 0; own_cpu < 2; own_cpu++) {
		event_of_one_core_type(own_cpu, own_cpu);
		event_of_one_core_type(1 - own_cpu, own_cpu);
	}
	counters_missing_on_the_other_core_type();
	common_event_beside_one_of_one_core_type();
}

/* Without sysfs the core types cannot be told apart, and one of them would go uncounted. */
static void without_sysfs_nothing_is_lost_in_silence(void)
{
	unsigned long count;

	CHECK_OK(unshare(CLONE_NEWNS));
	CHECK_OK(umount2("/sys", MNT_DETACH));
	CHECK_OK(ezpm_initialize());
	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		if (SET_EVENTS("instructions") == 0) {
			ezpm_begin();
			ez_spin(TURNS);
			move_to_cpu(1 - cpu);
			ez_spin(TURNS);
			CHECK_EQUAL(ezpm_end(&count), EZPM_ERR_INCOMPLETE);
		}
		CHECK_CONTAINS(ezpm_last_error(), "Mount /sys");
	}
}

int main(void)
{
	in_child(without_sysfs_nothing_is_lost_in_silence);
	CHECK_OK(ezpm_initialize());
	pinned_thread_reads_in_user_space();
	with_and_without_user_reads(check_counts);
	return 0;
}
