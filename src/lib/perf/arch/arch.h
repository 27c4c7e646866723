/*
 * Reading a counter from user space. Each CPU gives:
 *   EZ_ARCH_READS_COUNTERS     whether it can at all
 *   ez_arch_can_read(number)   whether that counter holds a plain count
 *   ez_arch_every_core_has(n)  whether it can be read on each core type of a hybrid CPU
 *   ez_arch_fence()            lets earlier instructions finish
 *   ez_arch_read(number)       the raw value; number is the mapped page's index less one
 *   ez_arch_read_if(...)       the same if *lock is still saved_lock, as a restartable sequence:
 *                              it returns false if the thread is preempted or moved in between
 *   ez_arch_thread_pointer()   what the C library's offsets into a thread's data start from
 *   EZ_ARCH_FLUSHES_LINES      whether the next does anything
 *   ez_arch_flush(address)     takes that line out of every cache
 *   ez_arch_system_call(...)   a result or a negated errno. It is inline where it can be, since
 *                              each return after a system call is mispredicted.
 */
#ifndef EZ_ARCH_H
#define EZ_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The kernel's struct rseq_cs, as label 7, for a sequence from label 8 to 9 that aborts to 6. */
#define EZ_SEQUENCE_DESCRIPTOR                                                                     \
	".pushsection .data.rel.ro, \"aw\"\n"                                                      \
	".balign 32\n"                                                                             \
	"7: .long 0, 0\n"                                                                          \
	".quad 8f, 9f - 8f, 6f\n"                                                                  \
	".popsection\n"

#if defined(__x86_64__)
#include "lib/perf/arch/x86_64.h"
#elif defined(__aarch64__)
#include "lib/perf/arch/aarch64.h"
#else
#include "lib/perf/arch/generic.h"
#endif

#endif
