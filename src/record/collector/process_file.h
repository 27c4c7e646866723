/* The file of a process that has a log. */
#ifndef REC_PROCESS_FILE_H
#define REC_PROCESS_FILE_H

#include "common/json.h"
#include "record/collector/recording.h"

/* The sites must have their places. It completes and releases the head. Returns 0 or an errno. */
int rec_write_process_file(const char *path, json_t *head, const struct rec_recording *recording);

#endif
