/* A program can overwrite its log and may have fewer rights than we, so none of it is trusted. */
#include "record/collector/log_reader.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/lists.h"

/* False unless a whole chunk lies there. A log's chunks only go forward. */
static bool find_chunk(int arena, uint64_t offset, struct rec_chunk *chunk)
{
	struct stat status;

	return fstat(arena, &status) == 0 &&
	       pread(arena, chunk, sizeof(*chunk), (off_t)offset) == sizeof(*chunk) &&
	       chunk->size >= REC_CHUNK_UNIT && chunk->size <= (uint64_t)status.st_size - offset &&
	       (!chunk->next || chunk->next > offset);
}

static bool is_whole(const union rec_record *copy, size_t size)
{
	if (copy->entry.type == REC_SITE)
		return copy->site.frame_count <=
		       (size - sizeof(copy->site)) / sizeof(struct rec_frame);
	return copy->entry.type != REC_TALLY ||
	       copy->tally.column_count <= (size - sizeof(copy->tally)) / sizeof(struct rec_column);
}

/* To be freed. Null if the record is damaged. For the loop, see the tally's version. */
static union rec_record *copy_record(const union rec_record *live, size_t room)
{
	const struct rec_entry entry = live->entry;

	if (entry.type >= REC_TYPES || entry.size > room || entry.size % REC_ALIGNMENT ||
	    entry.size < rec_fixed_size[entry.type])
		return NULL;
	union rec_record *copy = (union rec_record *)EZ_ZEROED(entry.size, char);
	uint64_t version;
	do {
		version = entry.type == REC_TALLY ? live->tally.version : 0;
		memcpy(copy, live, entry.size);
		atomic_thread_fence(memory_order_acquire);
	} while (entry.type == REC_TALLY && live->tally.version != version);
	copy->entry = entry;
	if (is_whole(copy, entry.size))
		return copy;
	free(copy);
	return NULL;
}

bool rec_read_log(int arena, uint64_t offset, rec_visitor *visit, void *context)
{
	struct rec_chunk found;

	for (size_t at = sizeof(struct rec_head); find_chunk(arena, offset, &found);
	     at = sizeof(found)) {
		const struct rec_chunk *chunk =
			mmap(NULL, found.size, PROT_READ, MAP_SHARED, arena, (off_t)offset);
		union rec_record *copy;
		uint64_t next, used;
		if (chunk == MAP_FAILED)
			break;
		/* Read anew each time, since a tally may refer to a record that came after it. */
		while (next = chunk->next, used = chunk->used,
		       at < used && used <= found.size &&
			       (copy = copy_record((void *)((char *)chunk + at), used - at))) {
			at += copy->entry.size;
			visit(context, copy);
			free(copy);
		}
		munmap((void *)chunk, found.size);
		if (at != used || next <= offset)
			return at == used && !next;
		offset = next;
	}
	return false;
}

void rec_free_log(int arena, uint64_t offset)
{
	for (struct rec_chunk chunk; offset && find_chunk(arena, offset, &chunk);
	     offset = chunk.next)
		fallocate(arena, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)offset,
			  (off_t)chunk.size);
}
