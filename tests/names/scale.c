/* A lookup among 10,000 names does no more work than one among 100. */
#include "lib/sys.h"
#include "lib/text.h"
#include "support/check.h"

struct work {
	long comparisons, bytes, opens;
};
static struct work done;

bool __wrap_ez_same_name(const char *first, const char *second);
bool __real_ez_same_name(const char *first, const char *second);
void *__wrap_ez_sys_allocate(size_t size);
void *__real_ez_sys_allocate(size_t size);
int __wrap_ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd);
int __real_ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd);

/* Comparisons with the fixed names would drown those within the table of ids. */
bool __wrap_ez_same_name(const char *first, const char *second)
{
	done.comparisons += strstr(first, "name=") && strstr(second, "name=");
	return __real_ez_same_name(first, second);
}

void *__wrap_ez_sys_allocate(size_t size)
{
	done.bytes += (long)size;
	return __real_ez_sys_allocate(size);
}

int __wrap_ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd)
{
	done.opens++;
	return __real_ez_sys_perf_open(attr, thread, group_fd);
}

static struct work look_up(int names)
{
	char name[64];

	done = (struct work){0};
	for (int i = 0; i < names; i++) {
		snprintf(name, sizeof(name), "software/config=2,name=%05d/", i);
		CHECK(ezpm_lookup(name) > 0);
	}
	return done;
}

int main(void)
{
	require_perf();
	int descriptors = open_descriptors();
	struct work first[2], again[2];
	const int known[] = {100, 10000}, added[] = {100, 9900};

	for (size_t i = 0; i < 2; i++) {
		first[i] = look_up(known[i]);
		again[i] = look_up(known[i]);
		printf("%d names: %.2f comparisons and %.0f bytes for a new one, %.2f comparisons "
		       "for a known one\n",
		       known[i], (double)first[i].comparisons / added[i],
		       (double)first[i].bytes / added[i], (double)again[i].comparisons / known[i]);

		/* A table that is at most half full bounds these, with its growth, at any size. */
		CHECK_BETWEEN(first[i].comparisons, 1, 4 * known[i]);
		CHECK_BETWEEN(again[i].comparisons, known[i], 2 * known[i]);
		CHECK_EQUAL(first[i].opens, added[i]);
		CHECK_EQUAL(again[i].opens + again[i].bytes, 0);
	}
	CHECK(first[1].bytes / added[1] <= first[0].bytes * 102 / 100 / added[0]);
	CHECK_EQUAL(open_descriptors(), descriptors);
	return 0;
}
