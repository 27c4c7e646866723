/* The thread's own accounts, against work of a known size and against the kernel's own figures. */
#include <fcntl.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>

#include "support/check.h"

#define SLEEPS 100

static unsigned long counts[4];
static int rounds;

static long nanoseconds(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * 1000000000 + time.tv_nsec;
}

static long switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw + usage.ru_nivcsw;
}

/* A timer may expire before a short sleep has begun, so this sleeps until it has been switched. */
static void be_switched(void)
{
	for (long before = switches(); switches() == before;)
		usleep(20);
}

static void page_faults_are_exact_from_the_first_interval(void)
{
	const size_t sizes[] = {0, 1, 1000, 0, 37};

	touch_pages(fresh_pages(1), 1);
	memset(counts, 0, sizeof(counts));
	CHECK_OK(SET_EVENTS("page-faults", "minor-faults", "major-faults", "task-clock"));
	for (size_t i = 0; i < LENGTH(sizes); i++) {
		char *pages = fresh_pages(sizes[i] + 1);

		ezpm_begin();
		touch_pages(pages, sizes[i]);
		CHECK_OK(ezpm_end(counts));
		CHECK_EQUAL(counts[0], sizes[i]);
		CHECK_EQUAL(counts[1], sizes[i]);
		CHECK_EQUAL(counts[2], 0);
	}
}

static void faults_in_the_kernel_count_too(void)
{
	size_t size = 50 * (size_t)getpagesize();
	int zero = open("/dev/zero", O_RDONLY);

	CHECK_OK(SET_EVENTS("faults"));
	for (int round = 0; round < 2; round++) {
		char *pages = fresh_pages(50);

		ezpm_begin();
		CHECK_EQUAL(syscall(SYS_read, zero, pages, size), size); /* unseen by sanitizers */
		CHECK_OK(ezpm_end(counts));
	}
	CHECK_EQUAL(counts[0], 50);
	close(zero);
}

/* A busy machine adds switches of its own, so the kernel's figure brackets each interval. */
static void check_switches(int sleeps)
{
	long outer = switches();
	CHECK_OK(ezpm_begin());
	long inner = switches();
	for (int i = 0; i < sleeps; i++)
		be_switched();
	inner = switches() - inner;
	CHECK_OK(ezpm_end(counts));
	outer = switches() - outer;

	CHECK(inner >= sleeps);
	CHECK_BETWEEN(counts[0], inner, outer);
}

static void no_switch_is_missed(void)
{
	const char *const companions[] = {"cs", "task-clock", "page-faults"};

	for (size_t i = 0; i < LENGTH(companions); i++) {
		CHECK_OK(SET_EVENTS("context-switches", companions[i]));
		check_switches(SLEEPS);
		for (int round = 0; round < rounds; round++)
			check_switches(round % 3 == 0);
	}
}

static void clocks_agree_with_the_kernel(void)
{
	CHECK_OK(SET_EVENTS("task-clock", "wall-clock"));
	for (int round = 0; round < 2 * rounds; round++) {
		long outer_cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
		long outer_wall = nanoseconds(CLOCK_MONOTONIC);
		CHECK_OK(ezpm_begin());
		long inner_cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
		long inner_wall = nanoseconds(CLOCK_MONOTONIC);

		if (round % 50 == 0)
			usleep(2000);
		else if (round % 3 == 0)
			usleep(20);
		while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - inner_cpu < round % 20 * round * 50)
			continue;
		inner_wall = nanoseconds(CLOCK_MONOTONIC) - inner_wall;
		inner_cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - inner_cpu;
		CHECK_OK(ezpm_end(counts));
		outer_wall = nanoseconds(CLOCK_MONOTONIC) - outer_wall;
		outer_cpu = nanoseconds(CLOCK_THREAD_CPUTIME_ID) - outer_cpu;

		CHECK_BETWEEN(counts[0], inner_cpu, outer_cpu);
		CHECK_BETWEEN(counts[1], inner_wall, outer_wall);
	}
}

static void *fault_elsewhere(void *pages)
{
	touch_pages(pages, 500);
	return NULL;
}

static void other_threads_do_not_count(void)
{
	pthread_t thread;

	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(ezpm_begin());
	CHECK_OK(pthread_create(&thread, NULL, fault_elsewhere, fresh_pages(500)));
	CHECK_OK(pthread_join(thread, NULL));
	CHECK_OK(ezpm_end(counts));
	CHECK_BETWEEN(counts[0], 0, 499);
}

static void accounts_count_with_perf_switched_off(void)
{
	CHECK_OK(SET_EVENTS("context-switches"));
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_DISABLE));
	check_switches(SLEEPS);
	for (int round = 0; round < 100; round++)
		check_switches(1);
	clocks_agree_with_the_kernel();
	CHECK_OK(prctl(PR_TASK_PERF_EVENTS_ENABLE));
}

int main(void)
{
	rounds = getenv("EZPM_TEST_GUEST") ? 30 : 300; /* emulation is slow */
	CHECK_OK(ezpm_initialize());
	page_faults_are_exact_from_the_first_interval();
	faults_in_the_kernel_count_too();
	no_switch_is_missed();
	clocks_agree_with_the_kernel();
	other_threads_do_not_count();
	accounts_count_with_perf_switched_off();
	CHECK_EQUAL(perf_mappings(), 0);
	return 0;
}
