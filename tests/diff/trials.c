/*
 * trials LIMIT NOISE < PAIRS: what a gate of ezpm compare makes of pairs like these; see ./power.
 * Each line has the base's time and the new one's. NOISE is more of it, to add to each run.
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "report/diff/interval.h"

#define TRIALS 200
#define MOST_PAIRS 2560

static double recorded[2][MOST_PAIRS], drawn[2][MOST_PAIRS];

static struct ez_interval interval_of(double times[2][MOST_PAIRS], size_t pairs)
{
	return ez_paired_interval((struct ez_values){pairs, times[0]},
				  (struct ez_values){pairs, times[1]});
}

static void draw_pair(size_t index, size_t count, double noise)
{
	const size_t chosen = (size_t)(drand48() * (double)count);

	for (int side = 0; side < 2; side++) {
		const double normal = sqrt(-2 * log(1 - drand48())) * cos(2 * M_PI * drand48());
		drawn[side][index] = recorded[side][chosen] * exp(noise * normal);
	}
}

int main(int argc, char **argv)
{
	size_t count = 0, passed = 0, regressed = 0, all_pairs = 0;
	char line[100], *rest;

	for (; count < MOST_PAIRS && fgets(line, sizeof(line), stdin); count++) {
		recorded[0][count] = strtod(line, &rest);
		recorded[1][count] = strtod(rest, NULL);
	}
	if (argc != 3 || count < EZ_PAIRS_NEEDED)
		return 2;

	const double limit = strtod(argv[1], NULL), noise = strtod(argv[2], NULL);
	srand48(1);
	for (int trial = 0; trial < TRIALS; trial++) {
		for (size_t pairs = 1; pairs <= MOST_PAIRS; pairs++, all_pairs++) {
			draw_pair(pairs - 1, count, noise);
			if (pairs < EZ_PAIRS_NEEDED || !ez_is_time_to_look(pairs))
				continue;
			const struct ez_interval interval = interval_of(drawn, pairs);
			passed += interval.high <= limit;
			regressed += interval.low > limit;
			if (interval.high <= limit || interval.low > limit)
				break;
		}
	}
	printf("change %+.2f%%, limit %.2f%%, added noise %.0f%%: of %d trials %zu passed, %zu "
	       "regressed "
	       "and %zu were not judged, after %zu pairs on average\n",
	       100 * interval_of(recorded, count).change, 100 * limit, 100 * noise, TRIALS, passed,
	       regressed, TRIALS - passed - regressed, all_pairs / TRIALS);
	return 0;
}
