/* What the head of a file says of its process. docs/record-format.md explains the members. */
#ifndef EZ_REPORT_PROCESS_H
#define EZ_REPORT_PROCESS_H

#include <sys/types.h>

#include "common/places.h"
#include "common/strings.h"
#include "report/members.h"

struct ez_process {
	char *path;
	char *problem; /* with the file; unless it is null, the other members are not valid */
	size_t file_size;
	ino_t inode;

	const char *id, *job, *launch, *host, *program;
	const char *command, *cpu;		/* "" if unknown */
	const char *series, *repetition, *pass; /* the labels of ezpm measure, or "" */
	const char *simulated;			/* the caches' sizes; null for a native run */
	const char *build;			/* what tells builds apart; "" if unknown */
	json_t *roofs;				/* of the machine; may be null */
	struct ez_names labels;			/* the user's own, as KEY=VALUE */
	bool of_compare, has_children;
	int64_t status; /* the program's, as a shell gives it */
	struct ez_module executable;
	struct ez_names ratios;
	int64_t rank, ranks, pid;
	int64_t thread_count, programs_started;
	double started, written;
	bool job_certain, finished, ended, placeholder, openmp_spins, forked;
	uint64_t caller_depth, unrecorded;
	struct ez_reader reader;

	size_t run;			/* which of the runs under its job's id it belongs to */
	bool launch_lacks_programs;	/* which matters only with --whole-run */
	struct ez_recording *recording; /* only while the file is being added up */
};

/* Fills in a process of which only the path is set. */
void ez_read_head(struct ez_process *process);
void ez_process_free(struct ez_process *process);

/*
 * If the process has just died on this host, waits for its last snapshot until the deadline, in
 * seconds of CLOCK_MONOTONIC. Returns whether its file is no longer the one that was read.
 */
bool ez_await_last_snapshot(const struct ez_process *process, time_t deadline);

#endif
