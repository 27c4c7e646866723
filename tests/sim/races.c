/*
 * The kernel steps in while begin or end is at work: first at each of their looks at its state in
 * turn, then at random. The count is right or the call fails, and it fails only for a reason.
 */
#include "sim/measure.h"

#define MAX_NAMES 4
#define RANDOM_INTERVALS 400

enum disturbance {
	RESCHEDULE,
	INTERRUPT_FIRST,
	INTERRUPT_LAST,
	MIGRATE,
	EVICT,
	TOGGLE_ACCESS, /* unsafe between a look at the page and the read, so never inside a call */
	NOTHING
};

static const struct setup {
	const struct sim_machine *machine;
	bool reads_counters; /* on x86, with no restartable sequence */
	const char *names[MAX_NAMES + 1];
} setups[] = {
	{&sim_skylake_sp, true, {"r1a0", "instructions"}},
	{&sim_skylake_sp, true, {"FP_OPS_DOUBLE", "cycles", "cycles"}},
	{&sim_alder_lake, true, {"r1a0", "LOADS_RETIRED"}},
	{&sim_alder_lake, false, {"r1a0", "cycles"}},
};

static const struct setup *setup;
static struct {
	unsigned looks, chosen_look;
	enum disturbance kind;
	bool happened, evicted;
} race;

static void disturb(enum disturbance kind)
{
	if (kind == RESCHEDULE) {
		sim_reschedule();
	} else if (kind == INTERRUPT_FIRST || kind == INTERRUPT_LAST) {
		sim_interrupt(kind == INTERRUPT_LAST);
	} else if (kind == MIGRATE && setup->machine->cores[1].pmu) {
		sim_move_to(!sim.core);
	} else if (kind == EVICT) {
		sim_take_counters(sim.core, sim.machine.cores[sim.core].counters);
		sim_take_counters(sim.core, 0);
		race.evicted = true;
	} else if (kind == TOGGLE_ACCESS) {
		sim.machine.no_index = !sim.machine.no_index;
		sim_reschedule();
	}
}

static void at_the_chosen_look(void)
{
	if (++race.looks == race.chosen_look) {
		race.happened = true;
		disturb(race.kind);
	}
}

/* A signal handler's work may fall on either side of a reading. */
static void at_random_looks(void)
{
	struct sim_work work = sim_random_work(10);

	if (sim_random(12) != 0)
		return;
	race.happened = true;
	sim_run(&work);
	disturb((enum disturbance)sim_random(TOGGLE_ACCESS));
}

static void watch(void (*before_look)(void))
{
	sim.before_look = before_look;
	sim_watch_pages(before_look != NULL);
}

static void race_interval(void (*before_look)(void), enum disturbance before,
			  enum disturbance within)
{
	unsigned long counts[MAX_NAMES];

	run_some_work();
	disturb(before);
	race.happened = race.evicted = false;
	sim.stray_reads = 0;

	struct sim_work before_begin = sim.done;
	watch(before_look);
	CHECK_OK(ezpm_begin());
	struct sim_work after_begin = sim.done;
	run_some_work();
	disturb(within);
	run_some_work();
	struct sim_work least = work_between(&after_begin, &sim.done);
	int result = ezpm_end(counts);
	watch(NULL);
	struct sim_work most = work_between(&before_begin, &sim.done);

	if (!race.happened)
		CHECK_EQUAL(sim.stray_reads, 0);
	if (result != 0 || within == EVICT) {
		CHECK_EQUAL(result, EZPM_ERR_INCOMPLETE);
		CHECK(race.evicted);
	}
	for (unsigned i = 0; setup->names[i]; i++)
		if (result == 0)
			CHECK_BETWEEN(counts[i], sim_truth(setup->names[i], &least),
				      sim_truth(setup->names[i], &most));
		else
			CHECK_EQUAL(counts[i], EZPM_NO_COUNT);
}

static void start(void)
{
	struct sim_machine machine = *setup->machine;

	machine.short_periods = machine.late_interrupts = true;
	start_on(&machine);
	CHECK_OK(use_events(setup->names));
}

/* What comes before and within the interval decides which ways begin and end take. */
static void disturbance_at_each_look(void)
{
	static const enum disturbance contexts[][2] = {
		{NOTHING, NOTHING}, {RESCHEDULE, RESCHEDULE}, {EVICT, NOTHING}};
	unsigned races = 0;

	start();
	for (unsigned c = 0; c < LENGTH(contexts); c++)
		for (race.kind = 0; race.kind < TOGGLE_ACCESS; race.kind++) {
			race.chosen_look = 0;
			do {
				check_interval();
				check_interval();
				race.looks = 0;
				race.chosen_look++;
				race_interval(at_the_chosen_look, contexts[c][0], contexts[c][1]);
				races += race.happened;
			} while (race.happened);
			CHECK(race.chosen_look > 4);
		}
	printf("  %u races\n", races);
}

static enum disturbance maybe_some_disturbance(void)
{
	return sim_random(2) ? NOTHING : (enum disturbance)sim_random(NOTHING);
}

static void random_disturbances(void)
{
	start();
	sim_seed((uint64_t)(setup - setups));
	for (unsigned i = 0; i < RANDOM_INTERVALS; i++) {
		enum disturbance before = maybe_some_disturbance();

		race_interval(at_random_looks, before, maybe_some_disturbance());
	}
#ifdef __x86_64__
	CHECK(sim.counter_reads > 0 || !setup->reads_counters);
#endif
	CHECK_OK(ezpm_finalize());
	check_nothing_is_held();
}

int main(void)
{
	sim_require_user_reads();
	for (setup = setups; setup < setups + LENGTH(setups); setup++) {
		printf("setup %td\n", setup - setups);
		RUN(disturbance_at_each_look);
		RUN(random_disturbances);
	}
	return 0;
}
