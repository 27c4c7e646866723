/* One thread reads another's counters lap after lap, as ezpm record --all-threads does. */
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "hardware/measure.h"
#include "lib/tool.h"

#define TURNS 50000000UL

static pthread_barrier_t barrier;
static pid_t worker;
static atomic_bool done;

static void *work(void *unused)
{
	worker = (pid_t)syscall(SYS_gettid);
	pthread_barrier_wait(&barrier);
	pthread_barrier_wait(&barrier);
	for (int cpu = 0; cpu < 2; cpu++) {
		move_to_cpu(cpu);
		ez_spin(TURNS / 2);
	}
	done = true;
	pthread_barrier_wait(&barrier);
	return unused;
}

int main(void)
{
	struct ez_failure failure;
	struct ez_event *event;
	struct ez_set *set;
	unsigned long count, total = 0, laps = 0;
	pthread_t thread;

	require_known_loop();
	CHECK_OK(ez_resolve("instructions", NULL, &event, &failure));
	CHECK_OK(pthread_barrier_init(&barrier, NULL, 2));
	CHECK_OK(pthread_create(&thread, NULL, work, NULL));
	pthread_barrier_wait(&barrier);
	CHECK_OK(ez_set_open((const struct ez_event *const *)&event, 1,
			     (struct ez_options){.thread = worker}, &set, &failure));
	CHECK_OK(ez_set_begin(set, &failure));
	pthread_barrier_wait(&barrier);
	for (bool last = false; !last; laps++) {
		last = done;
		if (ez_set_end_and_begin(set, &count, &failure) < 0)
			FAIL("%s", ez_sentence(&failure).text);
		total += count;
	}
	CHECK(laps > 2);
	CHECK_BETWEEN(total, TURNS * EZ_SPIN_INSTRUCTIONS,
		      TURNS * EZ_SPIN_INSTRUCTIONS + 20 * CALL_INSTRUCTIONS);
	ez_set_close(set);
	free(event);
	pthread_barrier_wait(&barrier);
	return pthread_join(thread, NULL);
}
