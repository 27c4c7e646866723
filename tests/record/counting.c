/* Programs with known counts, for totals.sh, extras.sh and pcp.sh to record. */
#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>

#include "record/subject.h"

#if !__GLIBC_PREREQ(2, 33)
#define mallinfo2 mallinfo
#endif

REGION(first)
REGION(second)

/* Prints all that the library lets a program see. */
static void faults(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK(ezpm_lookup("page-fults") < 0);
	CHECK_OK(SET_EVENTS("page-faults"));
	for (size_t pages = 10; pages <= 30; pages += 10) {
		counts[1] = 12345;
		errno = EDOM;
		CHECK_OK(first(pages));
		CHECK_EQUAL(errno, EDOM);
		printf("%lu %lu\n", counts[0], counts[1]);
	}
	CHECK_OK(SET_EVENTS("major-faults", " FAULTS ", "page-faults"));
	CHECK_OK(first(5));
	CHECK_OK(second(100));
	printf("%lu %d %s\n", counts[1], ezpm_lookup("wall-clock"), ezpm_last_error());
	CHECK_OK(ezpm_finalize());
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(second(1));
	CHECK_OK(ezpm_begin()); /* never ended, so no interval */
	CHECK_OK(ezpm_finalize());
	exit(42);
}

static void *worker(void *pages)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("page-faults", "steps::node"));
	CHECK_OK(first((size_t)pages));
	return NULL;
}

static void run_worker(size_t pages)
{
	pthread_t thread;

	CHECK_OK(pthread_create(&thread, NULL, worker, (void *)pages));
	CHECK_OK(pthread_join(thread, NULL));
}

/* Threads that exit without ezpm_finalize; the nth takes n % 4 faults. */
static void threads(char **arguments)
{
	run_worker(1);
	int descriptors = open_descriptors();
	for (size_t n = 2; n <= strtoul(arguments[0], NULL, 10); n++)
		run_worker(n % 4);
	CHECK_EQUAL(open_descriptors(), descriptors);
}

NOINLINE static void misuse(void)
{
	CHECK_OK(SET_EVENTS("steps::seven"));
	CHECK_OK(ezpm_begin());
	CHECK_EQUAL(ezpm_begin(), EZPM_ERR_COUNTING);
	CHECK_EQUAL(ezpm_end(NULL), EZPM_ERR_ARGUMENT);
	CHECK_OK(ezpm_end(counts));
	CHECK_EQUAL(ezpm_end(counts), EZPM_ERR_NOT_COUNTING);
	CHECK_OK(ezpm_begin());
	CHECK_EQUAL(SET_EVENTS("steps::seven"), EZPM_ERR_COUNTING);
}

static void failures(char **unused)
{
	(void)unused;
	CHECK(second(0) < 0);
	CHECK_OK(ezpm_initialize());
	CHECK(SET_EVENTS("page-fults") < 0);
	CHECK(second(0) < 0);
	CHECK(second(0) < 0);
	CHECK_OK(SET_EVENTS("steps::frail"));
	CHECK_OK(first(0));
	setenv("STEPS_FAIL", "1", 1);
	CHECK(first(0) < 0);
	CHECK(first(0) < 0);
	unsetenv("STEPS_FAIL");
	CHECK_OK(first(0));
	misuse();
}

/* The recorder hears of a failed begin only at a later call. */
static void lookup_after_failure(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("steps::frail"));
	setenv("STEPS_FAIL", "1", 1);
	CHECK(ezpm_begin() < 0);
	CHECK(ezpm_lookup("page-fults") < 0);
	CHECK_OK(ezpm_finalize());
}

static void frail_extra(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(first(1));
	setenv("STEPS_FAIL", "1", 1);
	CHECK_OK(first(2));
	CHECK(strcmp(ezpm_last_error(), "") == 0);
}

/* COUNT EVENT...: empty intervals, which must take no more memory than one. */
static void repeat(char **arguments)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(set_named_events((const char *const *)arguments + 1));
	size_t used = 0;
	for (long left = strtol(arguments[0], NULL, 10); left > 0; left--) {
		CHECK_OK(ezpm_begin());
		CHECK_OK(ezpm_end(counts));
		used = used ? used : mallinfo2().uordblks;
	}
	CHECK_EQUAL(mallinfo2().uordblks, used);
}

NOINLINE static void helper(void)
{
	CHECK_OK(ezpm_begin());
}

NOINLINE static void wrapped(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("steps::seven"));
	helper();
	CHECK_OK(ezpm_end(counts));
	helper();
	CHECK_OK(ezpm_end(counts));
}

/* Runs each library's region. They tend to land on one address. */
static void libraries(char **paths)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("steps::seven"));
	for (char *home = getcwd(NULL, 0); *paths || (free(home), 0); paths++) {
		void *library = dlopen(*paths, RTLD_NOW);
		CHECK(library);
		CHECK_OK(chdir("/"));
		CHECK_OK(((int (*)(void))dlsym(library, "in_library"))());
		CHECK_OK(dlclose(library));
		CHECK_OK(chdir(home));
	}
}

/* Takes two breakpoints, then all that there are, then two again. */
static void breakpoints(char **unused)
{
	static volatile long watched[EZPM_MAX_EVENTS];
	int ids[EZPM_MAX_EVENTS], most = 2;
	char name[64];

	(void)unused;
	CHECK_OK(ezpm_initialize());
	for (int i = 0; i < EZPM_MAX_EVENTS; i++)
		ids[i] = ezpm_lookup(breakpoint_name(name, &watched[i]));
	CHECK_OK(ezpm_set_events(ids, 2));
	CHECK_OK(first(1));
	while (most < EZPM_MAX_EVENTS && ezpm_set_events(ids, most + 1) == 0)
		most++;
	CHECK_OK(ezpm_set_events(ids, most));
	CHECK_OK(second(2));
	CHECK_OK(ezpm_set_events(ids, 2));
	CHECK_OK(first(1));
	printf("%d\n", most);
}

static void few_descriptors(char **unused)
{
	(void)unused;
	CHECK_OK(ezpm_initialize());
	CHECK_OK(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, 32}));
	while (dup(STDOUT_FILENO) < 20)
		continue;
	CHECK_OK(SET_EVENTS("page-faults"));
	CHECK_OK(first(3));
	while (dup(STDOUT_FILENO) >= 0)
		continue;
	_exit(0); /* a leak checker would need one */
}

/* Obeys lines such as "set page-faults cs", "first 100", "thread 5", until there are no more. */
static void obey(char **unused)
{
	char line[512];

	(void)unused;
	CHECK_OK(ezpm_initialize());
	while (fgets(line, sizeof(line), stdin)) {
		const char *words[EZPM_MAX_EVENTS] = {strtok(line, " \n")};
		for (size_t i = 1; (words[i] = strtok(NULL, " \n")); i++)
			continue;
		CHECK(words[0] && words[1]);
		size_t pages = strtoul(words[1], NULL, 10);
		if (strcmp(words[0], "set") == 0)
			set_named_events(words + 1);
		else if (strcmp(words[0], "thread") == 0)
			run_worker(pages);
		else
			(strcmp(words[0], "first") == 0 ? first : second)(pages);
	}
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{"faults", faults},
		{"threads", threads},
		{"failures", failures},
		{"lookup-after-failure", lookup_after_failure},
		{"frail-extra", frail_extra},
		{"repeat", repeat},
		{"wrapped", wrapped},
		{"libraries", libraries},
		{"breakpoints", breakpoints},
		{"few-descriptors", few_descriptors},
		{"obey", obey},
		{0},
	};

	(void)argc;
	return run_scenario(scenarios, argv);
}
