#include "record/collector/threads.h"

#include "common/lists.h"
#include "record/collector/file.h"

#define MAX_OPENMP_NUMBER 65535

typedef unsigned __int128 wide;

static const char *const roles[REC_ROLES] = {"main", "openmp", "other", "mpi"};

static bool has_role(const json_t *thread, enum rec_role role)
{
	return thread && strcmp(ez_json_text_at(thread, "role"), roles[role]) == 0;
}

static json_t *thread_json(const struct rec_thread *thread)
{
	const int64_t own = thread->openmp_number ? (int64_t)thread->openmp_number : REC_NONE;

	return json_pack("{sI si sI ss s[] s[] s[]}", "thread",
			 (json_int_t)(thread->role == REC_MAIN ? 0 : own), "tid", thread->tid,
			 "shared_by", (json_int_t)thread->shared_by, "role",
			 roles[thread->role % REC_ROLES], "tallies", "region_tallies", "marks");
}

static json_t *column_json(const struct rec_tally *tally, const struct rec_column *column)
{
	const struct rec_sums *sums = &column->sums[tally->version & 1];

	if (column->quality == REC_FAILED)
		return json_pack("[ii]", column->event, column->cause);
	return json_pack("[ioooo*]", column->event,
			 rec_count_json((wide)sums->total_carries << 64 | sums->total),
			 rec_count_json(column->minimum), rec_count_json(column->maximum),
			 tally->subject.kind == REC_NESTED
				 ? rec_count_json((wide)sums->self_carries << 64 | sums->self)
				 : NULL);
}

/* An event that a set has twice, under any spelling, counts once. */
static bool is_repeated(const struct rec_tally *tally, unsigned column)
{
	for (unsigned earlier = 0; earlier < column; earlier++)
		if (tally->columns[earlier].event == tally->columns[column].event)
			return true;
	return false;
}

static void add_tally(json_t *thread, const struct rec_tally *tally)
{
	static const char *const lists[] = {"exact", "estimated", "failed"};
	const struct rec_subject *subject = &tally->subject;
	const bool is_site = subject->site != REC_NONE;
	json_t *object = json_pack("{si sI so* so*}", is_site ? "site" : "region",
				   is_site ? subject->site : subject->region, "intervals",
				   (json_int_t)(tally->version & REC_INTERVALS), "all_threads",
				   subject->all_threads ? json_true() : NULL, "cause",
				   tally->cause == REC_NONE ? NULL : json_integer(tally->cause));

	for (enum rec_quality quality = 0; quality < REC_ABSENT; quality++)
		for (unsigned i = 0; i < tally->column_count; i++)
			if (tally->columns[i].quality == quality && !is_repeated(tally, i))
				rec_append(object, lists[quality],
					   column_json(tally, &tally->columns[i]));
	rec_append(thread, is_site ? "tallies" : "region_tallies", object);
}

static char *sentence_for(enum rec_misuse misuse, const char *name,
			  const struct rec_subject *subject)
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
			subject->region != REC_NONE && subject->kind == REC_NESTED
				? "'%s' was ended while a region inside it was open, and "
				  "the end was refused. End the inner region first"
				: "'%s' was ended but was not open. Begin and end a region "
				  "in one thread, with exactly the same name",
			name);
	case REC_LEFT_OPEN:
		return ez_format("'%s' was left open, so that interval is missing. End it on every "
				 "way out",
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

/* Its cause is a sentence until rec_finish_threads, since the log may have more causes. */
static void add_mark(json_t *thread, const struct rec_subject *subject, enum rec_misuse misuse,
		     const char *name, uint64_t count)
{
	static const char *const kinds[REC_MISUSES] = {"bad-name",     "wrong-end", "left-open",
						       "already-open", "too-deep",  "too-many"};
	char *sentence = sentence_for(misuse, name, subject);

	if (count)
		rec_append(thread, "marks",
			   json_pack("{ss so so so so}", "kind", kinds[misuse], "name",
				     rec_text_json(name), "region",
				     rec_number_json(subject->region), "count",
				     rec_count_json(count), "cause", rec_text_json(sentence)));
	free(sentence);
}

static void add_node(struct rec_recording *recording, json_t *thread, const struct rec_node *node)
{
	const struct rec_subject *subject = &node->subject;
	const uint64_t left_open = node->left_open + (recording->ended && node->open);

	if ((size_t)subject->region >= recording->region_names.count ||
	    subject->kind == REC_LIFETIME)
		return;
	recording->has_open_region |= node->open;
	/* A region of all threads has its mark in the one that began it. */
	if (left_open && (!subject->all_threads || has_role(thread, REC_MAIN)))
		add_mark(thread, subject, REC_LEFT_OPEN,
			 recording->region_names.names[subject->region], left_open);
}

void rec_add_to_thread(struct rec_recording *recording, const union rec_record *record)
{
	const struct rec_mark *mark = &record->mark;
	json_t *threads = json_object_get(recording->tables, "threads");

	if (record->entry.type == REC_THREAD) {
		json_array_append_new(threads, thread_json(&record->thread));
		return;
	}
	/* The other three all start with a subject. */
	json_t *thread = json_array_get(threads, (size_t)mark->subject.thread);
	if (record->entry.type == REC_NODE) {
		add_node(recording, thread, &record->node);
	} else if (record->entry.type == REC_MARK) {
		add_mark(thread, &mark->subject, mark->misuse % REC_MISUSES,
			 mark->has_name ? mark->name : NULL, mark->count);
	} else {
		recording->has_tallies = true;
		recording->has_reset |= record->tally.version > REC_INTERVALS;
		if (record->tally.version & REC_INTERVALS)
			add_tally(thread, &record->tally);
	}
}

/* Threads that have a number of their own keep it. The others follow, role by role. */
static void number_threads(json_t *threads)
{
	bool *taken = EZ_ZEROED(MAX_OPENMP_NUMBER + 1 + json_array_size(threads), bool);
	json_int_t lowest_free = 1;
	json_t *thread;
	size_t i;

	json_array_foreach(threads, i, thread)
	{
		const json_int_t own = ez_json_number_at(thread, "thread");
		if (own >= 0 && own <= MAX_OPENMP_NUMBER && !taken[own])
			taken[own] = true;
		else
			json_object_set_new(thread, "thread", json_integer(REC_NONE));
	}
	for (enum rec_role role = 0; role < REC_ROLES; role++) {
		json_array_foreach(threads, i, thread)
		{
			if (!has_role(thread, role) || ez_json_number_at(thread, "thread") >= 0)
				continue;
			while (taken[lowest_free])
				lowest_free++;
			json_object_set_new(thread, "thread", json_integer(lowest_free++));
		}
	}
	free(taken);
}

json_int_t rec_finish_threads(json_t *tables)
{
	json_t *threads = json_object_get(tables, "threads"), *thread, *mark;
	json_int_t count = 1;
	size_t i, j;

	number_threads(threads);
	json_array_foreach(threads, i, thread)
	{
		json_array_foreach(json_object_get(thread, "marks"), j, mark)
		{
			json_t *sentence = json_incref(json_object_get(mark, "cause"));
			json_object_set_new(mark, "cause",
					    json_integer(rec_append(tables, "causes", sentence)));
		}
		if (!has_role(thread, REC_MAIN) && !has_role(thread, REC_MPI))
			count += ez_json_number_at(thread, "shared_by");
	}
	return count;
}
