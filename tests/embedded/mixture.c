/*
 * Threads count with every source, and at random fork, load a module, close descriptors, get
 * signals, and start threads that exit or are cancelled in an interval. Usage: mixture [SEED]
 */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "embedded/sources.h"

#define THREADS 4
#define STEPS 150
#define WATCHDOG_SECONDS 240

/* A sanitizer's allocator may be locked at a fork, so there the other threads stand still. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define FORKS_ALONE true
#else
#define FORKS_ALONE false
#endif

/* No program may close a descriptor that another thread is just using, so that waits its turn. */
static pthread_rwlock_t in_a_step = PTHREAD_RWLOCK_INITIALIZER;
static unsigned closings;
static struct decoy decoy;
static int lowest;
static pthread_t threads[THREADS];
static pthread_barrier_t all_there;
static atomic_int good_intervals, lost_intervals;

static _Thread_local struct {
	unsigned seed;
	unsigned closings; /* as of when the set was last known to be sound */
	bool counting;
} self;

/* Only a closing excuses a failure. */
static bool succeeded(int result)
{
	if (result == 0)
		return true;
	CHECK_FAILS(result, EZPM_ERR_SYSTEM, "closed or replaced a descriptor");
	CHECK(self.closings != closings);
	self.closings = closings;
	lost_intervals++;
	return false;
}

static void start_afresh(void)
{
	ezpm_finalize();
	CHECK_OK(ezpm_initialize());
	CHECK_OK(choose_every_source());
	self.closings = closings;
	self.counting = false;
}

static void begin_or_end(void)
{
	unsigned long count[EZPM_MAX_EVENTS];

	if (!self.counting) {
		self.counting = succeeded(ezpm_begin());
		take_faults();
		return;
	}
	self.counting = false;
	if (succeeded(ezpm_end(count))) {
		CHECK(count[0] >= PAGES && count[0] < 1000000 && count[3] > 0);
		good_intervals++;
	}
}

void module_loads(void);
void module_loads(void)
{
	CHECK(ezpm_lookup("io::bytes-written") > 0);
	CHECK_EQUAL(ezpm_lookup("net::no-such-event"), EZPM_ERR_UNKNOWN_EVENT);
}

static void load_and_unload(void)
{
	CHECK_OK(dlclose(load_module()));
}

static void fork_and_count(void)
{
	int status;
	pid_t child = fork();

	if (child == 0) {
		alarm(WATCHDOG_SECONDS);
		check_interval();
		check_decoy(&decoy);
		_exit(0);
	}
	while (waitpid(child, &status, 0) < 0)
		CHECK_EQUAL(errno, EINTR);
	CHECK_OK(status);
}

static void replace_descriptors(void)
{
	check_decoy(&decoy);
	if (rand_r(&self.seed) % 2)
		place_decoy(&decoy, lowest);
	else
		for (int fd = lowest; fd <= HIGHEST_DESCRIPTOR; fd++)
			close(fd);
	closings++;
}

static void send_signals(void)
{
	for (int i = 0; i < THREADS; i++)
		CHECK_OK(pthread_kill(threads[i], SIGUSR1));
}

/* AddressSanitizer does not clean up a frame that a cancellation unwinds, and then trips on it. */
__attribute__((no_sanitize_address)) static void *leave_in_an_interval(void *cancelled)
{
	if (cancelled)
		pthread_cancel(pthread_self());
	start_afresh();
	CHECK_OK(ezpm_begin());
	pthread_testcancel();
	return NULL;
}

static void start_a_thread(void)
{
	void *cancelled = rand_r(&self.seed) % 2 ? PTHREAD_CANCELED : NULL, *result;
	pthread_t thread;

	CHECK_OK(pthread_create(&thread, NULL, leave_in_an_interval, cancelled));
	CHECK_OK(pthread_join(thread, &result));
	CHECK(result == cancelled);
}

static void take_step(void (*step)(void))
{
	if (step == replace_descriptors || (step == fork_and_count && FORKS_ALONE))
		pthread_rwlock_wrlock(&in_a_step);
	else
		pthread_rwlock_rdlock(&in_a_step);
	step();
	pthread_rwlock_unlock(&in_a_step);
}

static void *take_steps(void *seed)
{
	static void (*const steps[])(void) = {
		begin_or_end, begin_or_end,   begin_or_end,  begin_or_end, begin_or_end,
		begin_or_end, begin_or_end,   begin_or_end,  start_afresh, load_and_unload,
		send_signals, fork_and_count, start_a_thread};

	self.seed = (unsigned)(uintptr_t)seed;
	start_afresh();
	pthread_barrier_wait(&all_there);
	for (int i = 0; i < STEPS; i++)
		take_step(rand_r(&self.seed) % 40
				  ? steps[(size_t)rand_r(&self.seed) % LENGTH(steps)]
				  : replace_descriptors);
	pthread_barrier_wait(&all_there);
	return NULL;
}

static void interrupt(int signal)
{
	(void)signal;
}

int main(int argc, char **argv)
{
	uintptr_t seed = argc > 1 ? strtoul(argv[1], NULL, 10) : 1;

	alarm(WATCHDOG_SECONDS);
	setenv("EZPM_QUIET", "1", 1);
	CHECK_OK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = interrupt}, NULL));
	use_built_plugins();
	require_perf();
	make_decoy(&decoy);
	lowest = decoy.ends[1] + 1;
	for (int fd = lowest; fd <= HIGHEST_DESCRIPTOR; fd++)
		close(fd);
	int descriptors = open_descriptors();

	pthread_barrier_init(&all_there, NULL, THREADS + 1);
	for (uintptr_t i = 0; i < THREADS; i++)
		CHECK_OK(pthread_create(&threads[i], NULL, take_steps,
					(void *)(seed * THREADS + i)));
	pthread_barrier_wait(&all_there);
	pthread_barrier_wait(&all_there);
	for (int i = 0; i < THREADS; i++)
		CHECK_OK(pthread_join(threads[i], NULL));

	check_decoy(&decoy);
	CHECK_EQUAL(open_descriptors(), descriptors);
	CHECK_EQUAL(perf_mappings(), 0);
	printf("%d good intervals, %d lost\n", good_intervals, lost_intervals);
	CHECK(good_intervals > 0 && lost_intervals > 0);
	return 0;
}
