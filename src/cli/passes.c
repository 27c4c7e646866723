/* Splits events into passes that each fit on the counters. */
#include <stdlib.h>
#include <string.h>

#include "cli/chooser.h"

/* The search for fewer passes starts no round beyond either of these. */
#define MOST_ROUNDS 32
#define MOST_TRIALS 3000

struct packing {
	const struct ez_selection *groups;
	size_t count;
	size_t *order, *pass_of;
	struct ez_selection *passes;
	size_t pass_count, trials;
};

/* Puts a group into the first pass that has its events already, or else that takes them. */
static int place(struct packing *packing, size_t index, struct ez_failure *failure)
{
	const struct ez_selection *group = &packing->groups[index];
	size_t *pass = &packing->pass_of[index];

	for (*pass = 0; *pass < packing->pass_count; ++*pass)
		if (ez_selection_has_all(&packing->passes[*pass], group))
			return 0;
	for (*pass = 0; *pass < packing->pass_count; ++*pass) {
		packing->trials++;
		const int code = ez_selection_extend(&packing->passes[*pass], group, failure);
		if (code != EZPM_ERR_CONFLICT)
			return code;
	}
	packing->passes[packing->pass_count++] = *group;
	return 0;
}

static int first_fit(struct packing *packing, struct ez_failure *failure)
{
	int code = 0;

	packing->pass_count = 0;
	for (size_t i = 0; code == 0 && i < packing->count; i++)
		code = place(packing, packing->order[i], failure);
	return code;
}

/* Whatever needed the last pass was hard to place, so it gets an earlier turn next time. */
static void promote_last_pass(struct packing *packing, unsigned *seed)
{
	for (size_t i = 1; i < packing->count; i++) {
		const size_t moved = packing->order[i];
		if (packing->pass_of[moved] != packing->pass_count - 1)
			continue;
		const size_t turn = (size_t)rand_r(seed) % i;
		memmove(&packing->order[turn + 1], &packing->order[turn],
			(i - turn) * sizeof(moved));
		packing->order[turn] = moved;
	}
}

static void renumber(const struct packing *packing, size_t *pass_of)
{
	EZ_AUTO size_t *numbers = EZ_ZEROED(packing->count, size_t);
	size_t used = 0;

	for (size_t i = 0; i < packing->count; i++) {
		size_t *number = &numbers[packing->pass_of[i]];
		if (*number == 0)
			*number = ++used;
		pass_of[i] = *number - 1;
	}
}

int ez_choose_group_passes(const struct ez_selection *groups, size_t count, size_t *pass_of,
			   size_t *pass_count, struct ez_failure *failure)
{
	struct packing packing = {.groups = groups,
				  .count = count,
				  .order = EZ_ZEROED(count, size_t),
				  .pass_of = EZ_ZEROED(count, size_t),
				  .passes = EZ_ZEROED(count, struct ez_selection)};
	for (size_t i = 0; i < count; i++)
		packing.order[i] = i;

	int code = 0;
	unsigned seed = 1;
	*pass_count = SIZE_MAX;
	for (int round = 0; round < MOST_ROUNDS && packing.trials < MOST_TRIALS; round++) {
		code = first_fit(&packing, failure);
		if (code < 0)
			break;
		if (packing.pass_count < *pass_count) {
			*pass_count = packing.pass_count;
			renumber(&packing, pass_of);
		}
		/* If one pass would do, first fit has found it. */
		if (*pass_count <= 2)
			break;
		promote_last_pass(&packing, &seed);
	}
	free(packing.order);
	free(packing.pass_of);
	free(packing.passes);
	return code;
}
