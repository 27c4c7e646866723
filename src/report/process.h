/* What the head of a file says of its process. docs/formats.md explains the members. */
#ifndef EZ_REPORT_PROCESS_H
#define EZ_REPORT_PROCESS_H

#include "common/places.h"
#include "common/strings.h"
#include "report/members.h"

struct ez_process {
	char *path;
	char *problem; /* with the file; unless it is null, the other members are not valid */
	size_t file_size;

	const char *id, *job, *launch, *host, *program;
	const char *command, *cpu;		/* "" if unknown */
	const char *series, *repetition, *pass; /* the labels of ezpm measure, or "" */
	const char *simulated;			/* the caches' sizes; null for a native run */
	const char *build;			/* what tells builds apart; "" if unknown */
	json_t *roofs;				/* of the machine; may be null */
	struct ez_names labels;			/* the user's own, as KEY=VALUE */
	struct ez_names incomplete;		/* sentences on what the launch lacks */
	bool of_compare, has_children;
	int64_t status; /* the program's, as a shell gives it */
	struct ez_module executable;
	struct ez_names ratios;
	int64_t rank, ranks, pid;
	int64_t thread_count, busy_threads, programs_started;
	double started, written;
	bool job_certain, finished, ended, placeholder, openmp_spins, mpi_spins, forked;
	bool outside; /* the file has the whole run, as ezpm record counted it from outside */
	bool all_threads, no_regions, crowded, has_reset;
	uint64_t caller_depth, unrecorded;
	struct ez_reader reader;

	size_t run;		    /* which of the runs under its job's id it belongs to */
	bool is_also_outside;	    /* an earlier file of the job is this process's outside file */
	bool launch_lacks_programs; /* in a recording of 1.1.0 with --whole-run */
	struct ez_recording *recording; /* only while the file is being added up */
};

/* Fills in a process of which only the path is set. */
void ez_read_head(struct ez_process *process);
void ez_process_free(struct ez_process *process);

#endif
