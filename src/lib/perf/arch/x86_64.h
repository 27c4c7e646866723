/* See arch.h. */
#define EZ_ARCH_READS_COUNTERS true

/* The kernel resets Intel's slots counter and top-down ratios as it reads them. */
static inline bool ez_arch_can_read(uint32_t number)
{
	const uint32_t ratios = 1U << 29, slots = 1U << 30 | 3;

	return !(number & ratios) && number != slots;
}

static inline void ez_arch_fence(void)
{
	__asm__ volatile("lfence" ::: "memory");
}

static inline uint64_t ez_arch_read(uint32_t number)
{
	uint64_t low, high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number) : "memory");
	return high << 32 | low;
}

static inline long ez_arch_read_call(int fd, void *buffer, size_t size)
{
	long result = SYS_read;

	__asm__ volatile("syscall"
			 : "+a"(result)
			 : "D"((long)fd), "S"(buffer), "d"(size)
			 : "rcx", "r11", "memory");
	return result;
}
