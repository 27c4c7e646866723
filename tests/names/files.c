/* When the library reads event files, which of them wins, and what that costs. */
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <pthread.h>
#include <sys/stat.h>

#include "lib/sys.h"
#include "lib/tool.h"
#include "support/check.h"

#define SECTION "[intel family=6 model=0x55]\n"

static const struct ez_machine skylake = {.pmu_count = 1,
					  .pmus = {{.name = "none",
						    .type = PERF_TYPE_RAW,
						    .cpu = {EZ_VENDOR_INTEL, 6, 0x55, false, 0}}}};

static char root[] = "/tmp/ezpm-files-XXXXXX";
static int looks, reads, read_error;

int __wrap_ez_sys_open(const char *path);
int __real_ez_sys_open(const char *path);
int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context);
int __real_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context);
int __wrap_ez_sys_stat(const char *path, struct stat *status);
int __real_ez_sys_stat(const char *path, struct stat *status);

/* The folder "data" stands in for the install's. */
static const char *redirected(const char *path)
{
	static char moved[PATH_MAX];

	if (strncmp(path, EZ_EVENT_DIR, strlen(EZ_EVENT_DIR)) == 0) {
		snprintf(moved, sizeof(moved), "%s/data%s", root, path + strlen(EZ_EVENT_DIR));
		path = moved;
	}
	looks += strncmp(path, root, strlen(root)) == 0;
	return path;
}

int __wrap_ez_sys_open(const char *path)
{
	reads++;
	return read_error ? -read_error : __real_ez_sys_open(redirected(path));
}

int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context)
{
	return __real_ez_sys_list(redirected(path), visit, context);
}

int __wrap_ez_sys_stat(const char *path, struct stat *status)
{
	return __real_ez_sys_stat(redirected(path), status);
}

static void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

/* The first term's config, or the error. */
static long code_of(const char *name)
{
	struct ez_failure failure;
	struct ez_event *event;
	long code = ez_resolve(name, &skylake, &event, &failure);

	if (code == 0)
		code = (long)event->terms[0].native.config;
	free(event);
	return code;
}

static void set_folder(const char *variable, const char *folder)
{
	char value[PATH_MAX];

	snprintf(value, sizeof(value), "%s/%s", root, folder);
	CHECK_OK(setenv(variable, value, 1));
}

static void the_first_file_wins(void)
{
	const char *const files[] = {"first/a.events", "first/b.EVENTS", "second/a.events",
				     "config/ezpm/a.events", "data/a.events"};
	char text[100];

	for (size_t i = 0; i < LENGTH(files); i++) {
		snprintf(text, sizeof(text), SECTION "mine = event=%zu\nmine = event=99\n", i + 1);
		write_file(files[i], text);
	}
	for (size_t i = 0; i < LENGTH(files); i++) {
		CHECK_EQUAL(code_of("mine"), i + 1);
		CHECK_OK(unlink(files[i]));
	}

	write_file("first/.hidden.events", SECTION "mine = event=1\n");
	write_file("first/a.events~", SECTION "mine = event=1\n");
	write_file("home/.config/ezpm/a.events", SECTION "mine = event=7\n");
	CHECK_EQUAL(code_of("mine"), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_OK(unsetenv("XDG_CONFIG_HOME"));
	CHECK_EQUAL(code_of("mine"), 7);
}

static void a_built_in_name_touches_no_file(void)
{
	const char *const names[] = {"CPU_CYCLES", "FP_OPS_RETIRED",  "PAPI_L2_DCM",
				     "cycles:k",   "r01c0",	      "LLC-load-misses",
				     "mem:0x1000", "inst_retired.any"};

	write_file("first/a.events", SECTION "FP_OPS_RETIRED = event=1\n");
	looks = 0;
	for (size_t i = 0; i < LENGTH(names); i++)
		CHECK(code_of(names[i]) >= 0 && code_of(names[i]) != 1);
	CHECK_EQUAL(looks, 0);
}

static void files_are_read_again_only_after_a_change(void)
{
	write_file("first/a.events", SECTION "one = event=1\ntwo = event=2\n");
	CHECK_EQUAL(code_of("one"), 1);
	reads = 0;
	CHECK_EQUAL(code_of("two"), 2);
	CHECK_EQUAL(code_of("three"), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_EQUAL(reads, 0);

	/* A shortage must not pass for a missing name, nor be remembered. */
	write_file("first/a.events", SECTION "three = event=3\n");
	read_error = EMFILE;
	CHECK_EQUAL(code_of("three"), EZPM_ERR_RESOURCES);
	read_error = 0;
	CHECK_EQUAL(code_of("three"), 3);
}

static void a_changed_path_is_noticed(void)
{
	const char *const paths[] = {"second:first", "first:second:first", "second",
				     "first:second"};

	write_file("second/a.events", SECTION "three = event=4\n");
	for (size_t i = 0; i < LENGTH(paths); i++) {
		CHECK_OK(setenv("EZPM_EVENT_PATH", paths[i], 1));
		CHECK_EQUAL(code_of("three"), paths[i][0] == 'f' ? 3 : 4);
	}
	CHECK_OK(unlink("second/a.events"));
}

static void *look_up_on_a_small_stack(void *unused)
{
	CHECK_EQUAL(code_of("three"), 3);
	CHECK_EQUAL(code_of("thre:e_and_more"), EZPM_ERR_UNKNOWN_EVENT);
	return unused;
}

static void a_small_stack_is_enough(void)
{
	pthread_attr_t attributes;
	pthread_t thread;
	const size_t least = (size_t)PTHREAD_STACK_MIN, small = 32 << 10;

	CHECK_OK(pthread_attr_init(&attributes));
	CHECK_OK(pthread_attr_setstacksize(&attributes, least > small ? least : small));
	CHECK_OK(pthread_create(&thread, &attributes, look_up_on_a_small_stack, NULL));
	CHECK_OK(pthread_join(thread, NULL));
	CHECK_OK(pthread_attr_destroy(&attributes));
}

static double cpu_milliseconds(void)
{
	struct timespec now;

	CHECK_OK(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now));
	return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The times are printed for the docs, and not judged. */
static void many_definitions(void)
{
	const int count = 5000;
	FILE *file = fopen("first/a.events", "w");
	char name[64];

	CHECK(file && fputs(SECTION, file) >= 0);
	for (int i = 0; i < count; i++)
		fprintf(file,
			"offcore_response.kind_%d.any = config=%#x,config1=0x10001,counters=0xf ; "
			"%0200d\n",
			i, i << 16 | 1, 0);
	CHECK_OK(fclose(file));

	reads = 0;
	double start = cpu_milliseconds(), first = 0;
	for (int i = count - 1; i >= 0; i--) {
		snprintf(name, sizeof(name), "OFFCORE_RESPONSE.KIND_%d.ANY", i);
		CHECK_EQUAL(code_of(name), i << 16 | 1);
		if (i == count - 1)
			first = cpu_milliseconds() - start;
	}
	printf("among %d definitions, the first lookup takes %.2f ms, and a later one %.3f ms\n",
	       count, first, (cpu_milliseconds() - start - first) / (count - 1));
	CHECK_EQUAL(reads, 2); /* that file, and the one in the home folder */

	/* The hint is hardest to find when every name is almost near. */
	start = cpu_milliseconds();
	CHECK_EQUAL(code_of("offcore_respnse.kind_4999.any"), EZPM_ERR_UNKNOWN_EVENT);
	printf("an unknown name takes %.2f ms\n", cpu_milliseconds() - start);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status;
	(void)kind;
	(void)place;
	return remove(path);
}

int main(void)
{
	const char *const folders[] = {"first",
				       "second",
				       "config",
				       "config/ezpm",
				       "home",
				       "home/.config",
				       "home/.config/ezpm",
				       "data"};

	CHECK(mkdtemp(root));
	CHECK_OK(chdir(root));
	for (size_t i = 0; i < LENGTH(folders); i++)
		CHECK_OK(mkdir(folders[i], 0700));
	CHECK_OK(setenv("EZPM_EVENT_PATH", "missing:first:: second ", 1));
	set_folder("XDG_CONFIG_HOME", "config");
	set_folder("HOME", "home");

	the_first_file_wins();
	a_built_in_name_touches_no_file();
	files_are_read_again_only_after_a_change();
	a_changed_path_is_noticed();
	a_small_stack_is_enough();
	many_definitions();
	CHECK_OK(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
	return 0;
}
