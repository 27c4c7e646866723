/* The parts of ezpm record. */
#ifndef REC_RECORD_H
#define REC_RECORD_H

#include <sys/resource.h>

#include "cli/cli.h"
#include "common/folders.h"
#include "lib/tool.h"
#include "record/collector/collector.h"

/* What the command line asks for. */
struct rec_request {
	const char *folder;
	const char *caches; /* null unless the program is simulated */
	uint64_t caller_depth;
	int pcp, all_threads, whole_run, no_regions, functions;
	bool default_events;
	struct ez_names events, sets, ratios;
	json_t *labels, *members;
	char **command;
};

/* One event of the whole run. */
struct rec_total {
	const char *name;
	struct ez_event *event;	  /* null if it comes from wait4 alone, or cannot be counted here */
	enum rec_quality quality; /* REC_ABSENT if it is dropped */
	bool conflict;		  /* it might be counted in a smaller set */
	bool crowded;		  /* it has lost its counter to the program */
	uint64_t count;
	struct ez_sentence cause; /* unless it is exact */
};

/* One run of a program. It lies in memory that the parent shares with the processes it forks. */
struct rec_launch {
	const struct rec_request *request;
	struct rec_collector collector;
	struct rec_identity identity; /* the program's */
	char *event_lines;	      /* for the arena */
	char *private_folder, *arena_path, *simulator_folder, *unreached_path;
	unsigned total_count;
	struct rec_total totals[EZPM_MAX_EVENTS];

	/* From the child, just before its exec and after one that failed. */
	uint64_t start_ns;
	struct rusage start_usage;
	bool not_started;

	/* From the parent, which sets has_ended last. */
	int status;	   /* as wait gives it */
	pid_t unreached;   /* a process with marks that has sent EZ_UNREACHED_SIGNAL, or 0 */
	bool cannot_share; /* beside other counters, the whole run's may miscount unnoticed */
	atomic_bool has_ended;

	/* From the collector: 0 or an errno, for its latest attempt at the launch's own file. */
	int file_error;
	bool has_concluded;
};

/* request.c. The request lasts as long as the process. */
const struct rec_request *rec_parse_request(int argc, char **argv);

/* description.c: the members that every file of the launch has in its head. */
json_t *rec_describe_launch(const struct rec_request *request);

/* Ends the process if the program is one that cannot be recorded. */
void rec_examine_program(const char *command, struct rec_identity *identity);

/* private_folder.c: makes it and names the files in it, or ends the process. */
void rec_make_private_folder(struct rec_launch *launch);

/* run.c: runs the program to its end, with the collector beside it. Returns the exit status. */
int rec_run(struct rec_launch *launch);

/* whole_run.c: opens the counters for a child that is about to call exec. */
void rec_open_totals(struct rec_launch *shared);

/* Reads the events that must be read often. Returns the nanoseconds until the next time, or 0. */
uint64_t rec_poll_totals(void);

void rec_crowd_out(struct rec_total *total);
void rec_close_totals(uint64_t end_ns, const struct rusage *usage);

/*
 * collect.c: the collector's process. It writes a byte to the pipe when the program may start, and
 * closes it when the files are written. REC_END_SIGNAL tells it that the program has ended.
 */
#define REC_END_SIGNAL SIGUSR1
_Noreturn void rec_collect(struct rec_launch *shared, int pipe);

/* launch_file.c: notes what a process has counted in regions, for the whole run's self counts. */
void rec_note_regions(const struct rec_launch *launch, const struct rec_recording *recording);

/* It adds to the head. Returns 0 or an errno. */
int rec_write_launch_file(struct rec_launch *launch, json_t *head, const char *path);

#endif
