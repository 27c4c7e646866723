/* Events of each source that holds a descriptor, and work that they count. */
#ifndef EMBEDDED_SOURCES_H
#define EMBEDDED_SOURCES_H

#include <fcntl.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include "plugins/support.h"

#define PAGES 20
#define HIGHEST_DESCRIPTOR 1023

/* Hardware counters come last, where there are any: they have mapped pages. */
static inline int choose_every_source(void)
{
	if (ezpm_lookup("instructions") > 0)
		return SET_EVENTS("perf::page-faults", "io::bytes-read", "net::lo.bytes-sent",
				  "task-clock", "instructions");
	return SET_EVENTS("perf::page-faults", "io::bytes-read", "net::lo.bytes-sent",
			  "task-clock");
}

static inline void take_faults(void)
{
	char *pages = fresh_pages(PAGES);

	touch_pages(pages, PAGES);
	release_pages(pages, PAGES);
}

/* The first event counts page faults. A fork's child and a sanitizer add some of their own. */
static inline void check_end(void)
{
	unsigned long count[EZPM_MAX_EVENTS];

	CHECK_OK(ezpm_end(count));
	CHECK_BETWEEN(count[0], PAGES, 100 * PAGES);
}

static inline void check_interval(void)
{
	CHECK_OK(ezpm_begin());
	take_faults();
	check_end();
}

static inline void *load_module(void)
{
	char file[PATH_MAX];

	snprintf(file, sizeof(file), "%s/tests/embedded/module.so", build_folder());
	void *module = dlopen(file, RTLD_NOW);
	if (!module)
		FAIL("%s", dlerror());
	return module;
}

/* A pipe with one byte in it, under numbers that were the library's. */
struct decoy {
	int ends[2];
	bool holds[HIGHEST_DESCRIPTOR + 1];
};

static inline void make_decoy(struct decoy *decoy)
{
	CHECK_OK(pipe(decoy->ends));
	CHECK_EQUAL(write(decoy->ends[1], "x", 1), 1);
}

/* Takes every open number from this one up, and returns how many. */
static inline int place_decoy(struct decoy *decoy, int lowest)
{
	int count = 0;

	for (int fd = lowest; fd <= HIGHEST_DESCRIPTOR; fd++)
		if (fcntl(fd, F_GETFD) >= 0) {
			CHECK_EQUAL(dup2(decoy->ends[0], fd), fd);
			decoy->holds[fd] = true;
			count++;
		}
	return count;
}

/* Nothing has read it or closed it. This then closes those numbers. */
static inline void check_decoy(struct decoy *decoy)
{
	for (int fd = 0; fd <= HIGHEST_DESCRIPTOR; fd++) {
		int bytes = 0;

		if (!decoy->holds[fd])
			continue;
		CHECK_OK(ioctl(fd, FIONREAD, &bytes));
		CHECK_EQUAL(bytes, 1);
		CHECK_OK(close(fd));
		decoy->holds[fd] = false;
	}
}

#endif
