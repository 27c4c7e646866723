/* Turning the logs of a launch's processes into files and metrics, from outside them. */
#ifndef REC_COLLECTOR_H
#define REC_COLLECTOR_H

#include "common/json.h"
#include "record/collector/recording.h"
#include "record/pcp/publisher.h"

/* The caller fills in the first part, and leaves the rest zero. */
struct rec_collector {
	struct rec_settings settings;
	const char *folder;
	json_t *members;		       /* for the head of every file */
	const struct rec_job *job;	       /* if not null, every file has its name */
	const struct rec_publisher *publisher; /* null without --pcp */
	const char *pcp_folder;
	int32_t program;    /* its pid */
	int program_status; /* as wait gives it, or REC_UNKNOWN */
	bool uses_mpi;	    /* some process of the launch does */
	void (*on_close)(const struct rec_recording *recording);

	int file; /* the arena's */
	struct rec_arena *arena;
	uint64_t pid_namespace;
	struct rec_process *processes; /* in the order of their start */
	bool has_written, has_written_status;
	int publish_error;
	struct ez_names losses; /* a sentence for each file that is missing or out of date */
};

/* Makes the arena, with these lines for its events. Returns 0 or an errno. */
int rec_collector_open(struct rec_collector *self, const char *path, const char *events);

/* Follows new logs, closes those of processes that are gone, and writes what is due. */
void rec_collector_poll(struct rec_collector *self);

/* Whether any process can still add to its log. */
bool rec_collector_is_needed(const struct rec_collector *self);

/* Writes every file now, and shows on_close the processes that go on too. */
void rec_collector_flush(struct rec_collector *self);

#endif
