#include "record/recorder/arena.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define SMALLEST_PAGE 4096

struct rec_settings rec_settings;

static struct rec_arena *arena;
static char *path;

void *rec_private_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	madvise(memory, size, MADV_WIPEONFORK);
	return memory;
}

/* The mapping keeps the descriptor's lock, and so tells the collector that it is still needed. */
static void *map_by_path(size_t size, uint64_t offset)
{
	const int file = open(path, O_RDWR | O_CLOEXEC);

	if (file < 0)
		return NULL;
	void *memory = MAP_FAILED;
	if (fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_RDLCK}) == 0)
		memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
	close(file);
	return memory == MAP_FAILED ? NULL : memory;
}

/* Copies the mapping that we have, and turns the copy to another part of the same file. */
static void *map_without_path(size_t size, uint64_t offset)
{
	void *memory = mremap(arena, 0, size, MREMAP_MAYMOVE);

	if (memory == MAP_FAILED)
		return NULL;
	if (remap_file_pages(memory, size, 0, offset / (size_t)getpagesize(), MAP_NONBLOCK) == 0)
		return memory;
	munmap(memory, size);
	return NULL;
}

char *rec_arena_join(void)
{
	const char *given = secure_getenv(REC_ARENA_VARIABLE);

	if (!given || !(path = strdup(given)) || !(arena = map_by_path(REC_CHUNK_UNIT, 0)))
		return NULL;
	rec_settings = arena->settings;
	return strndup(arena->events, sizeof(arena->events));
}

/* Where a store of ours would raise SIGBUS, one by the kernel merely fails. */
bool rec_arena_commit(void *start, size_t size)
{
	const uintptr_t first = ((uintptr_t)start + SMALLEST_PAGE - 1) & -(uintptr_t)SMALLEST_PAGE;

	for (uintptr_t page = first; page < (uintptr_t)start + size; page += SMALLEST_PAGE)
		if (syscall(SYS_clock_getres, CLOCK_MONOTONIC, page) != 0)
			return false;
	memset(start, 0, size);
	return true;
}

struct rec_chunk *rec_arena_take(size_t size, uint64_t *offset)
{
	*offset = atomic_load(&arena->used);
	do {
		if (*offset + size > arena->size)
			return NULL;
	} while (!atomic_compare_exchange_weak(&arena->used, offset, *offset + size));

	/* Valgrind and some sandboxes refuse the first way. */
	struct rec_chunk *chunk = map_without_path(size, *offset);
	if (!chunk && !(chunk = map_by_path(size, *offset)))
		return NULL;
	if (!rec_arena_commit(chunk, sizeof(*chunk))) {
		munmap(chunk, size);
		return NULL;
	}
	madvise(chunk, size, MADV_DONTFORK);
	chunk->size = size;
	atomic_store(&chunk->used, sizeof(*chunk));
	return chunk;
}

void rec_arena_wake_collector(void)
{
	atomic_fetch_add(&arena->wakeups, 1);
	syscall(SYS_futex, &arena->wakeups, FUTEX_WAKE, 1, NULL, NULL, 0);
}

struct rec_head *rec_arena_start_log(const struct rec_head *model)
{
	const size_t size = sizeof(*model) - sizeof(model->chunk);
	uint64_t offset;
	struct rec_head *head = (struct rec_head *)rec_arena_take(REC_CHUNK_UNIT, &offset);

	if (!head || !rec_arena_commit((char *)head + sizeof(head->chunk), size)) {
		atomic_fetch_add(&arena->lost_processes, 1);
		return NULL;
	}
	memcpy((char *)head + sizeof(head->chunk), (const char *)model + sizeof(model->chunk),
	       size);
	atomic_store(&head->chunk.used, sizeof(*head));
	rec_stamp(&head->identity);

	uint64_t latest = atomic_load(&arena->newest_log);
	do
		head->earlier_log = latest;
	while (!atomic_compare_exchange_weak(&arena->newest_log, &latest, offset));
	rec_arena_wake_collector(); /* so that it may see how the process ends */
	return head;
}
