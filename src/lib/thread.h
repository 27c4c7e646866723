/* Each thread's state, from its ezpm_initialize to its finalize or exit, and through a fork. */
#ifndef EZ_THREAD_H
#define EZ_THREAD_H

#include "lib/set.h"

enum ez_state {
	EZ_UNINITIALIZED,
	EZ_NO_SET,
	EZ_SET_REFUSED,
	EZ_SET_CLOSED, /* the set is chosen, and the next begin opens it: after a fork */
	EZ_READY,
	EZ_COUNTING,
	EZ_COUNTING_NESTED, /* a second begin was refused in this interval */
};

enum ez_coverage {
	EZ_COVERAGE_NO_INTERVAL,
	EZ_COVERAGE_FULL,
	EZ_COVERAGE_PARTIAL, /* the thread has the shares */
};

struct ez_thread {
	struct ez_thread *next, **link;
	struct ez_set *set;
	struct ez_options options;
	unsigned id_count;
	int ids[EZPM_MAX_EVENTS];
	bool rehearsing;
	double coverage[EZPM_MAX_EVENTS];
	struct ez_failure latest;
	struct ez_sentence last_error;
	struct ez_failure cause; /* why there is no set or no interval; code 0 if nothing failed */
};

/* Small, since a dlopen takes it from the C library's few spare bytes of static TLS. */
struct ez_self {
	enum ez_state state;
	enum ez_coverage coverage;
	struct ez_direct *direct; /* the set's */
	struct ez_thread *thread; /* null while uninitialized */
	const char *last_error;
	unsigned fill;	       /* how many counts a failed end marks */
	unsigned covered_size; /* how many events the last interval had */
};

extern _Thread_local struct ez_self ez_self __attribute__((tls_model("initial-exec")));

int ez_thread_start(void);
void ez_thread_stop(void);

/* Opens thread->ids with thread->options. Success makes the state EZ_READY. */
int ez_thread_open_set(struct ez_thread *thread, struct ez_failure *failure);
void ez_thread_close_set(struct ez_thread *thread, enum ez_state state);

/* These make a failure the thread's latest, and return its code. */
int ez_thread_failed(const struct ez_failure *failure);
int ez_thread_uninitialized(void);

#endif
