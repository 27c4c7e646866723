/* The intervals of ezpm diff: against a plain sort, published tables, and changes of a known size.
 */
#include "report/diff/interval.h"

#include <math.h>
#include <stdlib.h>

#include "support/check.h"

#define MOST 1280

static double base[MOST], new[MOST];

static int by_value(const void *first, const void *second)
{
	const double one = *(const double *)first, other = *(const double *)second;
	return (one > other) - (one < other);
}

static double bell(void)
{
	return sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
}

static double long_tail(void)
{
	return drand48() < 0.2 ? -10 * log(1 - drand48()) : bell();
}

static double few_values(void)
{
	return round(bell());
}

/* Both runs of a pair share a drift, as on a busy machine. */
static void draw(size_t count, double change, double noise, double (*shape)(void), double drift)
{
	for (size_t i = 0; i < count; i++) {
		const double level = 1000 * exp(drift * sin((double)i / 7));
		base[i] = level * exp(noise * shape());
		new[i] = level *exp(noise * shape()) * (1 + change);
	}
}

static struct ez_interval interval_of(bool paired, size_t before, size_t after)
{
	const struct ez_values first = {before, base}, second = {after, new};
	return paired ? ez_paired_interval(first, second)
		      : ez_unpaired_interval(first, second, false);
}

/* left_out is the test's critical value, as tables of it have it. */
static void check_against_sort(bool paired, size_t before, size_t after, size_t left_out)
{
	double ratios[1000];
	size_t count = 0;

	draw(MOST / 10, 0.03, 0.1, drand48() < 0.5 ? bell : few_values, 0);
	for (size_t i = 0; i < before; i++)
		for (size_t j = paired ? i : 0; j < after; j++)
			ratios[count++] = paired ? sqrt(new[i] / base[i] * new[j] / base[j])
						 : new[j] / base[i];
	qsort(ratios, count, sizeof(*ratios), by_value);

	const struct ez_interval got = interval_of(paired, before, after);
	CHECK(fabs(1 + got.change - sqrt(ratios[count / 2] * ratios[(count - 1) / 2])) < 1e-12);
	CHECK(fabs(1 + got.low - ratios[left_out]) < 1e-12);
	CHECK(fabs(1 + got.high - ratios[count - 1 - left_out]) < 1e-12);
}

/* 1 for a pass, -1 for a regression, and 0 if the runs do not suffice. */
static int verdict(double limit, size_t most)
{
	for (size_t pairs = EZ_PAIRS_NEEDED; pairs <= most; pairs++) {
		if (!ez_is_time_to_look(pairs))
			continue;
		const struct ez_interval interval = interval_of(true, pairs, pairs);
		if (interval.high <= limit || interval.low > limit)
			return interval.high <= limit ? 1 : -1;
	}
	return 0;
}

static int count_verdicts(int wanted, int trials, double change, double noise,
			  double (*shape)(void))
{
	int count = 0;

	for (int trial = 0; trial < trials; trial++) {
		draw(MOST, change, noise, shape, 0.3);
		count += verdict(0.015, MOST) == wanted;
	}
	return count;
}

static void check_edges(void)
{
	for (size_t i = 0; i < 10; i++) {
		base[i] = 0;
		new[i] = 5;
	}
	for (int paired = 0; paired <= 1; paired++) {
		CHECK(isinf(interval_of(paired, 10, 10).low));
		new[0] = new[1] = new[2] = new[3] = new[4] = 0;
		CHECK(interval_of(paired, 10, 10).low == 0 &&
		      isinf(interval_of(paired, 10, 10).high));
		new[0] = new[1] = new[2] = new[3] = new[4] = 5;
	}
	CHECK(ez_unpaired_interval((struct ez_values){1, new}, (struct ez_values){1, base}, true)
		      .high == -1);
	CHECK(interval_of(false, 4, 4).p == 2.0 / 70 && interval_of(true, 6, 6).p == 2.0 / 64);
	CHECK(isnan(interval_of(false, 3, 10).high));

	base[0] = 1e14;
	new[0] = 1e14 + 1;
	CHECK(ez_unpaired_interval((struct ez_values){1, base}, (struct ez_values){1, new}, true)
		      .low > 9e-15);
}

int main(void)
{
	srand48(1);
	for (int round = 0; round < 20; round++) {
		check_against_sort(true, 6, 6, 0);
		check_against_sort(true, 9, 9, 5);
		check_against_sort(true, 10, 10, 5);
		check_against_sort(true, 20, 20, 43);
		check_against_sort(true, 30, 30, 118); /* the exact value is 120 */
		check_against_sort(false, 4, 4, 0);
		check_against_sort(false, 5, 9, 7);
		check_against_sort(false, 10, 10, 19);
		check_against_sort(false, 20, 12, 60);
	}
	check_edges();

	CHECK_BETWEEN(count_verdicts(1, 200, 0, 0.05, bell), 190, 200);
	CHECK_BETWEEN(count_verdicts(-1, 200, 0.03, 0.05, bell), 190, 200);
	/* The hardest case is a change at the very limit. */
	CHECK_BETWEEN(count_verdicts(1, 300, 0.01501, 0.25, long_tail), 1, 15);
	CHECK_BETWEEN(count_verdicts(-1, 300, 0.01499, 0.25, bell), 1, 15);
	return 0;
}
