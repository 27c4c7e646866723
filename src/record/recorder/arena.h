/* The recorder's memory, outside the program's heap. Once mapped, the arena needs no path. */
#ifndef REC_ARENA_H
#define REC_ARENA_H

#include "record/records.h"

/* What ezpm record has asked for. Valid once rec_arena_join has succeeded. */
extern __attribute__((visibility("hidden"))) struct rec_settings rec_settings;

/* Zeroed, and zeroed again in the child of any kind of fork. Null if memory has run out. */
void *rec_private_memory(size_t size);

/* Returns the lines that name the events, to be kept; or null. A forked child stays joined. */
char *rec_arena_join(void);

/* Maps a new chunk, which a forked child does not keep. Null if there is no room. */
struct rec_chunk *rec_arena_take(size_t size, uint64_t *offset);

/* Zeroes the next part of a chunk. False if the file system is full. */
bool rec_arena_commit(void *start, size_t size);

/* Starts this process's log. Null if there is no room, which the collector then reports. */
struct rec_head *rec_arena_start_log(const struct rec_head *model);

/* It does not wait. */
void rec_arena_wake_collector(void);

#endif
