/* The process's threads, living and ended, and the file of its totals. */
#ifndef EZ_SIMULATOR_THREADS_H
#define EZ_SIMULATOR_THREADS_H

#include <pub_tool_basics.h>

/* A ThreadId is Valgrind's, and is used again after its thread ends. A tid is the kernel's. */
void create_thread(ThreadId parent, ThreadId child);
void set_new_thread_tid(Int tid);
void switch_to_thread(ThreadId id);
void end_thread(ThreadId id);

/* In a forked child, which starts from 0. */
void keep_only_thread(ThreadId id);

/* Takes 0 for the running thread. Null if there never was such a thread. */
const ULong *counts_of_thread(Int tid);

/* Leaves the process's file empty, as the mark of one that is still running. */
void create_totals(const HChar *folder);
void empty_totals(void);
void write_totals(void);

#endif
