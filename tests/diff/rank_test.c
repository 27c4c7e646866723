/* The rank test, against counting every way to split the values. */
#include "report/diff/rank_test.h"

#include <math.h>
#include <stdlib.h>

#include "support/check.h"

static int compare(const void *first, const void *second)
{
	const double one = *(const double *)first, other = *(const double *)second;
	return (one > other) - (one < other);
}

/* Twice Mann and Whitney's U: the pairs in which a chosen value beats another, a tie being half. */
static int wins(const double *values, unsigned count, unsigned chosen)
{
	int sum = 0;

	for (unsigned i = 0; i < count; i++)
		for (unsigned j = 0; j < count; j++)
			if (chosen >> i & 1 && !(chosen >> j & 1))
				sum += 1 + compare(&values[i], &values[j]);
	return sum;
}

static double by_enumeration(const double *values, unsigned first, unsigned count)
{
	const int seen = wins(values, count, (1u << first) - 1);
	double lower = 0, higher = 0, all = 0;

	for (unsigned chosen = 0; chosen < 1u << count; chosen++) {
		if (__builtin_popcount(chosen) != (int)first)
			continue;
		const int each = wins(values, count, chosen);
		lower += each <= seen;
		higher += each >= seen;
		all++;
	}
	return fmin(1, 2 * fmin(lower, higher) / all);
}

static double random_test(double *values, unsigned first, unsigned second, int range,
			  unsigned *seed)
{
	for (unsigned i = 0; i < first + second; i++)
		values[i] = rand_r(seed) % range;
	qsort(values, first, sizeof(*values), compare);
	qsort(values + first, second, sizeof(*values), compare);
	return ez_rank_test(values, first, values + first, second);
}

int main(void)
{
	double values[60];
	unsigned seed = 1;

	for (unsigned first = 1; first <= 6; first++) {
		for (unsigned second = 1; second <= 6; second++) {
			for (int range = 1; range < 1000; range *= 3) {
				const double p = random_test(values, first, second, range, &seed);
				CHECK(fabs(p - by_enumeration(values, first, first + second)) <
				      1e-12);
			}
		}
	}

	/* Beyond the exact test's sizes, about one in twenty is still a false alarm. */
	for (int range = 4; range < 5000; range *= 1000) {
		int alarms = 0;
		for (int trial = 0; trial < 2000; trial++)
			alarms += random_test(values, 25, 35, range, &seed) <= EZ_SIGNIFICANCE;
		CHECK(alarms >= 60 && alarms <= 130);
	}
	CHECK(random_test(values, 30, 30, 1, &seed) == 1);

	/* With the fewest runs that are judged, no clear rise passes for noise, tied or not. */
	for (int step = 0; step <= 1; step++) {
		double rising[EZ_RUNS_NEEDED + 200];
		for (size_t i = 0; i < LENGTH(rising); i++)
			rising[i] = (i >= EZ_RUNS_NEEDED) + step * (double)i;
		for (size_t count = EZ_RUNS_NEEDED; count <= 200; count++)
			CHECK(ez_rank_test(rising, EZ_RUNS_NEEDED, rising + EZ_RUNS_NEEDED,
					   count) <= EZ_SIGNIFICANCE);
	}
	return 0;
}
