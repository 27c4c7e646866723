#include "record/collector/put_threads.h"

#include "common/lists.h"
#include "record/collector/values.h"

#define MAX_OPENMP_NUMBER 65535

typedef unsigned __int128 wide;

/* A thread's records, in the order of their making. */
struct thread {
	int64_t number;
	struct indexes {
		size_t count;
		int32_t *indexes;
	} site_tallies, region_tallies, marks, left_open;
};

static void add(struct indexes *list, size_t index)
{
	*EZ_APPEND(list->indexes, list->count) = (int32_t)index;
}

static uint64_t times_left_open(const struct rec_recording *recording, const struct rec_node *node)
{
	const struct rec_thread *thread = rec_at(recording, REC_THREAD, node->thread);

	/* A region of all threads has its mark in the one that began it. */
	if (node->region == REC_NONE || (node->all_threads && thread->role != REC_MAIN))
		return 0;
	return node->left_open + (recording->ended && node->open);
}

static void sort_out(const struct rec_recording *recording, struct thread *threads)
{
	for (size_t i = 0; i < recording->lists[REC_TALLY].count; i++) {
		const struct rec_tally *tally = rec_at(recording, REC_TALLY, (int64_t)i);
		const struct rec_node *node = rec_at(recording, REC_NODE, tally->node);
		struct thread *thread = &threads[node->thread];
		if (rec_intervals(tally) > 0)
			add(node->site == REC_NONE ? &thread->region_tallies
						   : &thread->site_tallies,
			    i);
	}
	for (size_t i = 0; i < recording->lists[REC_MARK].count; i++) {
		const struct rec_mark *mark = rec_at(recording, REC_MARK, (int64_t)i);
		add(&threads[mark->thread].marks, i);
	}
	for (size_t i = 0; i < recording->lists[REC_NODE].count; i++) {
		const struct rec_node *node = rec_at(recording, REC_NODE, (int64_t)i);
		if (times_left_open(recording, node) > 0)
			add(&threads[node->thread].left_open, i);
	}
}

/* Threads that have a number of their own get it first. The others follow, role by role. */
static void number_threads(const struct rec_recording *recording, struct thread *threads)
{
	const size_t count = recording->lists[REC_THREAD].count;
	bool *taken = EZ_ZEROED(MAX_OPENMP_NUMBER + 1 + count, bool);
	int64_t lowest_free = 1;

	for (size_t i = 0; i < count; i++) {
		const struct rec_thread *thread = rec_at(recording, REC_THREAD, (int64_t)i);
		const uint32_t own = thread->role == REC_MAIN ? 0 : thread->openmp_number;
		const bool has_own = (own || thread->role == REC_MAIN) && own <= MAX_OPENMP_NUMBER;
		threads[i].number = has_own && !taken[own] ? (int64_t)own : REC_NONE;
		if (has_own)
			taken[own] = true;
	}
	for (enum rec_role role = 0; role < REC_ROLES; role++) {
		for (size_t i = 0; i < count; i++) {
			const struct rec_thread *thread = rec_at(recording, REC_THREAD, (int64_t)i);
			if (thread->role != role || threads[i].number != REC_NONE)
				continue;
			while (taken[lowest_free])
				lowest_free++;
			threads[i].number = lowest_free++;
		}
	}
	free(taken);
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

static void put_tallies(FILE *out, const struct rec_recording *recording, const char *member,
			const struct indexes *list)
{
	fprintf(out, ",\"%s\":[", member);
	for (size_t i = 0; i < list->count; i++) {
		const struct rec_tally *tally = rec_at(recording, REC_TALLY, list->indexes[i]);
		const struct rec_node *node = rec_at(recording, REC_NODE, tally->node);
		const struct rec_region *region =
			node->site == REC_NONE ? rec_at(recording, REC_REGION, node->region) : NULL;
		fputs(i ? ",\n" : "\n", out);
		rec_put_number(out, region ? "{\"region\":" : "{\"site\":",
			       region ? node->region : node->site);
		rec_put_count(out, ",\"intervals\":", rec_intervals(tally));
		if (node->all_threads)
			rec_put_flag(out, ",\"all_threads\":", true);
		if (tally->cause != REC_NONE)
			rec_put_number(out, ",\"cause\":", tally->cause);
		for (enum rec_quality quality = 0; quality < REC_ABSENT; quality++)
			put_columns(out, tally, quality, region && region->kind != REC_TAG);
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

struct mark {
	enum rec_misuse misuse;
	const char *name;
	int32_t region;
	uint64_t count;
};

static void put_mark(FILE *out, const struct rec_recording *recording, const char *before,
		     struct mark mark, struct ez_names *sentences)
{
	static const char *const kinds[REC_MISUSES] = {"bad-name",     "wrong-end", "left-open",
						       "already-open", "too-deep",  "too-many"};
	char *sentence = sentence_for(
		mark.misuse, mark.name,
		mark.region == REC_NONE ? NULL : rec_at(recording, REC_REGION, mark.region));

	fprintf(out, "%s{\"kind\":\"%s\"", before, kinds[mark.misuse]);
	rec_put_string(out, ",\"name\":", mark.name);
	rec_put_number(out, ",\"region\":", mark.region);
	rec_put_count(out, ",\"count\":", mark.count);
	rec_put_count(out, ",\"cause\":", recording->lists[REC_CAUSE].count + sentences->count);
	putc('}', out);
	ez_names_add(sentences, sentence);
	free(sentence);
}

static void put_marks(FILE *out, const struct rec_recording *recording, const struct thread *thread,
		      struct ez_names *sentences)
{
	fputs(",\"marks\":[", out);
	for (size_t i = 0; i < thread->marks.count; i++) {
		const struct rec_mark *mark = rec_at(recording, REC_MARK, thread->marks.indexes[i]);
		put_mark(out, recording, i ? ",\n" : "\n",
			 (struct mark){mark->misuse, mark->has_name ? mark->name : NULL,
				       mark->region, mark->count},
			 sentences);
	}
	for (size_t i = 0; i < thread->left_open.count; i++) {
		const struct rec_node *node =
			rec_at(recording, REC_NODE, thread->left_open.indexes[i]);
		const struct rec_region *region = rec_at(recording, REC_REGION, node->region);
		put_mark(out, recording, i + thread->marks.count ? ",\n" : "\n",
			 (struct mark){REC_LEFT_OPEN, region->name, node->region,
				       times_left_open(recording, node)},
			 sentences);
	}
	putc(']', out);
}

void rec_put_threads(FILE *out, const struct rec_recording *recording, struct ez_names *sentences)
{
	static const char *const roles[REC_ROLES] = {"main", "openmp", "other", "mpi"};
	const size_t count = recording->lists[REC_THREAD].count;
	struct thread *threads = EZ_ZEROED(count, struct thread);

	sort_out(recording, threads);
	number_threads(recording, threads);
	fputs(",\n\"threads\":[", out);
	for (size_t i = 0; i < count; i++) {
		const struct rec_thread *record = rec_at(recording, REC_THREAD, (int64_t)i);
		struct thread *thread = &threads[i];
		rec_put_number(out, i ? ",\n{\"thread\":" : "\n{\"thread\":", thread->number);
		rec_put_number(out, ",\"tid\":", record->tid);
		rec_put_number(out, ",\"shared_by\":", record->shared_by);
		rec_put_string(out, ",\"role\":", roles[record->role]);
		put_tallies(out, recording, "tallies", &thread->site_tallies);
		put_tallies(out, recording, "region_tallies", &thread->region_tallies);
		put_marks(out, recording, thread, sentences);
		putc('}', out);
		free(thread->site_tallies.indexes);
		free(thread->region_tallies.indexes);
		free(thread->marks.indexes);
		free(thread->left_open.indexes);
	}
	putc(']', out);
	free(threads);
}
