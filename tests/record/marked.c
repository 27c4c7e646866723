/* Programs with named regions. Their work is stores to one address, which a breakpoint counts. */
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <threads.h>

#include "ezpm_region.h"
#include "loader/loader.h"
#include "record/subject.h"
#include "regions/recorder_table.h"

#define WATCHED ((volatile long *)0x20000000)
#define BEGIN(name) CHECK_OK(ezpm_region_begin(name))
#define END(name) CHECK_OK(ezpm_region_end(name))

#define RECORDER ((const struct ez_recorder_table *)ez_load_recorder("ezpm_recorder_table_1"))
#define TAG(call, name) RECORDER->tag_##call(name, EZ_NAME_TERMINATED)

static void work(long stores)
{
	while (stores-- > 0)
		*WATCHED = stores;
}

static void region(const char *name, long stores)
{
	BEGIN(name);
	work(stores);
	END(name);
}

static void recurse(int levels)
{
	BEGIN("again");
	work(1);
	if (levels > 1)
		recurse(levels - 1);
	END("again");
}

static void tree(char **unused)
{
	char name[32];

	(void)unused;
	for (long step = 1; step <= 3; step++) {
		errno = EDOM;
		BEGIN("solve");
		work(1);
		region("sweep", 10 * step);
		for (int i = 0; i < 2; i++) {
			sprintf(name, "level %d", i);
			region(name, 100 + i);
		}
		END("solve");
		CHECK_EQUAL(errno, EDOM);
	}
	region("sweep", 7);
	region("solve/sweep", 8);
	recurse(3);
}

static void tags(char **unused)
{
	double stores, seconds;
	int count = 1, intervals;

	(void)unused;
	for (int round = 0; round < 3; round++) {
		CHECK_OK(TAG(begin, "a"));
		work(1);
		CHECK_OK(TAG(begin, "b"));
		CHECK_EQUAL(TAG(begin, "b"), EZPM_ERR_COUNTING);
		BEGIN("region");
		work(10);
		CHECK_OK(TAG(end, "a"));
		work(100);
		CHECK_OK(TAG(end, "b"));
		END("region");
		if (round == 0)
			CHECK_OK(TAG(reset, "a"));
	}
	CHECK_EQUAL(TAG(end, "a"), EZPM_ERR_NOT_COUNTING);
	CHECK_OK(RECORDER->tag_read("bx", 1, &count, &stores, &seconds, &intervals));
	CHECK(seconds > 0 && seconds < 1000);
	printf("%d %g %d\n", count, stores, intervals);
}

static void *exit_inside(void *unused)
{
	BEGIN("abandoned");
	region("done", 5);
	return unused;
}

static void misuse(char **unused)
{
	char longest[EZPM_REGION_MAX_NAME + 2] = "";
	pthread_t thread;

	(void)unused;
	BEGIN("outer");
	BEGIN("inner");
	work(1);
	CHECK_EQUAL(ezpm_region_begin(NULL), EZPM_ERR_ARGUMENT);
	CHECK_EQUAL(ezpm_region_end(NULL), EZPM_ERR_ARGUMENT);
	CHECK_EQUAL(ezpm_region_begin(""), EZPM_ERR_ARGUMENT);
	memset(longest, 'x', EZPM_REGION_MAX_NAME + 1);
	CHECK_EQUAL(ezpm_region_begin(longest), EZPM_ERR_ARGUMENT);
	CHECK_EQUAL(ezpm_region_end("outer"), EZPM_ERR_NOT_COUNTING);
	CHECK_EQUAL(ezpm_region_end("Inner"), EZPM_ERR_NOT_COUNTING);
	work(1);
	END("inner");
	END("outer");
	CHECK_EQUAL(ezpm_region_end(""), EZPM_ERR_ARGUMENT);
	region(longest + 1, 3);
	CHECK_OK(pthread_create(&thread, NULL, exit_inside, NULL));
	CHECK_OK(pthread_join(thread, NULL));
	BEGIN("last");
}

/* Makes its mistake well after its first snapshot, and then does nothing more. */
static void late_misuse(char **unused)
{
	(void)unused;
	region("early", 0);
	CHECK_EQUAL(getchar(), '\n');
	CHECK_EQUAL(ezpm_region_end("late"), EZPM_ERR_NOT_COUNTING);
	pause();
}

/* Every other turn skips the inner end. */
static void skipped_end(char **unused)
{
	(void)unused;
	BEGIN("all");
	for (int turn = 0; turn < 100; turn++) {
		BEGIN("step");
		region("done", 10);
		BEGIN("inner");
		work(1);
		if (turn % 2 == 0)
			END("inner");
		CHECK_EQUAL(ezpm_region_end("step"), turn % 2 ? EZPM_ERR_NOT_COUNTING : 0);
	}
	region("after", 7);
	work(3);
	END("all");
}

static void too_deep(char **unused)
{
	(void)unused;
	for (int level = 1; level <= 70; level++) {
		CHECK_EQUAL(ezpm_region_begin("r"), level <= 64 ? 0 : EZPM_ERR_RESOURCES);
		work(1);
	}
	for (int level = 70; level >= 1; level--) {
		work(1);
		CHECK_EQUAL(ezpm_region_end("r"), level <= 64 ? 0 : EZPM_ERR_NOT_COUNTING);
	}
}

static void too_many(char **unused)
{
	char name[16];

	(void)unused;
	BEGIN("loop");
	for (int i = 1; i < 140000; i++) {
		sprintf(name, "%d", i);
		CHECK_EQUAL(ezpm_region_begin(name), i < 131072 ? 0 : EZPM_ERR_RESOURCES);
		CHECK_EQUAL(ezpm_region_end(name), i < 131072 ? 0 : EZPM_ERR_NOT_COUNTING);
	}
	region("1", 0);
	END("loop");
}

static void many_paths(char **unused)
{
	char name[16];

	(void)unused;
	for (int i = 0; i < 5000; i++) {
		sprintf(name, "%d", i);
		ezpm_region_begin(name);
		ezpm_region_end(name);
	}
}

/* The program takes every breakpoint for a while, and prints how many there are. */
static void beside(char **unused)
{
	int ids[EZPM_MAX_EVENTS], most = 1;
	char name[64];

	(void)unused;
	CHECK_OK(ezpm_initialize());
	for (int i = 0; i < EZPM_MAX_EVENTS; i++)
		ids[i] = ezpm_lookup(breakpoint_name(name, WATCHED + i));
	CHECK_OK(ezpm_set_events(ids, 1));
	CHECK_OK(ezpm_begin());
	work(1);
	BEGIN("crossing");
	work(10);
	CHECK_OK(ezpm_end(counts));
	CHECK_OK(ezpm_set_events(ids + 1, 1));
	work(100);
	CHECK_OK(ezpm_finalize());
	work(1000);
	END("crossing");
	printf("%lu\n", counts[0]);

	CHECK_OK(ezpm_initialize());
	BEGIN("robbed");
	while (ezpm_set_events(ids, most + 1) == 0)
		most++;
	CHECK_OK(ezpm_set_events(ids, most));
	END("robbed");
	CHECK_OK(ezpm_finalize());
	region("after", 4);
	printf("%d\n", most);
}

static void forks(char **unused)
{
	int status;

	(void)unused;
	region("both", 1);
	BEGIN("parent");
	if (fork() == 0) {
		region("both", 20);
		END("parent");
		exit(0);
	}
	CHECK(wait(&status) > 0 && status == 0);
	END("parent");
	/* This child runs no fork handlers. */
	if (syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0) == 0) {
		region("both", 300);
		_exit(0);
	}
	CHECK(wait(&status) > 0 && status == 0);
}

static void workers(char **unused)
{
	(void)unused;
	for (int killed = 0; killed <= 1; killed++) {
		if (fork() == 0) {
			BEGIN("work");
			if (killed)
				raise(SIGKILL);
			END("work");
			_exit(0);
		}
		CHECK(wait(NULL) > 0);
	}
}

static sem_t asked, done;

static void *work_when_asked(void *unused)
{
	for (;;) {
		CHECK_OK(sem_wait(&asked));
		work(100);
		CHECK_OK(sem_post(&done));
	}
	return unused;
}

static void ask(void)
{
	CHECK_OK(sem_post(&asked));
	CHECK_OK(sem_wait(&done));
}

static void *work_once(void *marked)
{
	if (marked)
		region("same", 5000);
	else
		work(1000);
	return NULL;
}

static void run_thread(void *marked)
{
	pthread_t thread;

	CHECK_OK(pthread_create(&thread, NULL, work_once, marked));
	CHECK_OK(pthread_join(thread, NULL));
}

/* One thread is there all along and outlives main; the others start and end inside a region. */
static void threads(char **unused)
{
	pthread_t thread;

	(void)unused;
	CHECK_OK(pthread_create(&thread, NULL, work_when_asked, NULL));
	ask();
	BEGIN("outer");
	work(1);
	ask();
	BEGIN("inner");
	work(10);
	ask();
	run_thread(NULL);
	END("inner");
	END("outer");
	BEGIN("same");
	run_thread("");
	END("same");
}

static void hidden_work(char **unused)
{
	(void)unused;
	BEGIN("all");
	run_thread(NULL);
	CHECK_OK(system("true"));
	END("all");
}

static void *mark_and_stay(void *unused)
{
	region("early", 0);
	CHECK_OK(sem_post(&done));
	pause();
	return unused;
}

/* Under a limit of 128 descriptors. */
static void many_threads(char **unused)
{
	pthread_t thread;

	(void)unused;
	for (int i = 0; i < 80; i++) {
		CHECK_OK(pthread_create(&thread, NULL, mark_and_stay, NULL));
		CHECK_OK(sem_wait(&done));
	}
	for (int i = 0; i < 80; i++)
		CHECK(dup(STDERR_FILENO) >= 0);
	_exit(0);
}

/* The same with the six calls. The second interval is never ended. */
static void serial_interval(char **unused)
{
	pthread_t thread;

	(void)unused;
	CHECK_OK(pthread_create(&thread, NULL, work_when_asked, NULL));
	ask();
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(ezpm_begin());
	work(1);
	ask();
	run_thread(NULL);
	CHECK_OK(ezpm_end(counts));
	CHECK_OK(ezpm_begin());
	ask();
	CHECK_OK(ezpm_finalize());
}

static int work_in_c11(void *unused)
{
	(void)unused;
	work(30);
	return 7;
}

static void unmarked(char **unused)
{
	thrd_t thread;
	int result;

	(void)unused;
	work(2);
	CHECK(execl("/nonexistent", "x", NULL) < 0);
	work(3);
	CHECK(thrd_create(&thread, work_in_c11, NULL) == thrd_success);
	CHECK(thrd_join(thread, &result) == thrd_success && result == 7);
	if (fork() == 0) {
		work(400);
		exit(0);
	}
	CHECK(wait(&result) > 0 && result == 0);
}

/* Prints by how many kB half a million regions enlarge the process. */
static void repeat(char **unused)
{
	struct rusage before, after;

	(void)unused;
	region("warm", 0);
	getrusage(RUSAGE_SELF, &before);
	for (int i = 0; i < 500000; i++) {
		region("warm", 0);
		CHECK(i % 10 || ezpm_region_end("wrong") < 0);
	}
	getrusage(RUSAGE_SELF, &after);
	printf("%ld\n", after.ru_maxrss - before.ru_maxrss);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"tree", tree},
		{"tags", tags},
		{"misuse", misuse},
		{"late-misuse", late_misuse},
		{"skipped-end", skipped_end},
		{"too-deep", too_deep},
		{"too-many", too_many},
		{"many-paths", many_paths},
		{"beside", beside},
		{"forks", forks},
		{"workers", workers},
		{"threads", threads},
		{"hidden-work", hidden_work},
		{"many-threads", many_threads},
		{"unmarked", unmarked},
		{"repeat", repeat},
		{"serial-interval", serial_interval},
		{0},
	};

	(void)argc;
	CHECK(mmap((void *)WATCHED, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
		   0) == WATCHED);
	CHECK_OK(sem_init(&asked, 0, 0) || sem_init(&done, 0, 0));
	return run_scenario(scenarios, argv);
}
