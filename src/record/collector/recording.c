/* A program can overwrite its log, and may have fewer rights than we, so nothing in it is trusted.
 */
#include "record/collector/recording.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/lists.h"

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

static bool map_chunk(struct rec_recording *recording, int arena, uint64_t offset, uint64_t start)
{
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
	*recording = (struct rec_recording){0};
	if (!map_chunk(recording, arena, offset, sizeof(struct rec_head)))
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
	const struct rec_node *node = rec_at(recording, REC_NODE, tally->node);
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

static bool check(const struct rec_recording *recording, enum rec_type type, void *record)
{
	const struct rec_region *region = record;
	const struct rec_node *node = record;
	const struct rec_mark *mark = record;

	switch (type) {
	case REC_MODULE:
		TERMINATE(((struct rec_module *)record)->binary.build_id);
		return true;
	case REC_SITE:
		return is_valid_site(recording, record);
	case REC_REGION:
		return region->kind < REC_KINDS && may_have(recording, REC_REGION, region->parent);
	case REC_EVENT:
		TERMINATE(((struct rec_event *)record)->unit);
		TERMINATE(((struct rec_event *)record)->meaning);
		return true;
	case REC_DROP:
		return has(recording, REC_CAUSE, ((struct rec_drop *)record)->cause);
	case REC_THREAD:
		return ((struct rec_thread *)record)->role < REC_ROLES;
	case REC_NODE:
		return has(recording, REC_THREAD, node->thread) &&
		       may_have(recording, REC_SITE, node->site) &&
		       may_have(recording, REC_REGION, node->region);
	case REC_TALLY:
		return check_tally(recording, record);
	case REC_MARK:
		return has(recording, REC_THREAD, mark->thread) && mark->misuse < REC_MISUSES &&
		       may_have(recording, REC_REGION, mark->region);
	default:
		return true;
	}
}

/* Returns the record's size, or 0 if it is damaged. */
static size_t copy_record(struct rec_recording *recording, const void *live, size_t room)
{
	static const size_t least_sizes[REC_TYPES] = {
		[REC_MODULE] = sizeof(struct rec_module),
		[REC_EVENT] = sizeof(struct rec_event),
		[REC_NODE] = sizeof(struct rec_node),
	}; /* the others fit into REC_ALIGNMENT */
	const struct rec_entry entry = *(const struct rec_entry *)live;

	if (entry.type >= REC_TYPES || entry.size > room || entry.size % REC_ALIGNMENT ||
	    entry.size == 0 || entry.size < least_sizes[entry.type])
		return 0;
	const size_t size = entry.type == REC_NODE ? sizeof(struct rec_node) : entry.size;
	struct rec_entry *copy = memcpy(EZ_ZEROED(size, char), live, size);
	*copy = entry;
	if (!check(recording, entry.type, copy)) {
		free(copy);
		return 0;
	}
	struct rec_list *list = &recording->lists[entry.type];
	*EZ_APPEND(list->items, list->count) = (struct rec_item){copy, live};
	return entry.size;
}

void rec_read_records(struct rec_recording *recording, int arena)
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
				       !map_chunk(recording, arena, next, sizeof(struct rec_chunk));
		if (recording->cut_short)
			return;
	}
}

/* See the tally's version. */
static bool refresh_tally(struct rec_tally *copy, const struct rec_tally *live)
{
	const uint64_t before = copy->version;
	uint64_t version = live->version;

	if (version == before)
		return false;
	do {
		copy->version = version;
		for (unsigned i = 0; i < copy->column_count; i++) {
			copy->columns[i].sums[version & 1] = live->columns[i].sums[version & 1];
			copy->columns[i].minimum = live->columns[i].minimum;
			copy->columns[i].maximum = live->columns[i].maximum;
		}
		atomic_thread_fence(memory_order_acquire);
	} while ((version = live->version) != copy->version);
	return true;
}

/* Copies a member, and notes whether that changed it. */
#define UPDATE(copy, live, member)                                                                 \
	do {                                                                                       \
		const __typeof__((live)->member + 0) value = (live)->member;                       \
		changed |= (copy)->member != value;                                                \
		(copy)->member = value;                                                            \
	} while (0)

#define EACH_ITEM(item, type)                                                                      \
	for (size_t index = 0; index < recording->lists[type].count &&                             \
			       ((item) = recording->lists[type].items[index], true);               \
	     index++)

bool rec_refresh(struct rec_recording *recording)
{
	struct rec_item item;
	bool changed = false;

	UPDATE(recording, recording->head, unrecorded);
	UPDATE(recording, recording->head, thread_count);
	UPDATE(recording, recording->head, programs_started);
	recording->openmp_spins = recording->head->openmp_spins;
	EACH_ITEM (item, REC_TALLY)
		changed |= refresh_tally(item.copy, item.live);
	EACH_ITEM (item, REC_MARK)
		UPDATE((struct rec_mark *)item.copy, (const struct rec_mark *)item.live, count);
	EACH_ITEM (item, REC_NODE) {
		struct rec_node *copy = item.copy;
		const struct rec_node *live = item.live;
		copy->open = live->open;
		UPDATE(copy, live, left_open);
	}
	EACH_ITEM (item, REC_THREAD) {
		struct rec_thread *copy = item.copy;
		const struct rec_thread *live = item.live;
		UPDATE(copy, live, openmp_number);
		UPDATE(copy, live, shared_by);
	}
	return changed;
}

void rec_close_recording(struct rec_recording *recording, int arena)
{
	struct rec_item item;

	for (size_t i = 0; i < recording->chunk_count; i++) {
		const struct rec_mapped_chunk *mapped = &recording->chunks[i];
		munmap(mapped->chunk, mapped->size);
		fallocate(arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)mapped->offset,
			  (off_t)mapped->size);
	}
	for (enum rec_type type = 0; type < REC_TYPES; type++) {
		EACH_ITEM (item, type)
			free(item.copy);
		free(recording->lists[type].items);
	}
	for (size_t i = 0; i < recording->place_count; i++)
		free(recording->places[i].symbols);
	free(recording->places);
	free(recording->binaries);
	free(recording->chunks);
}
