#include "report/thread_rows.h"

#include "common/lists.h"

struct sum {
	const struct ez_measure *measure;
	struct ez_row row;
};

struct ez_thread_rows {
	uint64_t threads;
	size_t count;
	struct sum *sums;
};

void ez_start_thread_rows(struct ez_region *whole_run)
{
	if (!whole_run->in_run.thread_rows)
		whole_run->in_run.thread_rows = EZ_ZEROED(1, struct ez_thread_rows);
	whole_run->in_run.thread_rows->threads++;
}

void ez_add_thread_row(struct ez_region *whole_run, const struct ez_row *own,
		       const struct ez_measure *measure, uint32_t thread, bool is_helper)
{
	struct ez_thread_rows *rows = whole_run->in_run.thread_rows;
	size_t index = 0;

	/* The others' totals are no sums over the threads. */
	if (measure->kind != EZ_PER_THREAD || measure->is_wall_clock)
		return;
	while (index < rows->count && rows->sums[index].measure != measure)
		index++;
	if (index == rows->count)
		EZ_APPEND(rows->sums, rows->count)->measure = measure;
	ez_add_thread(&rows->sums[index].row, own, measure, thread, is_helper);
}

static void take_parts(struct ez_row *row, const struct ez_row *sum)
{
	/* What no thread has, such as the loader's work, stays out of the mean as helpers do. */
	row->helpers_total = (double)row->total - ((double)sum->total - sum->helpers_total);
	row->parts = sum->parts;
	row->minimum = sum->minimum;
	row->maximum = sum->maximum;
	row->minimum_at = sum->minimum_at;
	row->maximum_at = sum->maximum_at;
}

void ez_finish_thread_rows(struct ez_region *region)
{
	struct ez_thread_rows *rows = region->in_run.thread_rows;

	if (!rows)
		return;
	region->in_run.callers->threads = rows->threads;
	region->in_run.callers->threads_alive = rows->threads;
	for (size_t i = 0; i < rows->count; i++) {
		const struct ez_row *sum = &rows->sums[i].row;
		struct ez_row *row = ez_result_of(region, rows->sums[i].measure)->rows;
		if (row->parts > 0 && sum->parts > 0 && sum->counted == rows->threads)
			take_parts(row, sum);
	}
	free(rows->sums);
	free(rows);
	region->in_run.thread_rows = NULL;
}
