/* From a row's sums to its figures and flags. */
#include <math.h>

#include "report/results.h"

static unsigned flags_of(const struct ez_run *run, const struct ez_region *region,
			 const struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const struct ez_measure *measure = figures->measure;
	const struct ez_callers *callers = figures->callers;
	unsigned flags = row->flags | (region->merged ? EZ_FLAG_MERGED : 0);
	if (measure->modelled)
		flags |= EZ_FLAG_MODELLED;
	if (row->estimated)
		flags |= EZ_FLAG_ESTIMATED;
	if (row->failed)
		flags |= EZ_FLAG_FAILED;
	if (row->dropped)
		flags |= EZ_FLAG_DROPPED;
	if (row->counted < callers->intervals)
		flags |= EZ_FLAG_PARTIAL;
	if (figures->group->unfinished)
		flags |= EZ_FLAG_UNFINISHED;
	if (run->incomplete || (run->lacks_programs && region->kind == EZ_WHOLE_RUN))
		flags |= EZ_FLAG_JOB_INCOMPLETE;
	if (region->in_run.misused)
		flags |= EZ_FLAG_MISUSED;
	/* Elapsed time and node-wide counts are whole, whichever thread saw them. */
	if ((region->in_run.lacks_workers ||
	     (!callers->has_workers && callers->threads < callers->threads_alive)) &&
	    !measure->is_wall_clock && measure->kind != EZ_NODE_WIDE)
		flags |= EZ_FLAG_ONE_THREAD;
	if (region->in_run.includes_spinning && measure->grows_while_spinning)
		flags |= EZ_FLAG_SPINNING;
	return flags;
}

static void work_out(struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const struct ez_ratio *ratio = figures->measure->ratio;
	if (ratio) {
		figures->value = figures->mean = ez_ratio_of(row, ratio);
		if (ratio->scale != EZ_RATIO_JOB_PER_SECOND) {
			figures->minimum = row->minimum.ratio;
			figures->maximum = row->maximum.ratio;
		}
		return;
	}
	figures->value = figures->total = (double)row->total;
	figures->mean = (figures->total - row->helpers_total) / row->parts;
	figures->minimum = (double)row->minimum.count;
	figures->maximum = (double)row->maximum.count;
	if (figures->measure->is_peak)
		figures->value = figures->total = figures->maximum;
	if (row->parts > 1 && figures->mean > 0) {
		const double excess = figures->maximum / figures->mean - 1;
		figures->imbalance =
			row->minimum.count == row->maximum.count || excess < 0 ? 0 : excess;
	}
}

struct ez_figures ez_figures_of(const struct ez_run *run, const struct ez_result *result,
				size_t index)
{
	const struct ez_region *region = result->region;
	const struct ez_row *row = &result->rows[index];
	struct ez_figures figures = {.row = row, .measure = result->measure};
	figures.callers = &region->in_run.callers[row->callers];
	figures.group = &run->groups[figures.callers->group];
	figures.total = figures.self = figures.mean = figures.minimum = figures.maximum = NAN;
	figures.imbalance = figures.value = figures.per_call = NAN;
	figures.flags = flags_of(run, region, &figures);
	if (row->parts)
		work_out(&figures);
	const bool is_sum = !isnan(figures.total) && !result->measure->is_peak;
	if (is_sum && !row->lacks_self &&
	    (region->kind == EZ_NESTED || region->kind == EZ_WHOLE_RUN))
		figures.self = (double)row->self;
	if (is_sum && result->measure->kind == EZ_PER_THREAD && region->kind != EZ_WHOLE_RUN &&
	    region->kind != EZ_FUNCTION)
		figures.per_call = figures.total / (double)row->counted;

	/* Summed over threads, a parallel second would outweigh a serial one. */
	const bool elapsed = result->measure->is_wall_clock;
	figures.cost = elapsed ? figures.maximum : figures.value;
	figures.self_cost = elapsed && !isnan(figures.self) ? row->self_of_maximum : figures.self;
	return figures;
}
