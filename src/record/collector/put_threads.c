#include "record/collector/put_threads.h"

#include "common/lists.h"
#include "record/collector/values.h"

#define MAX_OPENMP_NUMBER 65535

typedef unsigned __int128 wide;

/* Threads that have a number of their own get it first. The others follow, role by role. */
static int64_t *number_threads(const struct rec_list *threads)
{
	int64_t *numbers = EZ_ZEROED(threads->count, int64_t), lowest_free = 1;
	bool *taken = EZ_ZEROED(MAX_OPENMP_NUMBER + 1 + threads->count, bool);

	for (size_t i = 0; i < threads->count; i++) {
		const struct rec_thread *thread = &threads->items[i].copy->thread;
		const uint32_t own = thread->role == REC_MAIN ? 0 : thread->openmp_number;
		numbers[i] = REC_NONE;
		if ((own || thread->role == REC_MAIN) && own <= MAX_OPENMP_NUMBER && !taken[own]) {
			numbers[i] = own;
			taken[own] = true;
		}
	}
	for (enum rec_role role = 0; role < REC_ROLES; role++) {
		for (size_t i = 0; i < threads->count; i++) {
			if (threads->items[i].copy->thread.role != role || numbers[i] != REC_NONE)
				continue;
			while (taken[lowest_free])
				lowest_free++;
			numbers[i] = lowest_free++;
		}
	}
	free(taken);
	return numbers;
}

static const struct rec_region *region_at(const struct rec_recording *recording, int32_t index)
{
	return index == REC_NONE ? NULL : &rec_at(recording, REC_REGION, index)->region;
}

static void put_columns(FILE *out, const struct rec_tally *tally, enum rec_quality quality,
			bool has_self)
{
	static const char *const names[] = {"exact", "estimated", "failed"};
	bool any = false;

	for (unsigned i = 0; i < tally->column_count; i++) {
		const struct rec_column *column = &tally->columns[i];
		const struct rec_sums *sums = rec_valid_sums(tally, i);
		if (column->quality != quality)
			continue;
		if (!any)
			fprintf(out, ",\"%s\":[", names[quality]);
		rec_put_number(out, any ? ",[" : "[", column->event);
		if (quality == REC_FAILED) {
			rec_put_number(out, ",", column->cause);
		} else {
			rec_put_count(out, ",", (wide)sums->total_carries << 64 | sums->total);
			rec_put_count(out, ",", column->minimum);
			rec_put_count(out, ",", column->maximum);
			if (has_self)
				rec_put_count(out, ",",
					      (wide)sums->self_carries << 64 | sums->self);
		}
		putc(']', out);
		any = true;
	}
	if (any)
		putc(']', out);
}

static void put_tallies(FILE *out, const struct rec_recording *recording,
			const struct rec_list *tallies, bool of_regions)
{
	size_t written = 0;

	fputs(of_regions ? ",\"region_tallies\":[" : ",\"tallies\":[", out);
	for (size_t i = 0; i < tallies->count; i++) {
		const struct rec_tally *tally = &tallies->items[i].copy->tally;
		const struct rec_node *node = rec_node_of(recording, tally);
		if (rec_intervals(tally) == 0 || (node->site == REC_NONE) != of_regions)
			continue;
		const bool has_self =
			of_regions && region_at(recording, node->region)->kind != REC_TAG;
		rec_put_separator(out, written++);
		if (of_regions)
			rec_put_number(out, "{\"region\":", node->region);
		else
			rec_put_number(out, "{\"site\":", node->site);
		rec_put_count(out, ",\"intervals\":", rec_intervals(tally));
		if (node->all_threads)
			rec_put_flag(out, ",\"all_threads\":", true);
		if (tally->cause != REC_NONE)
			rec_put_number(out, ",\"cause\":", tally->cause);
		for (enum rec_quality quality = 0; quality < REC_ABSENT; quality++)
			put_columns(out, tally, quality, has_self);
		putc('}', out);
	}
	putc(']', out);
}

static char *sentence_for(enum rec_misuse misuse, const char *name, const struct rec_region *region)
{
	if (!name || !*name)
		return ez_format("a region's name was %s. Give it 1 to %d bytes",
				 name ? "empty" : "a null pointer", REC_MAX_NAME);
	switch (misuse) {
	case REC_BAD_NAME:
		return ez_format("the name '%.40s...' is too long. Give it 1 to %d bytes", name,
				 REC_MAX_NAME);
	case REC_WRONG_END:
		return ez_format(
			region && region->kind == REC_NESTED
				? "'%s' was ended while a region inside it was open, and "
				  "the end was refused. End the inner region first"
				: "'%s' was ended but was not open. Begin and end a region "
				  "in one thread, with exactly the same name",
			name);
	case REC_LEFT_OPEN:
		return ez_format(
			region && region->kind == REC_LIFETIME
				? "'%s' has no counts for a thread, because its process was "
				  "killed or did not end through the C library"
				: "'%s' was left open, so that interval is missing. End it on "
				  "every way out",
			name);
	case REC_ALREADY_OPEN:
		return ez_format("'%s' was started while it was running, and the second start was "
				 "refused. Stop it first",
				 name);
	case REC_TOO_DEEP:
		return ez_format("'%s' was not counted, because regions nest only %d deep. Look "
				 "for a missing end, or mark a recursion from outside",
				 name, REC_MAX_NESTING);
	default:
		return ez_format("'%s' and later new regions were not counted, because a process "
				 "may have only %d. Leave the loop's counter out of the name",
				 name, REC_MAX_REGIONS);
	}
}

static void put_mark(FILE *out, const struct rec_recording *recording, const struct rec_mark *mark,
		     const char *name, struct ez_names *sentences)
{
	static const char *const kinds[REC_MISUSES] = {"bad-name",     "wrong-end", "left-open",
						       "already-open", "too-deep",  "too-many"};

	rec_put_string(out, "{\"kind\":", kinds[mark->misuse]);
	rec_put_string(out, ",\"name\":", name);
	rec_put_number(out, ",\"region\":", mark->region);
	rec_put_count(out, ",\"count\":", mark->count);
	rec_put_count(out, ",\"cause\":", recording->lists[REC_CAUSE].count + sentences->count);
	putc('}', out);
	*EZ_APPEND(sentences->names, sentences->count) =
		sentence_for(mark->misuse, name, region_at(recording, mark->region));
}

static void put_marks(FILE *out, const struct rec_recording *recording,
		      const struct rec_thread_lists *lists, bool is_main,
		      struct ez_names *sentences)
{
	size_t written = 0;

	fputs(",\"marks\":[", out);
	for (size_t i = 0; i < lists->marks.count; i++) {
		const struct rec_mark *mark = &lists->marks.items[i].copy->mark;
		rec_put_separator(out, written++);
		put_mark(out, recording, mark, mark->has_name ? mark->name : NULL, sentences);
	}
	for (size_t i = 0; i < lists->nodes.count; i++) {
		const struct rec_node *node = &lists->nodes.items[i].copy->node;
		const struct rec_mark mark = {.misuse = REC_LEFT_OPEN,
					      .region = node->region,
					      .count = node->left_open +
						       (recording->ended && node->open)};
		/* A region of all threads has its mark in the one that began it. */
		if (mark.count == 0 || node->region == REC_NONE || (node->all_threads && !is_main))
			continue;
		rec_put_separator(out, written++);
		put_mark(out, recording, &mark, region_at(recording, node->region)->name,
			 sentences);
	}
	putc(']', out);
}

void rec_put_threads(FILE *out, const struct rec_recording *recording, struct ez_names *sentences)
{
	static const char *const roles[REC_ROLES] = {"main", "openmp", "other", "mpi"};
	const struct rec_list *threads = &recording->lists[REC_THREAD];
	int64_t *numbers = number_threads(threads);

	fputs(",\n\"threads\":[", out);
	for (size_t i = 0; i < threads->count; i++) {
		const struct rec_thread *thread = &threads->items[i].copy->thread;
		const struct rec_thread_lists *lists = &recording->by_thread[i];
		rec_put_separator(out, i);
		rec_put_number(out, "{\"thread\":", numbers[i]);
		rec_put_number(out, ",\"tid\":", thread->tid);
		rec_put_number(out, ",\"shared_by\":", thread->shared_by);
		rec_put_string(out, ",\"role\":", roles[thread->role]);
		put_tallies(out, recording, &lists->tallies, false);
		put_tallies(out, recording, &lists->tallies, true);
		put_marks(out, recording, lists, thread->role == REC_MAIN, sentences);
		putc('}', out);
	}
	putc(']', out);
	free(numbers);
}
