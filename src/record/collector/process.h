/* Following one recorded process to its end. */
#ifndef REC_PROCESS_H
#define REC_PROCESS_H

#include "record/collector/recording.h"

struct rec_process {
	struct rec_recording recording;
	bool visible; /* its pid means the same here */
	int pidfd;    /* -1 if it is not visible, or before Linux 5.3 */
	int lock;     /* see rec_write_file */
	bool unsaved;
	uint32_t answered;
	double next_save, next_publishing;
	struct rec_publication *publication;
};

/* Loads PCP, if that was asked for. */
void rec_prepare_publishing(void);

/* Null if there is no log at offset. */
struct rec_process *rec_follow(int arena, uint64_t offset);

/* Answers the process, and writes or publishes what is due. now is in seconds. */
void rec_serve(struct rec_process *process, int arena, double now);

/* False for one that is not visible. */
bool rec_is_gone(const struct rec_process *process);

/* Writes the last snapshot of a process that is gone, if it could not ask for one, and frees it. */
void rec_let_go(struct rec_process *process, int arena);

#endif
