/* The C library's calls that the recorder wraps if it is preloaded, as it is for --all-threads. */
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>

#include "record/recorder/lifecycle.h"
#include "record/recorder/openmp.h"
#include "record/recorder/sites.h"
#include "record/recorder/thread_list.h"

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

/* dlsym is not safe where _exit is, in a signal handler or after vfork. */
static __typeof__(_exit) *real_exit;

__attribute__((constructor)) static void load(void)
{
	const int error = errno;

	real_exit = REAL(_exit);
	rec_recording();
	errno = error;
}

/* AddressSanitizer stops a program in which it is not the first library, for fear of its malloc. */
const char *__asan_default_options(void);
EZ_EXPORT const char *__asan_default_options(void)
{
	return "verify_asan_link_order=0";
}

EZ_EXPORT void _exit(int status)
{
	rec_process_exits();
	(real_exit ? real_exit : REAL(_exit))(status);
	__builtin_unreachable();
}

struct start {
	void *(*routine)(void *);
	thrd_start_t c11_routine;
	void *argument;
	enum rec_role role;
	unsigned openmp_number;
};

static struct start report_start(void *allocated)
{
	const struct start start = *(struct start *)allocated;

	free(allocated);
	rec_thread_starts(start.role, start.openmp_number);
	return start;
}

static void *run_thread(void *allocated)
{
	const struct start start = report_start(allocated);

	return start.routine(start.argument);
}

static int run_c11_thread(void *allocated)
{
	const struct start start = report_start(allocated);

	return start.c11_routine(start.argument);
}

extern void __tsan_init(void) __attribute__((weak));

/* ThreadSanitizer in the executable starts its threads through us, and they must reach it first. */
static bool belongs_to_sanitizer(const void *routine)
{
	return __tsan_init && !*rec_library_at(routine) &&
	       !*rec_library_at((const void *)__tsan_init);
}

/* Returns what the thread to come needs to report its start, or null if it won't. */
static struct start *expect_thread(const void *routine, struct start start)
{
	if (!rec_recording() || !rec_settings.all_threads || belongs_to_sanitizer(routine))
		return NULL;

	struct start *allocated = malloc(sizeof(*allocated));
	if (allocated) {
		start.role = rec_role_of(routine);
		start.openmp_number = start.role == REC_OPENMP ? rec_next_openmp_number() : 0;
		*allocated = start;
	}
	return allocated;
}

EZ_EXPORT int pthread_create(pthread_t *newthread, const pthread_attr_t *attr,
			     void *(*start_routine)(void *), void *arg)
{
	struct start *start =
		expect_thread((const void *)start_routine,
			      (struct start){.routine = start_routine, .argument = arg});
	int result = REAL(pthread_create)(newthread, attr, start ? run_thread : start_routine,
					  start ? start : arg);

	if (result != 0)
		free(start);
	return result;
}

EZ_EXPORT int thrd_create(thrd_t *thr, thrd_start_t func, void *arg)
{
	struct start *start = expect_thread((const void *)func,
					    (struct start){.c11_routine = func, .argument = arg});
	int result = REAL(thrd_create)(thr, start ? run_c11_thread : func, start ? start : arg);

	if (result != thrd_success)
		free(start);
	return result;
}
