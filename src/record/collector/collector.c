#include "record/collector/collector.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/lists.h"
#include "common/messages.h"
#include "record/arena.h"
#include "record/collector/process.h"
#include "record/collector/server.h"

#define ARENA_SIZE (UINT64_C(1) << 44) /* sparse, and never used twice */
#define LONGEST_PAUSE_MS 1000

static struct {
	int arena, bell;
	size_t count;
	struct rec_process **processes;
} collector;

static rlim_t raise_limit(unsigned resource)
{
	struct rlimit limit;

	getrlimit(resource, &limit);
	limit.rlim_cur = limit.rlim_max;
	setrlimit(resource, &limit);
	return limit.rlim_cur;
}

/* It holds none of the job's folders or pipes, and does not share the core of a pinned rank. */
static int detach(void)
{
	cpu_set_t all;

	prctl(PR_SET_NAME, "ezpm-collector");
	memset(&all, 0xff, sizeof(all));
	sched_setaffinity(0, sizeof(all), &all);
	raise_limit(RLIMIT_NOFILE);
	/* It takes the place of stderr. A chroot may have no /dev/null, and no write can harm this.
	 */
	return open("/", O_PATH) < 0 || chdir("/") != 0 ? errno : 0;
}

static int set_up_arena(void)
{
	const rlim_t limit = raise_limit(RLIMIT_FSIZE);
	const uint64_t size = limit < ARENA_SIZE ? limit : ARENA_SIZE;
	pthread_mutexattr_t attributes;
	struct stat status;

	if (size < 3 * (uint64_t)REC_CHUNK_UNIT)
		return EFBIG;
	/* The first descriptor carries the flock of the process that started us. */
	collector.arena = rec_reopen(STDIN_FILENO);
	if (collector.arena < 0 || dup2(STDERR_FILENO, STDIN_FILENO) < 0 ||
	    ftruncate(collector.arena, (off_t)size) != 0 ||
	    fcntl(collector.arena, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0 ||
	    fstat(collector.arena, &status) != 0)
		return errno;
	rec_arena =
		mmap(NULL, REC_CHUNK_UNIT, PROT_READ | PROT_WRITE, MAP_SHARED, collector.arena, 0);
	if (rec_arena == MAP_FAILED)
		return errno;
	rec_arena->size = size;
	rec_arena->inode = status.st_ino;
	rec_arena->used = REC_CHUNK_UNIT;
	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
	pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
	pthread_mutex_init(&rec_arena->collector, &attributes);
	return pthread_mutex_lock(&rec_arena->collector);
}

/* A futex is all that a process can always reach, but poll cannot wait for one. */
static void *listen_to_bell(void *unused)
{
	for (uint32_t heard = 0;;) {
		rec_futex_wait(&rec_arena->bell, heard, NULL);
		heard = rec_arena->bell;
		eventfd_write(collector.bell, 1);
	}
	return unused;
}

static int set_up(void)
{
	pthread_t thread;
	int error = detach();

	if (error || (error = set_up_arena()))
		return error;
	if ((collector.bell = eventfd(0, EFD_NONBLOCK)) < 0)
		return errno;
	if ((error = pthread_create(&thread, NULL, listen_to_bell, NULL)))
		return error;
	rec_start_server(collector.arena);
	rec_prepare_publishing();
	return 0;
}

static void admit_arrivals(void)
{
	for (uint64_t offset = atomic_exchange(&rec_arena->arrivals, 0); offset;) {
		struct rec_process *process = rec_follow(collector.arena, offset);
		if (!process)
			return;
		*EZ_APPEND(collector.processes, collector.count) = process;
		offset = process->recording.head->earlier_arrival;
	}
}

/* Returns whether a process that is visible still runs. */
static bool serve_all(void)
{
	struct timespec now;
	size_t kept = 0;
	bool running = false;

	clock_gettime(CLOCK_MONOTONIC, &now);
	for (size_t i = 0; i < collector.count; i++) {
		struct rec_process *process = collector.processes[i];
		if (rec_is_gone(process)) {
			rec_let_go(process, collector.arena);
			continue;
		}
		rec_serve(process, collector.arena, (double)now.tv_sec + (double)now.tv_nsec / 1e9);
		running |= process->visible;
		collector.processes[kept++] = process;
	}
	collector.count = kept;
	return running;
}

/* Returns whether anything has happened. */
static bool await_news(int milliseconds)
{
	struct pollfd *watched = EZ_ZEROED(collector.count + 1, struct pollfd);
	eventfd_t rings;

	for (size_t i = 0; i <= collector.count; i++)
		watched[i] = (struct pollfd){
			.fd = i < collector.count ? collector.processes[i]->pidfd : collector.bell,
			.events = POLLIN};
	const bool news = poll(watched, collector.count + 1, milliseconds) > 0;
	eventfd_read(collector.bell, &rings);
	free(watched);
	return news;
}

/*
 * Whoever has the arena mapped holds a shared flock on it, so the exclusive one proves that nobody
 * can record any more. A process has no mapping in the middle of an exec; its pid tells of it then.
 */
static void run(void)
{
	for (int pause = 1;; pause = await_news(pause) ? 1 : pause) {
		admit_arrivals();
		const bool running = serve_all();
		if (!running && flock(collector.arena, LOCK_EX | LOCK_NB) == 0)
			break;
		/* The end of a job may come with no signal to us, but seldom long after one. */
		pause = 4 * pause < LONGEST_PAUSE_MS ? 4 * pause : LONGEST_PAUSE_MS;
	}
	admit_arrivals();
	for (size_t i = 0; i < collector.count; i++)
		rec_let_go(collector.processes[i], collector.arena);
	free(collector.processes);
}

int rec_collect(void)
{
	/* Only a fresh arena lacks this seal; a failure has all bits. */
	if (!rec_read_settings() || fcntl(STDIN_FILENO, F_GET_SEALS) & F_SEAL_SEAL)
		ez_usage_error("only ezpm record itself can start a collector");
	const int error = set_up();
	if (write(STDOUT_FILENO, &error, sizeof(error)) != sizeof(error) || error)
		return EZ_EXIT_NO;
	dup2(STDERR_FILENO, STDOUT_FILENO);
	run();
	return EZ_EXIT_YES;
}
