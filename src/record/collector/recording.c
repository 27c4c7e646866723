/* A program can overwrite its log and may have fewer rights than we, so none of it is trusted. */
#include "record/collector/recording.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/lists.h"

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

struct rec_mapped_chunk {
	struct rec_chunk *chunk;
	uint64_t offset, size, read;
};

static bool map_chunk(struct rec_recording *recording, uint64_t offset, uint64_t start)
{
	const int arena = recording->arena;
	struct stat status;
	uint64_t size;

	if (fstat(arena, &status) != 0 ||
	    pread(arena, &size, sizeof(size), (off_t)offset) != sizeof(size) || size < start ||
	    size > (uint64_t)status.st_size - offset)
		return false;
	void *chunk = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, arena, (off_t)offset);
	if (chunk == MAP_FAILED)
		return false;
	*EZ_APPEND(recording->chunks, recording->chunk_count) =
		(struct rec_mapped_chunk){chunk, offset, size, start};
	return true;
}

bool rec_open_recording(struct rec_recording *recording, int arena, uint64_t offset)
{
	recording->arena = arena;
	if (!map_chunk(recording, offset, sizeof(struct rec_head)))
		return false;
	recording->head = (struct rec_head *)recording->chunks->chunk;
	recording->identity = recording->head->identity;
	TERMINATE(recording->identity.job.name);
	TERMINATE(recording->identity.binary.build_id);
	TERMINATE(recording->identity.program);
	TERMINATE(recording->identity.host);
	return true;
}

static bool has(const struct rec_recording *recording, enum rec_type type, int64_t index)
{
	return index >= 0 && (size_t)index < recording->lists[type].count;
}

static bool may_have(const struct rec_recording *recording, enum rec_type type, int64_t index)
{
	return index == REC_NONE || has(recording, type, index);
}

static bool is_valid_site(const struct rec_recording *recording, const struct rec_site *site)
{
	bool valid = site->frame_count >= 1 && site->frame_count <= REC_MAX_CALLER_DEPTH + 1 &&
		     sizeof(*site) + site->frame_count * sizeof(*site->frames) <= site->entry.size;

	for (unsigned i = 0; valid && i < site->frame_count; i++)
		valid = may_have(recording, REC_MODULE, site->frames[i].module);
	return valid;
}

/* An event that a set has twice, under any spelling, counts once. */
static bool check_tally(const struct rec_recording *recording, struct rec_tally *tally)
{
	if (!has(recording, REC_NODE, tally->node) ||
	    !may_have(recording, REC_CAUSE, tally->cause) ||
	    sizeof(*tally) + tally->column_count * sizeof(*tally->columns) > tally->entry.size)
		return false;
	const struct rec_node *node = rec_node_of(recording, tally);
	tally->version = 0;
	for (unsigned i = 0; i < tally->column_count; i++) {
		struct rec_column *column = &tally->columns[i];
		if (column->quality > REC_ABSENT ||
		    (column->quality != REC_ABSENT && !has(recording, REC_EVENT, column->event)) ||
		    (column->quality == REC_FAILED && !has(recording, REC_CAUSE, column->cause)))
			return false;
		for (unsigned earlier = 0; earlier < i; earlier++)
			if (tally->columns[earlier].event == column->event)
				column->quality = REC_ABSENT;
	}
	return node->site != REC_NONE || node->region != REC_NONE;
}

static bool check(const struct rec_recording *recording, union rec_record *record)
{
	switch (record->entry.type) {
	case REC_MODULE:
		TERMINATE(record->module.binary.build_id);
		return true;
	case REC_SITE:
		return is_valid_site(recording, &record->site);
	case REC_REGION:
		return record->region.kind < REC_KINDS &&
		       may_have(recording, REC_REGION, record->region.parent);
	case REC_EVENT:
		TERMINATE(record->event.unit);
		TERMINATE(record->event.meaning);
		return true;
	case REC_DROP:
		return has(recording, REC_CAUSE, record->drop.cause);
	case REC_THREAD:
		return record->thread.role < REC_ROLES;
	case REC_NODE:
		return has(recording, REC_THREAD, record->node.thread) &&
		       may_have(recording, REC_SITE, record->node.site) &&
		       may_have(recording, REC_REGION, record->node.region);
	case REC_TALLY:
		return check_tally(recording, &record->tally);
	case REC_MARK:
		return has(recording, REC_THREAD, record->mark.thread) &&
		       record->mark.misuse < REC_MISUSES &&
		       may_have(recording, REC_REGION, record->mark.region);
	default:
		return true;
	}
}

static void append(struct rec_list *list, struct rec_item item)
{
	*EZ_APPEND(list->items, list->count) = item;
}

static void add_to_thread(struct rec_recording *recording, struct rec_item item)
{
	const union rec_record *record = item.copy;
	struct rec_thread_lists *threads = recording->by_thread;
	size_t thread_count = recording->lists[REC_THREAD].count;

	if (record->entry.type == REC_THREAD)
		EZ_APPEND(recording->by_thread, thread_count);
	else if (record->entry.type == REC_NODE)
		append(&threads[record->node.thread].nodes, item);
	else if (record->entry.type == REC_TALLY)
		append(&threads[rec_node_of(recording, &record->tally)->thread].tallies, item);
	else if (record->entry.type == REC_MARK)
		append(&threads[record->mark.thread].marks, item);
}

/* Returns the record's size, or 0 if it is damaged. */
static size_t copy_record(struct rec_recording *recording, const void *live, size_t room)
{
	const struct rec_entry entry = *(const struct rec_entry *)live;

	if (entry.type >= REC_TYPES || entry.size > room || entry.size % REC_ALIGNMENT ||
	    entry.size < rec_fixed_size[entry.type])
		return 0;
	const size_t size =
		entry.type == REC_NODE ? offsetof(struct rec_node, tallies) : entry.size;
	/* The spare byte ends any text. */
	const struct rec_item item = {memcpy(EZ_ZEROED(size, char), live, size), live};
	item.copy->entry = entry;
	if (!check(recording, item.copy)) {
		free(item.copy);
		return 0;
	}
	add_to_thread(recording, item);
	append(&recording->lists[entry.type], item);
	recording->unsaved = true;
	return entry.size;
}

void rec_read_records(struct rec_recording *recording)
{
	for (;;) {
		struct rec_mapped_chunk *last = &recording->chunks[recording->chunk_count - 1];
		/* In this order, since a chunk is complete once it has a successor. */
		const uint64_t next = last->chunk->next, used = last->chunk->used;
		while (last->read + REC_ALIGNMENT <= used && used <= last->size) {
			size_t size = copy_record(recording, (char *)last->chunk + last->read,
						  used - last->read);
			if (!size)
				break;
			last->read += size;
		}
		recording->cut_short = last->read != used;
		if (recording->cut_short || !next)
			return;
		recording->cut_short = next <= last->offset ||
				       !map_chunk(recording, next, sizeof(struct rec_chunk));
		if (recording->cut_short)
			return;
	}
}

/* Copies a member of the log, and notes if that is a change. */
#define REFRESH(copy, live, member)                                                                \
	do {                                                                                       \
		const __typeof__((live)->member + 0) value = (live)->member;                       \
		recording->unsaved |= (copy)->member != value;                                     \
		(copy)->member = value;                                                            \
	} while (0)

/* See the tally's version. */
static void refresh_tally(struct rec_recording *recording, struct rec_tally *copy,
			  const struct rec_tally *live)
{
	for (uint64_t version; (version = live->version) != copy->version;) {
		copy->version = version;
		for (unsigned i = 0; i < copy->column_count; i++) {
			copy->columns[i].sums[version & 1] = live->columns[i].sums[version & 1];
			copy->columns[i].minimum = live->columns[i].minimum;
			copy->columns[i].maximum = live->columns[i].maximum;
		}
		atomic_thread_fence(memory_order_acquire);
		recording->unsaved = true;
	}
}

static void refresh_record(struct rec_recording *recording, struct rec_item item)
{
	switch (item.copy->entry.type) {
	case REC_THREAD:
		REFRESH(item.copy, item.live, thread.openmp_number);
		REFRESH(item.copy, item.live, thread.shared_by);
		break;
	case REC_NODE:
		/* No change to save, as it shows only in the last snapshot. */
		item.copy->node.open = item.live->node.open;
		REFRESH(item.copy, item.live, node.left_open);
		break;
	case REC_TALLY:
		refresh_tally(recording, &item.copy->tally, &item.live->tally);
		break;
	default:
		REFRESH(item.copy, item.live, mark.count);
	}
}

void rec_refresh(struct rec_recording *recording)
{
	REFRESH(recording, recording->head, unrecorded);
	if (recording->head->thread_count > recording->thread_count)
		REFRESH(recording, recording->head, thread_count);
	for (enum rec_type type = REC_THREAD; type < REC_TYPES; type++)
		for (size_t i = 0; i < recording->lists[type].count; i++)
			refresh_record(recording, recording->lists[type].items[i]);
}

bool rec_has_open_region(const struct rec_recording *recording)
{
	for (size_t i = 0; i < recording->lists[REC_NODE].count; i++) {
		const struct rec_node *node = &recording->lists[REC_NODE].items[i].copy->node;
		if (node->open && node->region != REC_NONE &&
		    rec_at(recording, REC_REGION, node->region)->region.kind != REC_LIFETIME)
			return true;
	}
	return false;
}

void rec_close_recording(struct rec_recording *recording)
{
	for (size_t i = 0; i < recording->chunk_count; i++) {
		const struct rec_mapped_chunk *mapped = &recording->chunks[i];
		munmap(mapped->chunk, mapped->size);
		fallocate(recording->arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
			  (off_t)mapped->offset, (off_t)mapped->size);
	}
	for (size_t i = 0; i < recording->lists[REC_THREAD].count; i++) {
		free(recording->by_thread[i].nodes.items);
		free(recording->by_thread[i].tallies.items);
		free(recording->by_thread[i].marks.items);
	}
	for (enum rec_type type = 0; type < REC_TYPES; type++) {
		for (size_t i = 0; i < recording->lists[type].count; i++)
			free(recording->lists[type].items[i].copy);
		free(recording->lists[type].items);
	}
	for (size_t i = 0; i < recording->place_count; i++)
		free(recording->places[i].symbols);
	free(recording->by_thread);
	free(recording->places);
	free(recording->binaries);
	free(recording->chunks);
}
