/* What tells a process, and its program, from all others. */
#ifndef REC_IDENTITY_H
#define REC_IDENTITY_H

#include <limits.h>
#include <stddef.h>
#include <stdint.h>
#include <time.h>

#include "record/job.h"

#define REC_MAX_BUILD_ID 64 /* bytes */

struct rec_binary {
	char build_id[2 * REC_MAX_BUILD_ID + 1]; /* empty if there is none */
	int64_t size, modified;			 /* or REC_UNKNOWN */
};

struct rec_identity {
	struct rec_job job;
	struct rec_binary binary;
	char program[PATH_MAX];
	char host[HOST_NAME_MAX + 1];
	int32_t pid, parent;
	uint64_t pid_namespace; /* its inode, or 0 if unknown */
	uint64_t id;		/* random */
	uint64_t started_ns;
};

static inline uint64_t rec_nanoseconds(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

/* Fills in the job and the host, before the program can hide them. */
void rec_identify(struct rec_identity *identity, const char *launch);

/* Fills in what a fork changes. */
void rec_stamp(struct rec_identity *identity);

/* build_id has 0 to REC_MAX_BUILD_ID bytes. */
struct rec_binary rec_describe_binary(const char *path, const unsigned char *build_id, size_t size);

#endif
