#include "record/collector/server.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/arena.h"
#include "record/settings.h"

#define ARENA_SIZE (UINT64_C(1) << 44) /* sparse, and never used twice */
#define PASSWORD_SECONDS 2
#define RETRY_US 10000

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
	/* This becomes stderr. A chroot may have no /dev/null, and no write can harm this. */
	return open("/", O_PATH) < 0 || chdir("/") != 0 ? errno : 0;
}

/* Another descriptor of the same file, with a flock of its own; or -1. */
static int reopen(int descriptor)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", descriptor);
	return open(path, O_RDWR | O_CLOEXEC);
}

static int set_up_arena(struct rec_server *server)
{
	const rlim_t limit = raise_limit(RLIMIT_FSIZE);
	const uint64_t size = limit < ARENA_SIZE ? limit : ARENA_SIZE;
	pthread_mutexattr_t attributes;
	struct stat status;

	if (size < 3 * (uint64_t)REC_CHUNK_UNIT)
		return EFBIG;
	/* The first descriptor carries the flock of the process that started us. */
	server->arena = reopen(STDIN_FILENO);
	if (server->arena < 0 || dup2(STDERR_FILENO, STDIN_FILENO) < 0 ||
	    ftruncate(server->arena, (off_t)size) != 0 ||
	    fcntl(server->arena, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) != 0 ||
	    fstat(server->arena, &status) != 0)
		return errno;
	rec_arena =
		mmap(NULL, REC_CHUNK_UNIT, PROT_READ | PROT_WRITE, MAP_SHARED, server->arena, 0);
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

/* Anyone may connect, but only the launch's processes have the password in their environment. */
static bool knows_password(int connection)
{
	const struct timeval patience = {.tv_sec = PASSWORD_SECONDS};
	char password[64] = "";

	setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof(patience));
	return recv(connection, password, sizeof(password) - 1, 0) > 0 &&
	       strcmp(password, rec_settings.text[REC_PASSWORD]) == 0;
}

static void send_descriptor(int connection, int descriptor)
{
	_Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
	struct cmsghdr *header = (struct cmsghdr *)control;

	*header = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)),
				   .cmsg_level = SOL_SOCKET,
				   .cmsg_type = SCM_RIGHTS};
	memcpy(CMSG_DATA(header), &descriptor, sizeof(descriptor));
	sendmsg(connection,
		&(struct msghdr){.msg_iov = &(struct iovec){"", 1},
				 .msg_iovlen = 1,
				 .msg_control = control,
				 .msg_controllen = sizeof(control)},
		MSG_NOSIGNAL);
}

static void *hand_out_arena(void *argument)
{
	const struct rec_server *server = argument;

	for (;;) {
		int connection = accept4(server->listener, NULL, NULL, SOCK_CLOEXEC);
		if (connection < 0) {
			usleep(RETRY_US);
			continue;
		}
		int descriptor = knows_password(connection) ? reopen(server->arena) : -1;
		/* The lock fails once the collector has decided to end. */
		if (descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) == 0)
			send_descriptor(connection, descriptor);
		if (descriptor >= 0)
			close(descriptor);
		close(connection);
	}
	return NULL;
}

/* It does without, if another collector of the launch has the address. */
static void start_listening(struct rec_server *server)
{
	struct sockaddr_un address;
	const socklen_t size = rec_collector_address(&address);
	pthread_t thread;

	server->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (server->listener >= 0 &&
	    (bind(server->listener, (struct sockaddr *)&address, size) != 0 ||
	     listen(server->listener, SOMAXCONN) != 0 ||
	     pthread_create(&thread, NULL, hand_out_arena, server) != 0))
		close(server->listener);
}

/* A futex is all that a process can always reach, but poll cannot wait for one. */
static void *relay_wakeups(void *argument)
{
	const struct rec_server *server = argument;

	for (uint32_t seen = 0;;) {
		rec_futex_wait(&rec_arena->wakeups, seen, NULL);
		seen = rec_arena->wakeups;
		eventfd_write(server->wakeups, 1);
	}
	return NULL;
}

int rec_start_server(struct rec_server *server)
{
	pthread_t thread;
	int error = detach();

	if (error || (error = set_up_arena(server)))
		return error;
	if ((server->wakeups = eventfd(0, EFD_NONBLOCK)) < 0)
		return errno;
	if ((error = pthread_create(&thread, NULL, relay_wakeups, server)))
		return error;
	start_listening(server);
	return 0;
}
