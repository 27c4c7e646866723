/* Parsing is most of a report's work, and a shared file system is slow to open each file. */
#ifndef EZ_REPORT_PARALLEL_H
#define EZ_REPORT_PARALLEL_H

#include "report/process.h"

#define EZ_FILES_AT_ONCE 100

/*
 * Calls read, on a few threads, for as many of the processes from the first on as should be in
 * memory together. Returns how many those were.
 */
size_t ez_read_batch(struct ez_process *processes, size_t count,
		     void (*read)(struct ez_process *process));

#endif
