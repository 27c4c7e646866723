/* The Mann-Whitney test: could two samples have come from one distribution? */
#ifndef EZ_DIFF_RANK_TEST_H
#define EZ_DIFF_RANK_TEST_H

#include <stddef.h>

#define EZ_SIGNIFICANCE 0.05
#define EZ_RUNS_NEEDED 4 /* on each side; then samples that do not mix always reach that */

/* The two-sided p-value. Both samples are sorted, and neither is empty. */
double ez_rank_test(const double *first, size_t first_count, const double *second,
		    size_t second_count);

#endif
