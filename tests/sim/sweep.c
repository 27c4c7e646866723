#include "sim/sweep.h"

#include <errno.h>
#include <limits.h>

#include "sim/kernel/layer.h"

#define ROUNDS 3
#define ERRNO_MARK EDOM

static const struct scenario *scenario;
static unsigned event_count;
static bool lasting; /* the fault hits all further calls too, until the library returns */

/* Shared with the children. */
static struct baseline {
	unsigned long calls, refusals;
	unsigned blocks;
} * baseline;

/* Judges a call that has just returned; true if it must be made again. */
static bool failed(int result)
{
	int error = sim_layer.error;

	sim_layer.error = 0;
	if (error)
		sim_layer.last_failing = 0;
	if (result >= 0) {
		CHECK_EQUAL(errno, ERRNO_MARK);
		return false;
	}
	CHECK(error != 0);
	CHECK_EQUAL(result, error == EIO ? EZPM_ERR_SYSTEM : EZPM_ERR_RESOURCES);
	CHECK_CONTAINS(ezpm_last_error(), error == EIO	    ? "errno 5"
					  : error == EMFILE ? "ulimit -n"
					  : error == ENFILE ? "fs.file-max"
							    : "memory");
	baseline->refusals++;
	return true;
}

#define FAILED(call) (errno = ERRNO_MARK, failed(call))

/* Returns false if a call failed. */
static bool measure(unsigned round)
{
	unsigned long counts[SWEEP_MAX_EVENTS], least[SWEEP_MAX_EVENTS], most[SWEEP_MAX_EVENTS];
	unsigned long started = cpu_nanoseconds();
	bool began = !FAILED(ezpm_begin());

	scenario->work(scenario, round, least, most);
	if (!began)
		CHECK_EQUAL(ezpm_end(counts), EZPM_ERR_NOT_COUNTING);
	bool ended = began && !FAILED(ezpm_end(counts));
	unsigned long spent = cpu_nanoseconds() - started;

	for (unsigned i = 0; i < event_count; i++)
		if (ended)
			check_between_at(__FILE__, __LINE__, scenario->names[i], (long)counts[i],
					 (long)least[i],
					 (long)(most[i] == SWEEP_CPU_TIME ? spent : most[i]));
		else
			CHECK_EQUAL(counts[i], EZPM_NO_COUNT);
	return ended;
}

static void run_all_calls(void)
{
	int ids[SWEEP_MAX_EVENTS];

	fprintf(stderr, "fault %d at call %lu%s\n", sim_layer.fault, sim_layer.first_failing,
		lasting ? " and later" : "");
	if (scenario->prepare)
		scenario->prepare(scenario);
	int held = scenario->held();

	while (FAILED(ezpm_initialize()))
		CHECK_EQUAL(sim_layer.blocks, 0);
	for (event_count = 0; scenario->names[event_count]; event_count++)
		while (FAILED(ids[event_count] = ezpm_lookup(scenario->names[event_count])))
			CHECK_EQUAL(scenario->held(), held);
	while (FAILED(ezpm_set_events(ids, (int)event_count)))
		CHECK_EQUAL(scenario->held(), held);
	if (scenario->ready)
		scenario->ready();
	for (unsigned round = 0; round < ROUNDS;)
		round += measure(round);
	CHECK(!FAILED(ezpm_finalize()));
	CHECK_EQUAL(scenario->held(), held);

	if (sim_layer.first_failing == 0) {
		baseline->calls = sim_layer.calls;
		baseline->blocks = sim_layer.blocks;
	}
	CHECK_EQUAL(sim_layer.blocks, baseline->blocks);
}

void sweep(const struct scenario *chosen)
{
	unsigned long runs = 0;

	scenario = chosen;
	baseline = mmap(NULL, sizeof(*baseline), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			-1, 0);
	CHECK(baseline != MAP_FAILED);
	printf("%s, ...: ", scenario->names[0]);
	for (enum sim_fault fault = 0; fault < SIM_FAULTS; fault++) {
		/* A shortage lasts, and then also hits the library's way out. */
		lasting = fault == SIM_NO_MEMORY;
		sim_layer = (struct sim_layer){.fault = fault};
		in_child(run_all_calls);
		for (unsigned long call = 1; call <= baseline->calls; call++, runs++) {
			sim_layer.first_failing = call;
			sim_layer.last_failing = lasting ? ULONG_MAX : call;
			in_child(run_all_calls);
		}
	}
	printf("%lu faults, %lu refused calls\n", runs, baseline->refusals);
	CHECK(baseline->refusals > 0);
	CHECK_OK(munmap(baseline, sizeof(*baseline)));
}
