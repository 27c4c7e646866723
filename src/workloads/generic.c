#include "workloads/workloads.h"

#if !defined(__x86_64__) && !defined(__aarch64__)

#include "workloads/spin.h"

#define UNKNOWN EZ_WORKLOAD_UNKNOWN

/* Unoptimized code keeps its variables in memory. */
#ifdef __OPTIMIZE__
#define ACCESSES(number) (number)
#else
#define ACCESSES(number) UNKNOWN
#endif

static void spin(unsigned long turns, struct ez_workload_data *data)
{
	(void)data;
	ez_spin(turns);
}

static void loads(unsigned long turns, struct ez_workload_data *data)
{
	const volatile uint64_t *step = &data->step.word;
	uint64_t sum = data->sum.word;

	for (; turns > 0; turns--)
		sum += *step;
	data->sum.word = sum;
}

static void stores(unsigned long turns, struct ez_workload_data *data)
{
	volatile uint64_t *sum = &data->sum.word;

	for (; turns > 0; turns--)
		*sum = turns;
}

/* The volatile operands keep the compiler from joining additions. */
static void add_single_scalar(unsigned long turns, struct ez_workload_data *data)
{
	volatile float *sum = data->sum.singles;

	for (; turns > 0; turns--)
		*sum += data->step.singles[0];
}

static void add_double_scalar(unsigned long turns, struct ez_workload_data *data)
{
	volatile double *sum = data->sum.doubles;

	for (; turns > 0; turns--)
		*sum += data->step.doubles[0];
}

#define WORKLOAD(name, ...) ((struct ez_workload){#name, name, __VA_ARGS__})

bool ez_workload_misses(unsigned long turns)
{
	(void)turns;
	return false;
}

unsigned ez_workloads(struct ez_workload list[EZ_MAX_WORKLOADS])
{
	unsigned count = 0;

	list[count++] = WORKLOAD(loads, UNKNOWN, 0, 0, ACCESSES(1), ACCESSES(0));
	list[count++] = WORKLOAD(stores, UNKNOWN, 0, 0, ACCESSES(0), ACCESSES(1));
	list[count++] = WORKLOAD(add_single_scalar, UNKNOWN, 1, 0, UNKNOWN, UNKNOWN);
	list[count++] = WORKLOAD(add_double_scalar, UNKNOWN, 0, 1, UNKNOWN, UNKNOWN);
	if (EZ_SPIN_INSTRUCTIONS > 0)
		list[count++] = WORKLOAD(spin, EZ_SPIN_INSTRUCTIONS, 0, 0, 0, 0);
	return count;
}

#endif
