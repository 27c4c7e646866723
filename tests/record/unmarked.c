/* Work of a known size, without our libraries. The arguments are steps of two words each. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static long cpu_microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void burn(long milliseconds)
{
	for (long end = cpu_microseconds() + 1000 * milliseconds; cpu_microseconds() < end;)
		for (volatile int i = 0; i < 100000; i++)
			continue;
}

static void fault(long pages)
{
	const size_t size = (size_t)(pages * getpagesize());
	char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(block, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += (size_t)getpagesize())
		((volatile char *)block)[at] = 1;
}

/* As a container does. */
static void deny_perf(void)
{
	struct sock_filter steps[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};

	if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
	    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, steps}) != 0)
		exit(1);
}

/* Before main, as a library's would be. */
__attribute__((constructor)) static void start_up(void)
{
	const char *pages = getenv("EARLY_FAULTS");

	if (pages)
		fault(strtol(pages, NULL, 10));
}

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2) {
		const long number = strtol(argv[i + 1], NULL, 10);
		if (strcmp(argv[i], "burn") == 0)
			burn(number);
		if (strcmp(argv[i], "fault") == 0)
			fault(number);
		if (strcmp(argv[i], "killed-child") == 0 && fork() == 0) {
			fault(number);
			raise(SIGKILL);
		}
		wait(NULL);
		if (strcmp(argv[i], "without-perf") == 0)
			deny_perf();
		if (strcmp(argv[i], "exec") == 0 || strcmp(argv[i], "without-perf") == 0)
			return execvp(argv[i + 1], argv + i + 1);
	}
	return 0;
}
