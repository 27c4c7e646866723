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

static inline void ez_arch_fence(void)
{
	__asm__ volatile("isb" ::: "memory");
}

/* The counter's number is part of the instruction, so this jumps into a table of them. */
static inline uint64_t ez_arch_read(uint32_t number)
{
	uint64_t value;

	/* clang-format off */
	__asm__ volatile(
		"adr %0, 1f\n"
		"add %0, %0, %w1, uxtw #" EZ_ARM_ENTRY_SHIFT "\n"
		"br %0\n"
		".balign 1 << " EZ_ARM_ENTRY_SHIFT "\n"
		"1:\n"
		".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
		EZ_ARM_ENTRY "mrs %0, pmevcntr\\n\\()_el0\n"
		"b 2f\n"
		".endr\n"
		EZ_ARM_ENTRY "mrs %0, pmccntr_el0\n"
		"2:"
		: "=&r"(value) : "r"(number) : "memory");
	/* clang-format on */
	return value;
}

static inline long ez_arch_read_call(int fd, void *buffer, size_t size)
{
	register long result __asm__("x0") = fd;
	register void *second __asm__("x1") = buffer;
	register size_t third __asm__("x2") = size;
	register long number __asm__("x8") = SYS_read;

	__asm__ volatile("svc 0" : "+r"(result) : "r"(second), "r"(third), "r"(number) : "memory");
	return result;
}
