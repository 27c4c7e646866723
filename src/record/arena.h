/* A process's way to the collector. With the arena it needs no descriptor, path or right. */
#ifndef REC_ARENA_H
#define REC_ARENA_H

#include <stddef.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "record/records.h"

/* Null until one of the next two succeeds. A forked child keeps it. */
extern struct rec_arena *rec_arena;

/* Asks the launch's collector for its arena. False if none can be reached. */
bool rec_arena_join(void);

/* Makes an arena, and a collector that the caller's wait never sees. Returns 0 or an errno. */
int rec_arena_create(void);

/* Maps a new chunk, which a forked child does not keep. Null if there is no room. */
struct rec_chunk *rec_arena_take(size_t size, uint64_t *offset);

void rec_arena_wake_collector(void);

/* Fills in the job, the host and the process, before the program can hide any of them. */
void rec_identify(struct rec_identity *identity);

/* Starts this process's log, and fills in what a fork changes. Null if there is no room. */
struct rec_head *rec_arena_start_log(const struct rec_identity *program);

/* Waits for a snapshot. False if the collector is dead or stuck. A signal handler may call it. */
bool rec_arena_ask(struct rec_head *head);

/* For both sides: */

/* Where the collector hands out the arena. Returns the address's size. */
socklen_t rec_collector_address(struct sockaddr_un *address);

/* 0 if /proc does not tell. */
uint64_t rec_pid_namespace(void);

void rec_futex_wait(_Atomic uint32_t *word, uint32_t value, const struct timespec *timeout);
void rec_futex_wake(_Atomic uint32_t *word);

#endif
