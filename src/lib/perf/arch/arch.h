/*
 * Reading a counter from user space. Each CPU gives:
 *   EZ_ARCH_READS_COUNTERS     whether it can at all
 *   ez_arch_can_read(number)   whether that counter holds a plain count
 *   ez_arch_fence()            lets earlier instructions finish
 *   ez_arch_read(number)       the raw value; number is the mapped page's index less one
 *   ez_arch_read_call(...)     read(2), with a negated errno for a failure. It is inline where it
 *                              can be, since each return after a system call is mispredicted.
 */
#ifndef EZ_ARCH_H
#define EZ_ARCH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
#include "lib/perf/arch/x86_64.h"
#elif defined(__aarch64__)
#include "lib/perf/arch/aarch64.h"
#else
#include "lib/perf/arch/generic.h"
#endif

#endif
