/* What the head of a file says of its process. docs/formats.md explains the members. */
#ifndef EZ_REPORT_PROCESS_H
#define EZ_REPORT_PROCESS_H

#include "common/places.h"
#include "report/members.h"

/* clang-format off */
#define EZ_HEAD_MEMBERS(MEMBER) \
	MEMBER(const char *, text_or_empty, id) \
	MEMBER(const char *, text, job) \
	MEMBER(bool, flag, job_certain) \
	MEMBER(const char *, text, launch) \
	MEMBER(int64_t, optional_number, rank) \
	MEMBER(int64_t, optional_number, ranks) \
	MEMBER(const char *, text, host) \
	MEMBER(const char *, text_or_empty, cpu) \
	MEMBER(int64_t, pid, pid) \
	MEMBER(const char *, text, program) \
	MEMBER(const char *, command, command) \
	MEMBER(const char *, text_or_empty, build) \
	MEMBER(double, date, started) \
	MEMBER(double, date, written) \
	MEMBER(bool, flag, finished) \
	MEMBER(bool, optional_flag, ended) \
	MEMBER(int64_t, optional_number, status) \
	MEMBER(uint64_t, count, caller_depth) \
	MEMBER(bool, optional_flag, all_threads) \
	MEMBER(bool, optional_flag, no_regions) \
	MEMBER(struct ez_names, texts, ratios) \
	MEMBER(const char *, optional_text, simulated) \
	MEMBER(int64_t, optional_number, thread_count) \
	MEMBER(bool, optional_flag, has_children) \
	MEMBER(bool, optional_flag, has_reset) \
	MEMBER(bool, optional_flag, openmp_spins) \
	MEMBER(bool, optional_flag, mpi_spins) \
	MEMBER(uint64_t, count, unrecorded) \
	MEMBER(bool, optional_flag, outside) \
	MEMBER(bool, optional_flag, placeholder) \
	MEMBER(struct ez_names, texts, incomplete) \
	MEMBER(bool, optional_flag, crowded) \
	MEMBER(int64_t, optional_number, busy_threads) \
	MEMBER(bool, optional_flag, forked)
/* clang-format on */

struct ez_process {
	char *path;
	char *problem; /* with the file; unless it is null, the other members are not valid */
	size_t file_size;
	struct ez_reader reader;

	EZ_HEAD_MEMBERS(EZ_DECLARE_MEMBER)
	const char *series, *repetition, *pass; /* the labels of ezpm measure, or "" */
	struct ez_names labels;			/* the user's own, as KEY=VALUE */
	bool of_compare;
	struct ez_module executable;
	json_t *roofs; /* of the machine; may be null */
	int64_t programs_started;

	size_t run;		    /* which of the runs under its job's id it belongs to */
	bool is_also_outside;	    /* an earlier file of the job is this process's outside file */
	bool launch_lacks_programs; /* in a recording of 1.1.0 with --whole-run */
	struct ez_recording *recording; /* only while the file is being added up */
};

enum ez_part {
	EZ_HEAD, /* the members ahead of the tables, which suffice to sort files into jobs */
	EZ_WHOLE_FILE
};

/* Returns the file's object, and sets the process's file_size; or null, and sets its problem. */
json_t *ez_load_file(struct ez_process *process, enum ez_part part);

/* Fills in a process of which only the path is set. */
void ez_read_head(struct ez_process *process);
void ez_process_free(struct ez_process *process);

#define EZ_FILES_AT_ONCE 100

/*
 * Calls read, on a few threads, for as many of the processes from the first on as should be in
 * memory together. Returns how many those were.
 */
size_t ez_read_batch(struct ez_process *processes, size_t count,
		     void (*read)(struct ez_process *process));

#endif
