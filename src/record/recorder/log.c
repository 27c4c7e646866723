#include "record/recorder/log.h"

#include <pthread.h>
#include <string.h>

#include "record/recorder/arena.h"
#include "record/recorder/tree.h"

#define LARGEST_CHUNK (64 * (size_t)REC_CHUNK_UNIT)

static struct {
	pthread_mutex_t lock;	       /* no other is taken while it is held */
	struct rec_head *_Atomic head; /* null until the log is open */
	bool refused;
	struct rec_chunk *chunk;
	void *shared[REC_TYPES]; /* trees */
} * rec_log;

static const struct rec_head *head_model;

bool rec_log_set_up(const struct rec_head *model)
{
	head_model = model;
	rec_log = rec_private_memory(sizeof(*rec_log));
	return rec_log;
}

void rec_log_forget_parent(void)
{
	memset(rec_log, 0, sizeof(*rec_log));
}

bool rec_log_open(void)
{
	if (rec_log->head)
		return true;
	pthread_mutex_lock(&rec_log->lock);
	if (!rec_log->head && !rec_log->refused) {
		struct rec_head *head = rec_arena_start_log(head_model);
		rec_log->chunk = (struct rec_chunk *)head;
		rec_log->refused = !head;
		rec_log->head = head;
	}
	pthread_mutex_unlock(&rec_log->lock);
	return rec_log->head;
}

struct rec_head *rec_log_head(void)
{
	return rec_log ? rec_log->head : NULL;
}

void rec_log_count_unrecorded(void)
{
	atomic_fetch_add(&rec_log->head->unrecorded, 1);
}

/* Chunks double, so that there are few. Near a limit, a small one may still fit. */
static bool add_chunk(void)
{
	size_t size =
		rec_log->chunk->size < LARGEST_CHUNK ? 2 * rec_log->chunk->size : LARGEST_CHUNK;
	uint64_t offset;
	struct rec_chunk *chunk = rec_arena_take(size, &offset);

	if (!chunk && !(chunk = rec_arena_take(REC_CHUNK_UNIT, &offset)))
		return false;
	atomic_store(&rec_log->chunk->next, offset);
	rec_log->chunk = chunk;
	return true;
}

/* Under the lock. The collector sees the record once the chunk's use covers it. */
static void *append(const struct rec_entry *model, const void *tail, size_t tail_size)
{
	const size_t fixed = rec_fixed_size[model->type];
	const size_t size = (fixed + tail_size) / REC_ALIGNMENT * REC_ALIGNMENT + REC_ALIGNMENT;

	if (rec_log->chunk->used + size > rec_log->chunk->size && !add_chunk())
		return NULL;
	struct rec_entry *entry = (void *)((char *)rec_log->chunk + rec_log->chunk->used);
	/* This also takes the page faults, which would otherwise come inside a region. */
	if (!rec_arena_commit(entry, size))
		return NULL;
	memcpy(entry, model, fixed);
	if (tail)
		memcpy((char *)entry + fixed, tail, tail_size);
	entry->size = (uint32_t)size;
	entry->index = rec_log->head->record_counts[model->type]++;
	rec_log->chunk->used += size;
	return entry;
}

void *rec_log_add(const struct rec_entry *model, const void *tail, size_t tail_size)
{
	pthread_mutex_lock(&rec_log->lock);
	void *record = append(model, tail, tail_size);
	pthread_mutex_unlock(&rec_log->lock);
	return record;
}

const void *rec_log_share(const struct rec_entry *model, const void *tail, size_t tail_size)
{
	pthread_mutex_lock(&rec_log->lock);
	void **link = rec_link_to(&rec_log->shared[model->type], model->key);
	if (!*link && tail && !(model->type == REC_REGION && rec_regions_are_full()))
		*link = append(model, tail, tail_size);
	const void *record = *link;
	pthread_mutex_unlock(&rec_log->lock);
	return record;
}

bool rec_regions_are_full(void)
{
	return rec_log->head->record_counts[REC_REGION] == REC_MAX_REGIONS;
}

int32_t rec_text_index(enum rec_type type, const char *text)
{
	const struct rec_entry model = {.type = type, .key = rec_hash(0, text, strlen(text))};

	return rec_index_of(rec_log_share(&model, text, strlen(text)));
}
