#include "record/recorder/log.h"

#include <pthread.h>
#include <string.h>

#include "lib/tool.h"
#include "record/recorder/arena.h"
#include "record/recorder/table.h"

#define LARGEST_CHUNK (64 * (size_t)REC_CHUNK_UNIT)

static struct {
	pthread_mutex_t lock;	       /* no other is taken while it is held */
	struct rec_head *_Atomic head; /* null until the log is open */
	bool refused;
	struct rec_chunk *chunk;
	int32_t counts[REC_TYPES];
	struct rec_table shared[REC_TYPES], loaded_modules;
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

/* Under the lock. The collector sees the record only once it is committed. */
static union rec_record *reserve(enum rec_type type, const void *model, size_t tail_size)
{
	const size_t size = (rec_fixed_size[type] + tail_size + REC_ALIGNMENT - 1) / REC_ALIGNMENT *
			    REC_ALIGNMENT;

	if (rec_log->chunk->used + size > rec_log->chunk->size && !add_chunk())
		return NULL;
	union rec_record *record = (void *)((char *)rec_log->chunk + rec_log->chunk->used);
	/* This also takes the page faults, which would otherwise come inside a region. */
	if (!rec_arena_commit(record, size))
		return NULL;
	memcpy(record, model, rec_fixed_size[type]);
	record->entry = (struct rec_entry){type, (uint32_t)size, rec_log->counts[type]};
	return record;
}

static void commit(const struct rec_entry *entry)
{
	rec_log->counts[entry->type]++;
	atomic_fetch_add(&rec_log->chunk->used, entry->size);
}

void *rec_log_start_record(enum rec_type type, const void *model, size_t tail_size)
{
	pthread_mutex_lock(&rec_log->lock);
	union rec_record *record = reserve(type, model, tail_size);
	if (!record)
		pthread_mutex_unlock(&rec_log->lock);
	return record;
}

void rec_log_publish(const struct rec_entry *entry)
{
	commit(entry);
	pthread_mutex_unlock(&rec_log->lock);
}

/* The first of these to come stands for all with its name. */
static bool goes_by_name(enum rec_type type)
{
	return type == REC_EVENT || type == REC_DROP;
}

static bool is_like(const union rec_record *record, const void *members, const void *tail,
		    size_t tail_size)
{
	const size_t end = rec_fixed_size[record->entry.type];
	const char *own_tail = (const char *)record + end;

	if (goes_by_name(record->entry.type))
		return ez_same_name(own_tail, tail);
	return record->entry.size > end + tail_size &&
	       memcmp(&record->entry + 1, members, end - sizeof(record->entry)) == 0 &&
	       memcmp(own_tail, tail, tail_size) == 0 && own_tail[tail_size] == '\0';
}

const union rec_record *rec_log_share(enum rec_type type, const void *model, const void *tail,
				      size_t tail_size)
{
	const void *members = (const struct rec_entry *)model + 1;
	const size_t members_size = rec_fixed_size[type] - sizeof(struct rec_entry);
	const uint64_t key =
		goes_by_name(type) ? rec_mix(ez_hash(tail))
				   : rec_hash(rec_hash(0, members, members_size), tail, tail_size);
	union rec_record *record;

	pthread_mutex_lock(&rec_log->lock);
	REC_EACH_MATCH (record, &rec_log->shared[type], key) {
		if (is_like(record, members, tail, tail_size))
			break;
	}
	if (!record && (type != REC_REGION || rec_log->counts[type] < REC_MAX_REGIONS)) {
		union rec_record *added = reserve(type, model, tail_size + 1);
		if (added && rec_table_add(&rec_log->shared[type], key, added)) {
			memcpy((char *)added + rec_fixed_size[type], tail, tail_size);
			commit(&added->entry);
			record = added;
		}
	}
	pthread_mutex_unlock(&rec_log->lock);
	return record;
}

bool rec_regions_are_full(void)
{
	pthread_mutex_lock(&rec_log->lock);
	bool full = rec_log->counts[REC_REGION] == REC_MAX_REGIONS;
	pthread_mutex_unlock(&rec_log->lock);
	return full;
}

int32_t rec_text_index(enum rec_type type, const char *text)
{
	return rec_index_of(rec_log_share(type, &(struct rec_cause){0}, text, strlen(text)));
}

void rec_log_remember(uint64_t key, const union rec_record *module)
{
	pthread_mutex_lock(&rec_log->lock);
	rec_table_add(&rec_log->loaded_modules, key, (void *)module);
	pthread_mutex_unlock(&rec_log->lock);
}

const union rec_record *rec_log_recall(uint64_t key)
{
	pthread_mutex_lock(&rec_log->lock);
	const union rec_record *module = rec_table_find(&rec_log->loaded_modules, key);
	pthread_mutex_unlock(&rec_log->lock);
	return module;
}
