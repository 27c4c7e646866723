/*
 * Both tests look at sums of two logarithms: each new value's less each base value's, or the means
 * of each two pairs' ratios. Their median is the estimate, and the interval leaves out as many at
 * each end as the test allows.
 */
#include "report/diff/interval.h"

#include <math.h>

#include "common/lists.h"

#define FIRST_LOOK 10	   /* at an interval; from there, each doubling brings another */
#define LAST_FULL_LOOK 160 /* later ones share the risk of one */
#define MOST_EXACT 400	   /* sums; beyond, the normal curve is close, and errs on the safe side */
#define LOG_OF_ZERO (-1000.0) /* finite, so that a rise from 0 and a fall to 0 can be added */

/* Each of first plus each of second, both sorted. */
struct sums {
	struct ez_values first, second;
	bool paired; /* the two are the same, and each sum counts once */
	size_t count;
};

bool ez_is_time_to_look(size_t pairs)
{
	const size_t multiple = pairs / FIRST_LOOK;

	/* These two can settle only counts that repeat. */
	if (pairs == 1 || pairs == EZ_RUNS_NEEDED - 1)
		return true;
	return pairs % FIRST_LOOK == 0 && (multiple & (multiple - 1)) == 0;
}

/*
 * The chance that the true change lies beyond one given end of the interval. Successive looks share
 * most of their runs, so all together stay below 5%; tests/diff/interval.c tries that.
 */
static double risk_at(size_t runs)
{
	return runs < FIRST_LOOK ? 0.025 : 0.01 * fmin(1, LAST_FULL_LOOK / (double)runs);
}

/* Multiplies a polynomial by 1 + sign * x^power. */
static void multiply(double *terms, size_t degree, size_t power, int sign)
{
	for (size_t i = degree; i >= power; i--)
		terms[i] += sign * terms[i - power];
}

/* Divides it by 1 - x^power. */
static void divide(double *terms, size_t degree, size_t power)
{
	for (size_t i = power; i <= degree; i++)
		terms[i] += terms[i - power];
}

/* The chance that at most this many sums lie below the true change. */
static double chance_of_at_most(const struct sums *sums, size_t most)
{
	const double n = (double)sums->first.count, m = (double)sums->second.count;

	if (sums->count > MOST_EXACT) {
		const double variance =
			sums->paired ? n * (n + 1) * (2 * n + 1) / 24 : n * m * (n + m + 1) / 12;
		return erfc(((double)sums->count / 2 - (double)most - 0.5) / sqrt(2 * variance)) /
		       2;
	}

	/* The statistic's generating function */
	double ways[MOST_EXACT + 1] = {1}, all = 1, these = 0;
	for (size_t i = 1; i <= sums->first.count; i++) {
		if (sums->paired) {
			multiply(ways, most, i, 1);
		} else {
			multiply(ways, most, sums->second.count + i, -1);
			divide(ways, most, i);
		}
		all *= sums->paired ? 2 : (m + (double)i) / (double)i;
	}
	for (size_t i = 0; i <= most; i++)
		these += ways[i];
	return these / all;
}

struct split {
	size_t count;	     /* of the sums up to the bound */
	double below, above; /* the nearest sum on each side */
};

/* In linear time, as thousands of runs have millions of sums. */
static struct split split_at(const struct sums *sums, double bound)
{
	const double *first = sums->first.all, *second = sums->second.all;
	struct split split = {0, -INFINITY, INFINITY};

	for (size_t i = 0, j = sums->second.count; i < sums->first.count; i++) {
		while (j > 0 && first[i] + second[j - 1] > bound)
			j--;
		if (j > 0)
			split.below = fmax(split.below, first[i] + second[j - 1]);
		if (j < sums->second.count)
			split.above = fmin(split.above, first[i] + second[j]);
		split.count += !sums->paired ? j : j > i ? j - i : 0;
	}
	return split;
}

/* The lowest has index 0. */
static double sum_at(const struct sums *sums, size_t index)
{
	double low = sums->first.all[0] + sums->second.all[0];
	double high =
		sums->first.all[sums->first.count - 1] + sums->second.all[sums->second.count - 1];

	while (low < high) {
		const double middle = (low + high) / 2;
		const struct split split = split_at(sums, middle < high ? middle : low);
		if (split.count > index)
			high = split.below;
		else
			low = split.above;
	}
	return low;
}

static size_t sums_to_leave_out(const struct sums *sums, double risk)
{
	size_t safe = 0, unsafe = sums->count / 2;

	while (safe + 1 < unsafe) {
		const size_t middle = (safe + unsafe) / 2;
		*(chance_of_at_most(sums, middle) <= risk ? &safe : &unsafe) = middle;
	}
	return safe;
}

/* A sum of just 0 counts against a change. */
static double p_value(const struct sums *sums)
{
	const size_t not_above = split_at(sums, 0).count;
	const size_t not_below = sums->count - split_at(sums, nextafter(0, -1)).count;

	return fmin(1, 2 * chance_of_at_most(sums, not_above < not_below ? not_above : not_below));
}

static double as_change(double logarithm)
{
	return logarithm > -LOG_OF_ZERO / 8 ? INFINITY : expm1(logarithm);
}

static struct ez_interval estimate(const struct sums *sums, size_t runs, bool repeat)
{
	const size_t last = sums->count - 1;
	const double median = (sum_at(sums, last / 2) + sum_at(sums, last - last / 2)) / 2;
	const bool enough = runs >= EZ_RUNS_NEEDED;
	struct ez_interval interval = {as_change(median), NAN, NAN, enough ? p_value(sums) : NAN};

	if (enough || repeat) {
		const size_t left_out = enough ? sums_to_leave_out(sums, risk_at(runs)) : 0;
		interval.low = as_change(sum_at(sums, left_out));
		interval.high = as_change(sum_at(sums, last - left_out));
	}
	return interval;
}

static double log_ratio(double dividend, double divisor)
{
	if (dividend == divisor)
		return 0;
	return dividend == 0 ? LOG_OF_ZERO : divisor == 0 ? -LOG_OF_ZERO : log(dividend / divisor);
}

/* Taking them of a ratio near 1 keeps the last digits of a large count. */
static struct ez_values logarithms(struct ez_values values, double unit, double sign)
{
	const struct ez_values result = {values.count, EZ_ZEROED(values.count, double)};

	for (size_t i = 0; i < values.count; i++)
		result.all[i] = sign * log_ratio(values.all[i], unit);
	qsort(result.all, result.count, sizeof(double), ez_compare_doubles);
	return result;
}

struct ez_interval ez_unpaired_interval(struct ez_values base, struct ez_values new, bool repeat)
{
	const double unit = base.all[0] > 0 ? base.all[0] : 1;
	const struct sums sums = {logarithms(new, unit, 1), logarithms(base, unit, -1), false,
				  base.count * new.count};
	const struct ez_interval interval =
		estimate(&sums, base.count < new.count ? base.count : new.count, repeat);

	free(sums.first.all);
	free(sums.second.all);
	return interval;
}

struct ez_interval ez_paired_interval(struct ez_values base, struct ez_values new)
{
	const size_t count = base.count < new.count ? base.count : new.count;
	const struct ez_values halves = {count, EZ_ZEROED(count, double)};

	for (size_t i = 0; i < count; i++)
		halves.all[i] = log_ratio(new.all[i], base.all[i]) / 2;
	qsort(halves.all, count, sizeof(double), ez_compare_doubles);

	const struct sums sums = {halves, halves, true, count * (count + 1) / 2};
	const struct ez_interval interval = estimate(&sums, count, false);
	free(halves.all);
	return interval;
}
