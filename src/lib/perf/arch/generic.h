/* See arch.h. On other CPUs, read() serves. */
#include <errno.h>
#include <unistd.h>

#define EZ_ARCH_READS_COUNTERS false

static inline bool ez_arch_can_read(uint32_t number)
{
	(void)number;
	return false;
}

static inline bool ez_arch_every_core_has(uint32_t number)
{
	(void)number;
	return false;
}

static inline void ez_arch_fence(void)
{
}

static inline uint64_t ez_arch_read(uint64_t number)
{
	(void)number;
	__builtin_trap();
}

static inline bool ez_arch_read_if(uint64_t *slot, const uint32_t *lock, uint32_t saved_lock,
				   uint32_t number, uint64_t *value)
{
	(void)slot, (void)lock, (void)saved_lock, (void)number, (void)value;
	return false;
}

static inline char *ez_arch_thread_pointer(void)
{
	return NULL;
}

#ifdef __powerpc64__
#define EZ_ARCH_FLUSHES_LINES true
#define EZ_FLUSH_INSTRUCTIONS "dcbf 0, %0\n sync"
#else
#define EZ_ARCH_FLUSHES_LINES false
#define EZ_FLUSH_INSTRUCTIONS ""
#endif

static inline void ez_arch_flush(const volatile void *address)
{
	__asm__ volatile(EZ_FLUSH_INSTRUCTIONS : : "r"(address) : "memory");
}

static inline long ez_arch_system_call(long number, long first, long second, long third)
{
	long result = syscall(number, first, second, third);

	return result < 0 ? -errno : result;
}
