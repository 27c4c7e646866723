#include "report/diff/rank_test.h"

#include <math.h>
#include <stdlib.h>

#include "common/strings.h"

/* Up to this many values the p-value is exact. Beyond, the normal curve is close enough. */
#define MOST_EXACT 40

/*
 * Gives each value its rank among all, doubled so that the mean rank of tied values is whole.
 * Returns the sum of the first sample's ranks.
 */
static size_t rank(const double *first, size_t first_count, const double *second,
		   size_t second_count, size_t *ranks)
{
	size_t i = 0, j = 0, sum = 0;

	while (i < first_count || j < second_count) {
		const bool from_first =
			j == second_count || (i < first_count && first[i] < second[j]);
		const double value = from_first ? first[i] : second[j];
		const size_t below = i + j, first_below = i;
		while (i < first_count && first[i] == value)
			i++;
		while (j < second_count && second[j] == value)
			j++;
		for (size_t k = below; k < i + j; k++)
			ranks[k] = below + i + j + 1;
		sum += (i - first_below) * ranks[below];
	}
	return sum;
}

/* Twice the share of all ways to choose that many ranks whose sum is as far out, on that side. */
static double exact(const size_t *ranks, size_t count, size_t chosen, size_t sum)
{
	const size_t width = 2 * count * chosen + 1;
	double *ways = ez_need(calloc((chosen + 1) * width, sizeof(*ways))); /* by size and sum */
	double lower = 0, higher = 0, all = 0;

	ways[0] = 1;
	for (size_t i = 0; i < count; i++)
		for (size_t size = i < chosen ? i + 1 : chosen; size > 0; size--)
			for (size_t rest = 0; rest <= (size - 1) * ranks[i]; rest++)
				ways[size * width + rest + ranks[i]] +=
					ways[(size - 1) * width + rest];
	for (size_t each = 0; each < width; each++) {
		const double these = ways[chosen * width + each];
		lower += each <= sum ? these : 0;
		higher += each >= sum ? these : 0;
		all += these;
	}
	free(ways);
	return 2 * fmin(lower, higher) / all;
}

/* The variance comes from the ranks themselves, which allows for ties. */
static double approximate(const size_t *ranks, size_t count, size_t chosen, size_t sum)
{
	const double all = (double)count, some = (double)chosen, mean = all + 1;
	double squares = 0;

	for (size_t i = 0; i < count; i++)
		squares += ((double)ranks[i] - mean) * ((double)ranks[i] - mean);
	const double variance = some * (all - some) / (all * (all - 1)) * squares;
	const double distance = fabs((double)sum - some * mean) - 1; /* less half a step */
	return distance > 0 ? erfc(distance / sqrt(2 * variance)) : 1;
}

double ez_rank_test(const double *first, size_t first_count, const double *second,
		    size_t second_count)
{
	if (first_count > second_count)
		return ez_rank_test(second, second_count, first, first_count);

	const size_t count = first_count + second_count;
	size_t *ranks = ez_need(calloc(count, sizeof(*ranks)));
	const size_t sum = rank(first, first_count, second, second_count, ranks);
	const double p =
		(count <= MOST_EXACT ? exact : approximate)(ranks, count, first_count, sum);
	free(ranks);
	return fmin(p, 1);
}
