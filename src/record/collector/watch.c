#include "record/collector/watch.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/proc.h"

/* Older headers lack these. The number is the same on all architectures. */
#define SYSCALL_PIDFD_OPEN 434
struct pid_information {
	uint64_t mask, cgroup;
	uint32_t ids[11];
	int32_t wait_status;
};
#define GET_PID_INFORMATION _IOWR(0xFF, 11, struct pid_information)
#define HAS_WAIT_STATUS (1U << 3)

struct rec_watch rec_watch(pid_t pid)
{
	if (pid <= 0)
		return (struct rec_watch){.pidfd = -1};
	return (struct rec_watch){pid, (int)syscall(SYSCALL_PIDFD_OPEN, pid, 0)};
}

bool rec_is_gone(const struct rec_watch *watch)
{
	struct rec_status status;

	if (watch->pidfd >= 0)
		return poll(&(struct pollfd){.fd = watch->pidfd, .events = POLLIN}, 1, 0) == 1;
	if (rec_read_status(watch->pid, &status))
		return status.zombie;
	return kill(watch->pid, 0) != 0 && errno == ESRCH;
}

/* /proc tells until the parent has waited, and from Linux 6.15 on the pidfd tells after that. */
int rec_wait_status(const struct rec_watch *watch)
{
	struct pid_information information = {.mask = HAS_WAIT_STATUS};
	struct rec_status status;

	if (watch->pid && rec_read_status(watch->pid, &status) && status.zombie)
		return status.wait_status;
	if (ioctl(watch->pidfd, GET_PID_INFORMATION, &information) == 0 &&
	    information.mask & HAS_WAIT_STATUS)
		return information.wait_status;
	return -1;
}
