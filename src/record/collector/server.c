#include "record/collector/server.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "record/arena.h"
#include "record/settings.h"

#define PATIENCE_SECONDS 2
#define RETRY_US 10000

static int listener, served_arena;

int rec_reopen(int descriptor)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", descriptor);
	return open(path, O_RDWR | O_CLOEXEC);
}

/* Anyone may connect, but only the launch's processes have the password in their environment. */
static bool knows_password(int connection)
{
	const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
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

static void *serve(void *unused)
{
	for (;;) {
		int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
		if (connection < 0) {
			usleep(RETRY_US);
			continue;
		}
		int descriptor = knows_password(connection) ? rec_reopen(served_arena) : -1;
		/* The lock fails once the collector has decided to end. */
		if (descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) == 0)
			send_descriptor(connection, descriptor);
		if (descriptor >= 0)
			close(descriptor);
		close(connection);
	}
	return unused;
}

void rec_start_server(int arena)
{
	struct sockaddr_un address;
	const socklen_t size = rec_collector_address(&address);
	pthread_t thread;

	served_arena = arena;
	listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	if (listener >= 0 &&
	    (bind(listener, (struct sockaddr *)&address, size) != 0 ||
	     listen(listener, SOMAXCONN) != 0 || pthread_create(&thread, NULL, serve, NULL) != 0))
		close(listener);
}
