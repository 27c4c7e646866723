/* Watched calls of a plug-in. */
#include "cli/test_source/test_source.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define UNWRITTEN UINT64_C(0xdeadbeefa5c3e187)

struct ez_source_subject ez_tested;
static pthread_mutex_t verdict_lock = PTHREAD_MUTEX_INITIALIZER;
/* The library would let a second thread wait, and give up before the timeout. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

void ez_conclude(bool passed, const char *format, ...)
{
	va_list arguments;

	pthread_mutex_lock(&verdict_lock);
	va_start(arguments, format);
	vsnprintf(ez_tested.verdict->detail, sizeof(ez_tested.verdict->detail), format, arguments);
	va_end(arguments);
	ez_tested.verdict->passed = passed;
	ez_tested.verdict->reached = true;
	fflush(stdout);
	_exit(0);
}

void ez_announce(const char *function, const struct ez_batch *batch)
{
	pthread_mutex_lock(&verdict_lock);
	snprintf(ez_tested.verdict->doing, sizeof(ez_tested.verdict->doing), "%s%s%s%s", function,
		 batch ? " of " : "", batch ? batch->events[0]->name : "",
		 batch && batch->count > 1 ? " and others" : "");
	pthread_mutex_unlock(&verdict_lock);
	alarm(ez_tested.timeout);
}

static uint64_t now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static int read_totals(struct ez_handle *handle, struct ez_failure *failure)
{
	unsigned count = handle->batch.count;

	for (unsigned index = 0; index <= count; index++)
		handle->totals[index] = UNWRITTEN;
	ez_announce("read", &handle->batch);
	handle->read_ns = now_ns();
	int code = ez_plugin_read(ez_tested.plugin, handle->state, handle->totals, failure);
	if (handle->totals[count] != UNWRITTEN)
		ez_conclude(false, "read stored more values than the %u that open was asked for",
			    count);
	for (unsigned index = 0; index < count && !code; index++) {
		const struct ezpm_source_event *event = handle->batch.events[index];
		if (handle->totals[index] == UNWRITTEN)
			ez_conclude(false, "read stored no value for %s", event->name);
		if (event->wraps_after && handle->totals[index] > event->wraps_after)
			ez_conclude(false, "%s read %" PRIu64 ", more than its wraps_after",
				    event->name, handle->totals[index]);
	}
	return code;
}

void ez_handle_close(struct ez_handle *handle)
{
	pthread_mutex_lock(&turn);
	ez_announce("close", &handle->batch);
	ez_plugin_close(ez_tested.plugin, handle->state);
	pthread_mutex_unlock(&turn);
}

int ez_handle_try(struct ez_handle *handle, struct ez_batch batch, struct ez_failure *failure)
{
	*handle = (struct ez_handle){.batch = batch};
	pthread_mutex_lock(&turn);
	ez_announce("open", &batch);
	int code = ez_plugin_open(ez_tested.plugin, batch.events, batch.count, &handle->state,
				  failure);
	pthread_mutex_unlock(&turn);
	if (!code && (code = read_totals(handle, failure)))
		ez_handle_close(handle);
	return code;
}

void ez_handle_open(struct ez_handle *handle, struct ez_batch batch)
{
	struct ez_failure failure;

	if (ez_handle_try(handle, batch, &failure))
		ez_conclude(false, "%s", ez_sentence(&failure).text);
}

/* A step back looks like a wrap, but one of over half the range in under half the safe time. */
static bool went_back(const struct ezpm_source_event *event, uint64_t before, uint64_t after,
		      uint64_t elapsed_ns)
{
	return after < before && (!event->wraps_after || (before - after < event->wraps_after / 2 &&
							  elapsed_ns < event->safe_ns / 2));
}

void ez_handle_read(struct ez_handle *handle, unsigned reads, const char *when)
{
	struct ez_failure failure;

	while (reads--) {
		struct ez_handle before = *handle;

		usleep(20); /* lets time pass, and other threads run */
		if (read_totals(handle, &failure))
			ez_conclude(false, "%s%s", when, ez_sentence(&failure).text);
		for (unsigned index = 0; index < handle->batch.count; index++)
			if (went_back(handle->batch.events[index], before.totals[index],
				      handle->totals[index], now_ns() - before.read_ns))
				ez_conclude(false, "%s%s went back from %" PRIu64 " to %" PRIu64,
					    when, handle->batch.events[index]->name,
					    before.totals[index], handle->totals[index]);
	}
}
