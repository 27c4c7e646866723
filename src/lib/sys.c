#include "lib/sys.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "lib/perf/arch/arch.h"

/*
 * Marks our counters' descriptors. It is the signal for O_ASYNC, which is never set, and no program
 * chooses this one, since the C library keeps it for itself.
 */
#define DESCRIPTOR_MARK 32

static _Thread_local uint64_t bytes_read __attribute__((tls_model("initial-exec")));

static long checked(long result)
{
	return result < 0 ? -errno : result;
}

static long accounted(long length)
{
	if (length > 0)
		bytes_read += (uint64_t)length;
	return length;
}

void *ez_sys_allocate(size_t size)
{
	return calloc(1, size);
}

static int moved_high(int fd)
{
	/* Each process has a table as long as its highest number, so this goes no further. */
	const uint64_t usual_limit = 1024;
	uint64_t limit = ez_sys_descriptor_limit();
	int high = fcntl(fd, F_DUPFD_CLOEXEC, (int)(limit < usual_limit ? limit : usual_limit) / 2);

	if (high < 0)
		return fd;
	ez_sys_close(fd);
	return high;
}

int ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd)
{
	int fd = (int)checked(
		syscall(SYS_perf_event_open, attr, thread, -1, group_fd, PERF_FLAG_FD_CLOEXEC));

	if (fd < 0)
		return fd;
	fcntl(fd, F_SETSIG, DESCRIPTOR_MARK);
	return moved_high(fd);
}

int ez_sys_perf_enable(int fd)
{
	return (int)checked(ioctl(fd, PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP));
}

int ez_sys_perf_id(int fd, uint64_t *id)
{
	return (int)checked(ioctl(fd, PERF_EVENT_IOC_ID, id));
}

int ez_sys_perf_map(int fd, const volatile struct perf_event_mmap_page **page)
{
	void *address = mmap(NULL, (size_t)getpagesize(), PROT_READ, MAP_SHARED, fd, 0);

	if (address == MAP_FAILED)
		return -errno;
	*page = address;
	return 0;
}

void ez_sys_perf_unmap(const volatile struct perf_event_mmap_page *page)
{
	munmap((void *)page, (size_t)getpagesize());
}

long ez_sys_perf_read(int fd, void *buffer, size_t size)
{
	if (ez_arch_system_call(SYS_fcntl, fd, F_GETSIG, 0) != DESCRIPTOR_MARK)
		return -EBADF;
	return accounted(ez_arch_system_call(SYS_read, fd, (long)buffer, (long)size));
}

void ez_sys_close(int fd)
{
	close(fd);
}

long ez_sys_read_text(int fd, char *text, size_t size)
{
	size_t length = 0;
	long more = 1;

	while (more > 0 && length < size - 1) {
		more = accounted(checked(
			syscall(SYS_pread64, fd, text + length, size - 1 - length, length)));
		if (more < 0)
			return more;
		length += (size_t)more;
	}
	while (length > 0 && (text[length - 1] == '\n' || text[length - 1] == ' '))
		length--;
	text[length] = '\0';
	return (long)length;
}

long ez_sys_read_file(const char *path, char *text, size_t size)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return -errno;
	long length = ez_sys_read_text(fd, text, size);
	ez_sys_close(fd);
	return length;
}

int ez_sys_open(const char *path)
{
	return (int)checked(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
}

long ez_sys_read(int fd, char *bytes, size_t size)
{
	return accounted(checked(syscall(SYS_read, fd, bytes, size)));
}

int ez_sys_stat(const char *path, struct stat *status)
{
	return (int)checked(stat(path, status));
}

int ez_sys_list(const char *path, int (*visit)(const char *entry, void *context), void *context)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;
	int result = 0;

	if (!folder)
		return -errno;
	while (result == 0 && (entry = readdir(folder)))
		if (entry->d_name[0] != '.')
			result = visit(entry->d_name, context);
	closedir(folder);
	return result;
}

uint64_t ez_sys_bytes_read(void)
{
	return bytes_read;
}

void ez_sys_forget_bytes_read(void)
{
	bytes_read = 0;
}

int ez_sys_clock(clockid_t clock, uint64_t *nanoseconds)
{
	struct timespec time;

	if (clock_gettime(clock, &time) < 0)
		return -errno;
	*nanoseconds = (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
	return 0;
}

int ez_sys_thread_usage(struct rusage *usage)
{
	return (int)ez_arch_system_call(SYS_getrusage, RUSAGE_THREAD, (long)usage, 0);
}

pid_t ez_sys_thread_id(void)
{
	return (pid_t)syscall(SYS_gettid);
}

bool ez_sys_thread_exists(pid_t thread)
{
	return syscall(SYS_tgkill, getpid(), thread, 0) == 0 || errno != ESRCH;
}

uint64_t *ez_sys_sequence_slot(void)
{
	/* glibc registers the area from 2.35 on. A thread has only one, so we register none. */
	extern const ptrdiff_t __rseq_offset __attribute__((weak));
	extern const unsigned __rseq_size __attribute__((weak));
	struct {
		int32_t cpu_id_start, cpu_id;
		uint64_t sequence;
	} * area; /* the start of the kernel's struct rseq */

	if (!EZ_ARCH_READS_COUNTERS || !&__rseq_size || __rseq_size == 0)
		return NULL;
	area = (void *)(ez_arch_thread_pointer() + __rseq_offset);
	return area->cpu_id >= 0 ? &area->sequence : NULL;
}

int ez_sys_prctl(int option)
{
	return (int)checked(prctl(option, 0UL, 0UL, 0UL, 0UL));
}

struct ez_cpuid ez_sys_cpuid(unsigned leaf)
{
	struct ez_cpuid answer = {0};

#ifdef __x86_64__
	__get_cpuid_count(leaf, 0, &answer.eax, &answer.ebx, &answer.ecx, &answer.edx);
#else
	(void)leaf;
#endif
	return answer;
}

uint64_t ez_sys_descriptor_limit(void)
{
	struct rlimit limit = {0};

	getrlimit(RLIMIT_NOFILE, &limit);
	return limit.rlim_cur;
}

void ez_sys_write_stderr(const char *text, size_t size)
{
	sigset_t broken_pipe, blocked;

	sigemptyset(&broken_pipe);
	sigaddset(&broken_pipe, SIGPIPE);
	pthread_sigmask(SIG_BLOCK, &broken_pipe, &blocked);
	/* glibc's sigtimedwait is a cancellation point. */
	if (syscall(SYS_write, STDERR_FILENO, text, size) < 0 && errno == EPIPE)
		syscall(SYS_rt_sigtimedwait, &broken_pipe, NULL, &(struct timespec){0},
			(size_t)NSIG / 8);
	pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}
