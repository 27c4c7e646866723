/* See arch.h. */
#define EZ_ARCH_READS_COUNTERS true

/* The kernel resets Intel's slots counter and top-down ratios as it reads them. */
static inline bool ez_arch_can_read(uint32_t number)
{
	const uint32_t ratios = 1U << 29, slots = 1U << 30 | 3;

	return !(number & ratios) && number != slots;
}

/* Intel's E-cores have at least six general counters and three fixed ones. */
static inline bool ez_arch_every_core_has(uint32_t number)
{
	const uint32_t fixed = 1U << 30;

	return (uint8_t)number < (number & fixed ? 3 : 6);
}

static inline void ez_arch_fence(void)
{
	__asm__ volatile("lfence" ::: "memory");
}

static inline uint64_t ez_arch_read(uint64_t number)
{
	uint64_t low, high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number) : "memory");
	return high << 32 | low;
}

static inline bool ez_arch_read_if(uint64_t *slot, const uint32_t *lock, uint32_t saved_lock,
				   uint32_t number, uint64_t *value)
{
	uint64_t low, high;
	uint32_t done = 0;

	/* The four bytes before the abort label must be glibc's signature, here an operand. */
	__asm__ volatile(EZ_SEQUENCE_DESCRIPTOR "lea 7b(%%rip), %%rax\n"
						"mov %%rax, %[slot]\n"
						"8: cmp %[saved_lock], %[lock]\n"
						"jne 6f\n"
						"rdpmc\n"
						"9: mov $0x53053053, %[done]\n"
						"6:"
			 : "=&a"(low), "=&d"(high), [done] "+r"(done), [slot] "=m"(*slot)
			 : "c"(number), [lock] "m"(*lock), [saved_lock] "r"(saved_lock)
			 : "cc", "memory");
	*value = high << 32 | low;
	return done;
}

static inline char *ez_arch_thread_pointer(void)
{
	char *pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

#define EZ_ARCH_FLUSHES_LINES true

static inline void ez_arch_flush(const volatile void *address)
{
	__asm__ volatile("clflush (%0)\n mfence" : : "r"(address) : "memory");
}

static inline long ez_arch_system_call(long number, long first, long second, long third)
{
	long result = number;

	__asm__ volatile("syscall"
			 : "+a"(result)
			 : "D"(first), "S"(second), "d"(third)
			 : "rcx", "r11", "memory");
	return result;
}
