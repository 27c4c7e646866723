/* Fault injection over the real kernel: its own events, a breakpoint, the accounts, a plug-in. */
#include <fcntl.h>
#include <limits.h>

#include "lib/sys.h"
#include "sim/sweep.h"

#define PAGES 200
#define STORES 50
#define BYTES 77

static volatile long watched;
static int sink;

static void work(const struct scenario *scenario, unsigned round, unsigned long *least,
		 unsigned long *most)
{
	static const char bytes[BYTES];
	unsigned long started = cpu_nanoseconds();
	char *pages = fresh_pages(PAGES);

	touch_pages(pages, PAGES);
	release_pages(pages, PAGES);
	for (unsigned i = 0; i < STORES + round; i++)
		watched = i;
	CHECK_EQUAL(write(sink, bytes, BYTES), BYTES);
	unsigned long spent = cpu_nanoseconds() - started;

	for (unsigned i = 0; scenario->names[i]; i++) {
		const char *name = scenario->names[i];

		if (strstr(name, "faults")) {
			/* This process is a fresh fork, whose own pages fault too. */
			least[i] = PAGES;
			most[i] = PAGES * 3 / 2;
		} else if (strcmp(name, "task-clock") == 0) {
			least[i] = spent;
			most[i] = SWEEP_CPU_TIME;
		} else {
			least[i] = most[i] = strstr(name, "mem:") ? STORES + round : BYTES;
		}
	}
}

static int held(void)
{
	return open_descriptors() + perf_mappings();
}

/* With no event open anywhere, the kernel takes some 20 ms over the next one. */
static void keep_perf_awake(void)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr), .type = PERF_TYPE_SOFTWARE, .exclude_kernel = 1};

	if (ez_sys_perf_open(&attr, 0, -1) < 0)
		skip("this system forbids perf events");
}

#define SCENARIO(...) sweep(&(struct scenario){{__VA_ARGS__}, NULL, NULL, work, held, NULL})

int main(void)
{
	const char *build = getenv("builddir");
	char name[64], plugins[PATH_MAX];

	snprintf(plugins, sizeof(plugins), "%s/src/plugins", build ? build : ".");
	CHECK_OK(setenv("EZPM_SOURCE_PATH", plugins, 1));
	sink = open("/dev/null", O_WRONLY);
	CHECK(sink >= 0);
	keep_perf_awake();

	SCENARIO(breakpoint_name(name, &watched), "perf::page-faults");
	SCENARIO("io::bytes-written", "task-clock", "page-faults");
	return 0;
}
