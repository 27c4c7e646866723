#include "report/rows.h"

static void add_intervals(struct ez_row *row, const struct ez_row *more)
{
	if (more->counted && (!row->counted || more->interval_minimum < row->interval_minimum))
		row->interval_minimum = more->interval_minimum;
	if (more->interval_maximum > row->interval_maximum)
		row->interval_maximum = more->interval_maximum;
	row->lacks_self |= more->lacks_self;
	row->counted += more->counted;
	row->estimated += more->estimated;
	row->failed += more->failed;
	row->dropped += more->dropped;
}

void ez_add_tally(struct ez_row *own, const struct ez_row *tally)
{
	add_intervals(own, tally);
	own->total += tally->total;
	own->self += tally->self; /* or a ratio's divisor */
}

double ez_ratio_of(const struct ez_row *row, const struct ez_ratio *ratio)
{
	const bool is_rate =
		ratio->scale == EZ_RATIO_PER_SECOND || ratio->scale == EZ_RATIO_JOB_PER_SECOND;
	const long double scale = ratio->scale == EZ_RATIO_PER_THOUSAND ? 1e3 : is_rate ? 1e9 : 1;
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
	const double value = ez_ratio_of(own, ratio);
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
	add_intervals(row, own);
	if (!own->counted)
		return;
	row->total += own->total;
	if (measure->kind == EZ_RATIO)
		add_ratio(row, own, measure->ratio, thread);
	else
		add_count(row, own, thread);
}

void ez_add_thread(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		   uint32_t thread, bool is_helper)
{
	if (is_helper) {
		/* A thread of an MPI library mostly sleeps, and would spoil any mean or ratio. */
		add_intervals(row, own);
		if (measure->kind == EZ_PER_THREAD && !measure->is_wall_clock) {
			row->total += own->total;
			row->self += own->self;
			row->helpers_total += (double)own->total;
		}
	} else if (measure->kind != EZ_NODE_WIDE) {
		ez_add_part(row, own, measure, thread);
	} else if (own->counted && (!row->parts || own->total > row->total)) {
		/* The thread that saw most stands for its host. */
		row->total = row->self = 0;
		row->parts = 0;
		ez_add_part(row, own, measure, thread);
	} else {
		add_intervals(row, own);
	}
}
