/* See arch.h. */
#define EZ_ARCH_READS_COUNTERS true

/* Branch protection wants a landing pad at each entry of the table below. */
#ifdef __ARM_FEATURE_BTI_DEFAULT
#define EZ_ARM_ENTRY ".balign 16\n bti j\n"
#define EZ_ARM_ENTRY_SHIFT "4"
#else
#define EZ_ARM_ENTRY ""
#define EZ_ARM_ENTRY_SHIFT "3"
#endif

/* 0 to 30 are the general counters, and 31 counts cycles. */
static inline bool ez_arch_can_read(uint32_t number)
{
	return number <= 31;
}

/* Every read faults on a core type whose PMU runs none of our events. */
static inline bool ez_arch_every_core_has(uint32_t number)
{
	(void)number;
	return false;
}

static inline void ez_arch_fence(void)
{
	__asm__ volatile("isb" ::: "memory");
}

/* The counter's number is part of the instruction, so this jumps into a table of them. */
/* clang-format off */
#define EZ_ARM_READ \
	"adr %[value], 1f\n" \
	"add %[value], %[value], %w[number], uxtw #" EZ_ARM_ENTRY_SHIFT "\n" \
	"br %[value]\n" \
	".balign 1 << " EZ_ARM_ENTRY_SHIFT "\n" \
	"1:\n" \
	".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n" \
	EZ_ARM_ENTRY "mrs %[value], pmevcntr\\n\\()_el0\n" \
	"b 2f\n" \
	".endr\n" \
	EZ_ARM_ENTRY "mrs %[value], pmccntr_el0\n" \
	"2:\n"
/* clang-format on */

static inline uint64_t ez_arch_read(uint64_t number)
{
	uint64_t value;

	__asm__ volatile(EZ_ARM_READ : [value] "=&r"(value) : [number] "r"(number) : "memory");
	return value;
}

static inline bool ez_arch_read_if(uint64_t *slot, const uint32_t *lock, uint32_t saved_lock,
				   uint32_t number, uint64_t *value)
{
	uint32_t done = 0;

	/* The word before the abort label must be glibc's signature. */
	/* clang-format off */
	__asm__ volatile(
		EZ_SEQUENCE_DESCRIPTOR
		"adrp %[value], 7b\n"
		"add %[value], %[value], :lo12:7b\n"
		"str %[value], %[slot]\n"
		"8: ldr %w[value], %[lock]\n"
		"cmp %w[value], %w[saved_lock]\n"
		"b.ne 6f\n"
		EZ_ARM_READ
		"9: mov %w[done], #1\n"
		"b 6f\n"
		".inst 0xd428bc00\n"
		"6:"
		: [value] "=&r"(*value), [done] "+r"(done), [slot] "=Q"(*slot)
		: [number] "r"(number), [lock] "Q"(*lock), [saved_lock] "r"(saved_lock)
		: "cc", "memory");
	/* clang-format on */
	return done;
}

static inline char *ez_arch_thread_pointer(void)
{
	return __builtin_thread_pointer();
}

#define EZ_ARCH_FLUSHES_LINES true

static inline void ez_arch_flush(const volatile void *address)
{
	__asm__ volatile("dc civac, %0\n dsb ish" : : "r"(address) : "memory");
}

static inline long ez_arch_system_call(long number, long first, long second, long third)
{
	register long x0 __asm__("x0") = first;
	register long x1 __asm__("x1") = second;
	register long x2 __asm__("x2") = third;
	register long x8 __asm__("x8") = number;

	__asm__ volatile("svc 0" : "+r"(x0) : "r"(x1), "r"(x2), "r"(x8) : "memory");
	return x0;
}
