/* libezpm: a thread counts its own hardware events, in six calls. See ezpm(7). */
#ifndef EZPM_H
#define EZPM_H

#define EZPM_VERSION_MAJOR 1
#define EZPM_VERSION_MINOR 2
#define EZPM_VERSION_PATCH 0
#define EZPM_VERSION "1.2.0"

/* The most events in one set. */
#define EZPM_MAX_EVENTS 64

/* What a failed ezpm_end leaves in place of each count. It prints as -1. */
#define EZPM_NO_COUNT (~0UL)

/* A call that fails returns one of these, and ezpm_last_error in ezpm_diag.h has the details. */
#define EZPM_ERR_ARGUMENT (-1)	      /* a null pointer, or a bad size, id or name length */
#define EZPM_ERR_NOT_INITIALIZED (-2) /* no ezpm_initialize on this thread */
#define EZPM_ERR_UNKNOWN_EVENT (-3)   /* no event has that name */
#define EZPM_ERR_UNSUPPORTED (-4)     /* the event exists, but cannot be counted here */
#define EZPM_ERR_PERMISSION (-5)      /* the system forbids it */
#define EZPM_ERR_CONFLICT (-6)	      /* too few counters for these events at once */
#define EZPM_ERR_NO_EVENTS (-7)	      /* the thread has no set of events */
#define EZPM_ERR_COUNTING (-8)	      /* an interval is open */
#define EZPM_ERR_NOT_COUNTING (-9)    /* no interval is open */
#define EZPM_ERR_INCOMPLETE (-10)     /* part of the interval went uncounted */
#define EZPM_ERR_RESOURCES (-11)      /* descriptors or memory ran out */
#define EZPM_ERR_SYSTEM (-12)	      /* some other failure of the system */

/* Lazy binding would put the dynamic linker's work into the first interval. */
#if defined(__has_attribute)
#if __has_attribute(__noplt__)
#define EZPM_BOUND_AT_LOAD_ __attribute__((__noplt__))
#endif
#endif
#ifndef EZPM_BOUND_AT_LOAD_
#define EZPM_BOUND_AT_LOAD_
#endif

/* A recording knows an interval by its call of ezpm_begin, so calls must not merge or become jumps.
 */
#if defined(__clang__) && __clang_major__ >= 13
#define EZPM_KEPT_APART_ __attribute__((__nomerge__, __not_tail_called__))
#else
#define EZPM_KEPT_APART_
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Prepares the calling thread. Calling it again does no harm. */
int ezpm_initialize(void);

/* Returns the event's id, which is above 0 and serves every thread. */
int ezpm_lookup(const char *name);

/* Chooses what this thread counts. After a failure it has no events at all. */
int ezpm_set_events(const int *event_id, int num_events);

/* Opens an interval. Intervals do not nest. */
EZPM_BOUND_AT_LOAD_ EZPM_KEPT_APART_ int ezpm_begin(void);

/* Closes the interval, and stores a count for each id given to ezpm_set_events, in that order. */
EZPM_BOUND_AT_LOAD_ int ezpm_end(unsigned long *count);

/* Releases what this thread holds, even inside an interval. */
int ezpm_finalize(void);

/* GCC has no such attributes. A label after each call does the same, and adds no instruction. */
#if defined(__GNUC__) && __GNUC__ >= 8 && defined(__OPTIMIZE__) && !defined(EZPM_NO_INLINE) &&     \
	!defined(__clang__) && !defined(__INTEL_COMPILER) && !defined(__NVCOMPILER) &&             \
	!defined(__PGI) && !defined(__CUDACC__) && !defined(_CRAYC) && !defined(_OPENACC)
EZPM_BOUND_AT_LOAD_ int EZPM_CALL_(void) __asm__("ezpm_begin");
extern __inline__ __attribute__((__gnu_inline__, __artificial__)) int ezpm_begin(void)
{
	int ezpm_result_ = EZPM_CALL_();
ezpm_label_:
	__asm__ __volatile__("" : : "X"(__extension__ && ezpm_label_));
	return ezpm_result_;
}
#endif

#ifdef __cplusplus
}
#endif

#undef EZPM_BOUND_AT_LOAD_
#undef EZPM_KEPT_APART_

#endif
