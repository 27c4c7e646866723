/* What the library makes of a plug-in's readings and failures. */
#include <errno.h>
#include <pthread.h>

#include "plugins/support.h"

static struct puppet *puppet;
static unsigned long counts[EZPM_MAX_EVENTS];

static int interval(int event, uint64_t first, uint64_t last)
{
	puppet->totals[event] = first;
	CHECK_OK(ezpm_begin());
	puppet->totals[event] = last;
	return ezpm_end(counts);
}

static void check_count(int event, uint64_t first, uint64_t last, unsigned long expected)
{
	CHECK_OK(interval(event, first, last));
	CHECK_EQUAL(counts[0], expected);
}

static void names(void)
{
	int id = ezpm_lookup("puppet::plain");

	CHECK(id > 0);
	CHECK_EQUAL(ezpm_lookup(" PUPPET::PLAIN\n"), id);
	CHECK_FAILS(ezpm_lookup("puppet::plaim"), EZPM_ERR_UNKNOWN_EVENT, "puppet::Plain");
	CHECK_FAILS(ezpm_lookup("puppet::plain:u"), EZPM_ERR_UNSUPPORTED, "user mode");
	CHECK_FAILS(ezpm_lookup("puppet::plain:k"), EZPM_ERR_UNSUPPORTED, "kernel mode");
	CHECK_EQUAL(ezpm_lookup("puppet::"), EZPM_ERR_UNKNOWN_EVENT);
	CHECK_EQUAL(ezpm_lookup("puppet::late"), EZPM_ERR_UNKNOWN_EVENT);
	puppet->has_late = true;
	CHECK(ezpm_lookup("puppet::late") > 0);
	CHECK_EQUAL(ezpm_lookup("puppet::plain"), id);
}

static void repeats_keep_their_order(void)
{
	CHECK_OK(SET_EVENTS("puppet::byte", "puppet::plain", "wall-clock", "puppet::byte"));
	CHECK_EQUAL(puppet->last_open_count, 2);
	errno = ENOTTY;
	CHECK_OK(ezpm_begin());
	puppet->totals[BYTE] += 3;
	puppet->totals[PLAIN] += 500;
	CHECK_OK(ezpm_end(counts));
	CHECK_EQUAL(errno, ENOTTY);
	CHECK_EQUAL(counts[0], 3);
	CHECK_EQUAL(counts[1], 500);
	CHECK_EQUAL(counts[3], 3);
}

static void wrap_around(void)
{
	CHECK_OK(SET_EVENTS("puppet::byte"));
	check_count(BYTE, 250, 4, 10);
	check_count(BYTE, 255, 0, 1);
	check_count(BYTE, 0, 255, 255);
	check_count(BYTE, 9, 9, 0);
	CHECK_FAILS(interval(BYTE, 9, 256), EZPM_ERR_SYSTEM, "wraps_after");
	check_count(BYTE, 9, 8, 255);

	CHECK_OK(SET_EVENTS("puppet::wide"));
	check_count(WIDE, UINT64_MAX - 1, 3, 5);

	CHECK_OK(SET_EVENTS("puppet::plain"));
	CHECK_FAILS(interval(PLAIN, 9, 8), EZPM_ERR_INCOMPLETE, "went back");
	CHECK(counts[0] == EZPM_NO_COUNT);
	check_count(PLAIN, 8, 1UL << 40, (1UL << 40) - 8);
}

static void safe_interval(void)
{
	CHECK_OK(SET_EVENTS("puppet::brief", "puppet::plain"));
	CHECK_OK(ezpm_begin());
	usleep(PUPPET_SAFE_NS / 1000 + 1000);
	CHECK_FAILS(ezpm_end(counts), EZPM_ERR_INCOMPLETE, "puppet::brief may wrap around");
	CHECK(counts[0] == EZPM_NO_COUNT && counts[1] == EZPM_NO_COUNT);

	/* On a loaded machine even an empty interval can be too long. */
	for (int tries = 0; interval(BRIEF, 254, 1) != 0; tries++)
		CHECK(tries < 1000);
	CHECK_EQUAL(counts[0], 3);
}

static void failing_reads(void)
{
	CHECK_OK(SET_EVENTS("puppet::plain", "task-clock"));
	CHECK_OK(ezpm_begin());
	puppet->read_error = EZPM_ERR_PERMISSION;
	CHECK_FAILS(ezpm_end(counts), EZPM_ERR_PERMISSION,
		    "puppet.so: the puppet's string number 7");
	CHECK(counts[0] == EZPM_NO_COUNT && counts[1] == EZPM_NO_COUNT);

	puppet->read_error = EZPM_ERR_NOT_INITIALIZED; /* not a plug-in's to give */
	CHECK_FAILS(ezpm_begin(), EZPM_ERR_SYSTEM, "broke");
	puppet->read_error = 0;
	puppet->read_returns = 1;
	CHECK_FAILS(ezpm_begin(), EZPM_ERR_SYSTEM, "read returned 1");
	puppet->read_returns = 0;
	check_count(PLAIN, 1, 43, 42);
}

static void failing_opens(void)
{
	int ids[] = {ezpm_lookup("puppet::wide")};

	puppet->open_error = EZPM_ERR_RESOURCES;
	CHECK_FAILS(ezpm_set_events(ids, 1), EZPM_ERR_RESOURCES, "will not open");
	puppet->open_error = 0;
	puppet->read_error = EZPM_ERR_SYSTEM;
	CHECK_FAILS(ezpm_set_events(ids, 1), EZPM_ERR_SYSTEM, "broke");
	CHECK_EQUAL(puppet->open_states, 0);
	puppet->read_error = 0;
	CHECK_OK(ezpm_set_events(ids, 1));
}

static void fault_in_pages(void)
{
	char *pages = fresh_pages(100);

	touch_pages(pages, 100);
	release_pages(pages, 100);
}

static void reads_stay_outside(void)
{
	CHECK_OK(SET_EVENTS("page-faults", "puppet::plain", "perf::page-faults"));
	puppet->during_read = fault_in_pages;
	CHECK_OK(interval(PLAIN, 0, 1));
	puppet->during_read = NULL;
	CHECK_BETWEEN(counts[0], 0, 20); /* a sanitizer takes a few */
	CHECK_BETWEEN(counts[2], 0, 20);
}

static void *count_while_cancelled(void *finished)
{
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS("puppet::plain"));
	pthread_cancel(pthread_self());
	check_count(PLAIN, 0, 2, 2);
	*(bool *)finished = true;
	return NULL;
}

static void cancellation_and_thread_exit(void)
{
	pthread_t thread;
	bool finished = false;

	CHECK_OK(ezpm_finalize());
	puppet->during_read = pthread_testcancel;
	CHECK_OK(pthread_create(&thread, NULL, count_while_cancelled, &finished));
	CHECK_OK(pthread_join(thread, NULL));
	CHECK(finished);
	CHECK_EQUAL(puppet->open_states, 0);
}

int main(void)
{
	use_built_plugins();
	puppet = take_puppet();
	names();
	repeats_keep_their_order();
	wrap_around();
	safe_interval();
	failing_reads();
	failing_opens();
	reads_stay_outside();
	cancellation_and_thread_exit();
	return 0;
}
