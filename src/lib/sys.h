/*
 * Every system call and allocation of the library. Tests replace these at link time.
 * Failures come back as a negated errno, and only those that open or close are cancellation points.
 */
#ifndef EZ_SYS_H
#define EZ_SYS_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/types.h>
#include <time.h>

/* Zeroed, or null. Released with free. */
void *ez_sys_allocate(size_t size);

/*
 * For a thread (0: the calling one) on any CPU, closed on exec. It gets a high number, which
 * a program that has closed all descriptors is unlikely to use again.
 */
int ez_sys_perf_open(struct perf_event_attr *attr, pid_t thread, int group_fd);
int ez_sys_perf_enable(int fd);
int ez_sys_perf_id(int fd, uint64_t *id);
int ez_sys_perf_map(int fd, const volatile struct perf_event_mmap_page **page);
void ez_sys_perf_unmap(const volatile struct perf_event_mmap_page *page);
void ez_sys_close(int fd);

/* Gives EBADF, and reads nothing, if the number no longer stands for one of our counters. */
long ez_sys_perf_read(int fd, void *buffer, size_t size);

/* A file's text from its start, cut to size, terminated, without trailing blanks. */
long ez_sys_read_text(int fd, char *text, size_t size);
long ez_sys_read_file(const char *path, char *text, size_t size);

/* For large files. The descriptor is closed on exec. */
int ez_sys_open(const char *path);
long ez_sys_read(int fd, char *bytes, size_t size);
int ez_sys_stat(const char *path, struct stat *status);

/* Visits each entry but the hidden ones, until a visit returns other than 0; returns that. */
int ez_sys_list(const char *path, int (*visit)(const char *entry, void *context), void *context);

/* What the calls above have added to the kernel's count of bytes that this thread has read. */
uint64_t ez_sys_bytes_read(void);
void ez_sys_forget_bytes_read(void);

int ez_sys_clock(clockid_t clock, uint64_t *nanoseconds);
int ez_sys_thread_usage(struct rusage *usage);
pid_t ez_sys_thread_id(void);
bool ez_sys_thread_exists(pid_t thread);

/* Where this thread tells the kernel of a restartable sequence; null if the C library has none. */
uint64_t *ez_sys_sequence_slot(void);

/* For the options that only ask. */
int ez_sys_prctl(int option);
uint64_t ez_sys_descriptor_limit(void);

/* x86's CPUID instruction, for subleaf 0. All zero where there is no such leaf or instruction. */
struct ez_cpuid {
	uint32_t eax, ebx, ecx, edx;
};
struct ez_cpuid ez_sys_cpuid(unsigned leaf);

/* If nobody reads it any more, the program gets no SIGPIPE. */
void ez_sys_write_stderr(const char *text, size_t size);

#endif
