/* See arch.h. On other CPUs, read() serves. */
#include <errno.h>
#include <unistd.h>

#define EZ_ARCH_READS_COUNTERS false

static inline bool ez_arch_can_read(uint32_t number)
{
	(void)number;
	return false;
}

static inline void ez_arch_fence(void)
{
}

static inline uint64_t ez_arch_read(uint32_t number)
{
	(void)number;
	__builtin_trap();
}

static inline long ez_arch_read_call(int fd, void *buffer, size_t size)
{
	long result = syscall(SYS_read, fd, buffer, size);

	return result < 0 ? -errno : result;
}
