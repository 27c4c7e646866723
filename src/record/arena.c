#include "record/arena.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "record/settings.h"
#include "record/spawn.h"

#define JOIN_SECONDS 10
#define ANSWER_SECONDS 300 /* a parallel file system can take minutes */
#define CHECKS_PER_SECOND 10

struct rec_arena *rec_arena;

socklen_t rec_collector_address(struct sockaddr_un *address)
{
	/* An abstract name leaves no file behind, however the job is killed. */
	*address = (struct sockaddr_un){.sun_family = AF_UNIX};
	int length = snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1,
			      "ezpm-record-%.32s", rec_settings.text[REC_LAUNCH]);
	return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
}

uint64_t rec_pid_namespace(void)
{
	struct stat status;

	return stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

void rec_futex_wait(_Atomic uint32_t *word, uint32_t value, const struct timespec *timeout)
{
	syscall(SYS_futex, word, FUTEX_WAIT, value, timeout, NULL, 0);
}

void rec_futex_wake(_Atomic uint32_t *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
}

/* Inside a user namespace, the launch's user has another number. */
static bool is_trusted(int connection)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
	       (peer.uid == rec_setting_number(REC_LAUNCH_UID) || peer.uid == geteuid());
}

static int receive_descriptor(int connection)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))];
	char byte;
	struct msghdr message = {.msg_iov = &(struct iovec){&byte, 1},
				 .msg_iovlen = 1,
				 .msg_control = control,
				 .msg_controllen = sizeof(control)};
	int descriptor = -1;

	if (TEMP_FAILURE_RETRY(recvmsg(connection, &message, MSG_CMSG_CLOEXEC)) == 1 &&
	    message.msg_controllen >= CMSG_LEN(sizeof(int)))
		memcpy(&descriptor, CMSG_DATA((struct cmsghdr *)control), sizeof(descriptor));
	return descriptor;
}

/* Returns the arena's descriptor, or -1. */
static int fetch(void)
{
	const struct timeval patience = {.tv_sec = JOIN_SECONDS};
	const char *password = rec_settings.text[REC_PASSWORD];
	struct sockaddr_un address;
	socklen_t size = rec_collector_address(&address);
	int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0), descriptor = -1;

	if (connection < 0)
		return -1;
	setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof(patience));
	setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	if (connect(connection, (struct sockaddr *)&address, size) == 0 && is_trusted(connection) &&
	    send(connection, password, strlen(password), MSG_NOSIGNAL) > 0)
		descriptor = receive_descriptor(connection);
	close(connection);
	return descriptor;
}

/* The mapping keeps the descriptor's flock, and so tells the collector that it is still needed. */
static void *map_and_close(int descriptor, size_t size, uint64_t offset)
{
	void *memory =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, (off_t)offset);

	close(descriptor);
	return memory == MAP_FAILED ? NULL : memory;
}

bool rec_arena_join(void)
{
	int descriptor = fetch();

	if (descriptor >= 0)
		rec_arena = map_and_close(descriptor, REC_CHUNK_UNIT, 0);
	return rec_arena;
}

int rec_arena_create(void)
{
	int descriptor = memfd_create("ezpm-record", MFD_CLOEXEC | MFD_ALLOW_SEALING);

	if (descriptor < 0)
		return errno;
	int error = flock(descriptor, LOCK_SH) != 0 ? errno : rec_spawn_collector(descriptor);
	if (error) {
		close(descriptor);
		return error;
	}
	rec_arena = map_and_close(descriptor, REC_CHUNK_UNIT, 0);
	return rec_arena ? 0 : ENOMEM;
}

/* Copies the mapping that we have, and turns the copy to another part of the same file. */
static void *map_without_descriptor(size_t size, uint64_t offset)
{
	void *memory = mremap(rec_arena, 0, size, MREMAP_MAYMOVE);

	if (memory == MAP_FAILED)
		return NULL;
	if (remap_file_pages(memory, size, 0, offset / (size_t)getpagesize(), MAP_NONBLOCK) == 0)
		return memory;
	munmap(memory, size);
	return NULL;
}

/* For Valgrind and sandboxes, which refuse the calls above. */
static void *map_with_descriptor(size_t size, uint64_t offset)
{
	struct stat status;
	int descriptor = fetch();

	if (descriptor < 0)
		return NULL;
	if (fstat(descriptor, &status) == 0 && status.st_ino == rec_arena->inode)
		return map_and_close(descriptor, size, offset);
	close(descriptor);
	return NULL;
}

struct rec_chunk *rec_arena_take(size_t size, uint64_t *offset)
{
	*offset = atomic_load(&rec_arena->used);
	do {
		if (*offset + size > rec_arena->size)
			return NULL;
	} while (!atomic_compare_exchange_weak(&rec_arena->used, offset, *offset + size));

	struct rec_chunk *chunk = map_without_descriptor(size, *offset);
	if (!chunk && !(chunk = map_with_descriptor(size, *offset)))
		return NULL;
	madvise(chunk, size, MADV_DONTFORK);
	chunk->size = size;
	atomic_store(&chunk->used, sizeof(*chunk));
	return chunk;
}

void rec_arena_wake_collector(void)
{
	atomic_fetch_add(&rec_arena->wakeups, 1);
	rec_futex_wake(&rec_arena->wakeups);
}

void rec_identify(struct rec_identity *identity)
{
	rec_job_identify(&identity->job, rec_settings.text[REC_LAUNCH]);
	gethostname(identity->host, sizeof(identity->host) - 1);
	identity->pid = getpid();
	identity->pid_namespace = rec_pid_namespace();
}

static void stamp(struct rec_identity *identity)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	identity->started_s = now.tv_sec;
	identity->started_us = now.tv_nsec / 1000;
	if (getrandom(&identity->id, sizeof(identity->id), GRND_NONBLOCK) < 0)
		identity->id = (uint64_t)getpid() << 32 | (uint64_t)now.tv_nsec;
	identity->forked = identity->pid != getpid();
	if (identity->forked)
		identity->pid_namespace = rec_pid_namespace();
	identity->pid = getpid();
	identity->parent = getppid();
}

struct rec_head *rec_arena_start_log(const struct rec_identity *program)
{
	uint64_t offset;
	struct rec_head *head = (struct rec_head *)rec_arena_take(REC_CHUNK_UNIT, &offset);

	if (!head)
		return NULL;
	atomic_store(&head->chunk.used, sizeof(*head));
	head->identity = *program;
	stamp(&head->identity);

	uint64_t latest = atomic_load(&rec_arena->newest_log);
	do
		head->earlier_log = latest;
	while (!atomic_compare_exchange_weak(&rec_arena->newest_log, &latest, offset));
	return head;
}

static bool collector_lives(void)
{
	int result = pthread_mutex_trylock(&rec_arena->collector);

	if (result == EOWNERDEAD)
		pthread_mutex_consistent(&rec_arena->collector);
	if (result == EOWNERDEAD || result == 0)
		pthread_mutex_unlock(&rec_arena->collector);
	return result == EBUSY;
}

static time_t seconds_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec;
}

bool rec_arena_ask(struct rec_head *head)
{
	const struct timespec pause = {.tv_nsec = 1000000000 / CHECKS_PER_SECOND};
	const uint32_t question = atomic_fetch_add(&head->asked, 1) + 1;
	const time_t deadline = seconds_now() + ANSWER_SECONDS;

	rec_arena_wake_collector();
	for (uint32_t answer; (answer = atomic_load(&head->answered)) < question;) {
		if (!collector_lives() || seconds_now() > deadline)
			return false;
		rec_futex_wait(&head->answered, answer, &pause);
	}
	return true;
}
