/* Parsing is most of a report's work, and a shared file system is slow to open each file. */
#ifndef EZ_REPORT_PARALLEL_H
#define EZ_REPORT_PARALLEL_H

#include <stddef.h>

/* The most files that are read, and so held in memory, before they are used in their order. */
#define EZ_FILES_AT_ONCE 64

/* Calls work for each index below count, on a few threads, and waits. */
void ez_read_in_parallel(size_t count, void (*work)(size_t index, void *context), void *context);

#endif
