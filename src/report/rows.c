#include "report/rows.h"

#include <math.h>

#include "common/lists.h"

void ez_add_intervals(struct ez_row *row, const struct ez_row *more)
{
	if (more->counted && (!row->counted || more->interval_minimum < row->interval_minimum))
		row->interval_minimum = more->interval_minimum;
	if (more->interval_maximum > row->interval_maximum)
		row->interval_maximum = more->interval_maximum;
	row->counted += more->counted;
	row->estimated += more->estimated;
	row->failed += more->failed;
	row->dropped += more->dropped;
}

static double ratio_of(const struct ez_row *row, const struct ez_ratio *ratio)
{
	const long double scale = ratio->scale == EZ_RATIO_PLAIN	  ? 1
				  : ratio->scale == EZ_RATIO_PER_THOUSAND ? 1e3
									  : 1e9;
	return (double)((long double)row->total * scale / (long double)row->divisor);
}

static void add_ratio(struct ez_row *row, const struct ez_row *own, const struct ez_ratio *ratio,
		      uint32_t thread)
{
	if (ratio->scale != EZ_RATIO_JOB_PER_SECOND)
		row->divisor += own->divisor;
	else if (own->divisor > row->divisor)
		row->divisor = own->divisor;
	if (!own->divisor)
		return;
	const double value = ratio_of(own, ratio);
	if (!row->parts || value < row->minimum.ratio) {
		row->minimum.ratio = value;
		row->minimum_at = thread;
	}
	if (!row->parts || value > row->maximum.ratio) {
		row->maximum.ratio = value;
		row->maximum_at = thread;
	}
	row->parts++;
}

static void add_count(struct ez_row *row, const struct ez_row *own, uint32_t thread)
{
	row->self += own->self;
	if (!row->parts || own->total < row->minimum.count) {
		row->minimum.count = own->total;
		row->minimum_at = thread;
	}
	if (!row->parts || own->total > row->maximum.count) {
		row->maximum.count = own->total;
		row->maximum_at = thread;
		row->self_of_maximum = (double)own->self;
	}
	row->parts++;
}

void ez_add_part(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		 uint32_t thread)
{
	ez_add_intervals(row, own);
	if (!own->counted)
		return;
	row->total += own->total;
	if (measure->kind == EZ_RATIO)
		add_ratio(row, own, measure->ratio, thread);
	else
		add_count(row, own, thread);
}

void ez_add_helper(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure)
{
	ez_add_intervals(row, own);
	if (measure->kind == EZ_PER_THREAD && !measure->is_wall_clock) {
		row->total += own->total;
		row->self += own->self;
		row->helpers_total += (double)own->total;
	}
}

void ez_keep_largest(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		     uint32_t thread)
{
	if (!own->counted || (row->parts && own->total <= row->total)) {
		ez_add_intervals(row, own);
		return;
	}
	row->total = row->self = 0;
	row->parts = 0;
	ez_add_part(row, own, measure, thread);
}

static unsigned flags_of(const struct ez_report *report, const struct ez_region_totals *totals,
			 const struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const struct ez_measure *measure = figures->measure;
	const struct ez_attendance *attendance = figures->attendance;
	unsigned flags = totals->region->flags;
	if (row->estimated)
		flags |= EZ_FLAG_ESTIMATED;
	if (row->failed)
		flags |= EZ_FLAG_FAILED;
	if (row->dropped)
		flags |= EZ_FLAG_DROPPED;
	if (row->counted < attendance->intervals)
		flags |= EZ_FLAG_PARTIAL;
	if (figures->group ? figures->group->unfinished : report->unfinished_count > 0)
		flags |= EZ_FLAG_UNFINISHED;
	if (report->missing_count || report->jobs->skipped.count || report->unrecorded ||
	    (report->lacks_programs && totals->region->kind == EZ_WHOLE_RUN))
		flags |= EZ_FLAG_JOB_INCOMPLETE;
	if (totals->misused)
		flags |= EZ_FLAG_MISUSED;
	/* Elapsed time and node-wide counts are whole, whichever thread saw them. */
	if (!attendance->has_workers && attendance->threads < attendance->threads_alive &&
	    !measure->is_wall_clock && measure->kind != EZ_NODE_WIDE)
		flags |= EZ_FLAG_ONE_THREAD;
	if (totals->includes_spinning && measure->grows_while_spinning)
		flags |= EZ_FLAG_SPINNING;
	return flags;
}

static void work_out(struct ez_figures *figures)
{
	const struct ez_row *row = figures->row;
	const struct ez_ratio *ratio = figures->measure->ratio;
	if (ratio) {
		figures->value = figures->mean = ratio_of(row, ratio);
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
	if (row->parts > 1 && figures->mean > 0) {
		const double excess = figures->maximum / figures->mean - 1;
		figures->imbalance =
			row->minimum.count == row->maximum.count || excess < 0 ? 0 : excess;
	}
}

static struct ez_figures figures_of(const struct ez_report *report,
				    const struct ez_region_totals *totals,
				    const struct ez_series *series, const struct ez_row *row,
				    const struct ez_attendance *attendance)
{
	const struct ez_thread_id *group = row == &series->all ? NULL : &report->groups[row->group];
	struct ez_figures figures = {
		.row = row, .measure = series->measure, .attendance = attendance, .group = group};
	figures.total = figures.self = figures.mean = figures.minimum = figures.maximum = NAN;
	figures.imbalance = figures.value = NAN;
	figures.flags = flags_of(report, totals, &figures);
	if (row->parts)
		work_out(&figures);
	const enum ez_region_kind kind = totals->region->kind;
	if (!isnan(figures.total) && (kind == EZ_NESTED || kind == EZ_WHOLE_RUN))
		figures.self = (double)row->self;
	return figures;
}

struct ez_figures ez_figures_of(const struct ez_report *report,
				const struct ez_region_totals *totals,
				const struct ez_series *series)
{
	return figures_of(report, totals, series, &series->all, &totals->all);
}

struct ez_figures *ez_break_down(const struct ez_report *report,
				 const struct ez_region_totals *totals,
				 const struct ez_series *series)
{
	struct ez_figures *figures = EZ_ZEROED(series->row_count, struct ez_figures);
	const struct ez_attendance *attendance = totals->groups;
	for (size_t i = 0; i < series->row_count; i++) {
		while (attendance->group != series->rows[i].group)
			attendance++;
		figures[i] = figures_of(report, totals, series, &series->rows[i], attendance);
	}
	return figures;
}
