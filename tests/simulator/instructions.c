/* Each kind of instruction adds just what its definition says, with the models off and on. */
#include <setjmp.h>
#include <signal.h>
#include <stddef.h>

#include "support/check.h"

#define TURNS 1000

/* In the order of the events. Instructions are those beyond the first. */
struct counts {
	long more, loads, stores, loaded, stored, conditional, taken, unconditional, singles,
		doubles, vector;
};
#define EVENTS                                                                                     \
	"INSTRUCTIONS_RETIRED", "LOADS_RETIRED", "STORES_RETIRED", "BYTES_LOADED", "BYTES_STORED", \
		"PAPI_BR_CN", "PAPI_BR_TKN", "PAPI_BR_UCN", "FP_OPS_SINGLE", "FP_OPS_DOUBLE",      \
		"FP_OPS_VECTOR"

#define LOAD(bytes) .loads = 1, .loaded = (bytes)
#define STORE(bytes) .stores = 1, .stored = (bytes)
#define SINGLES(n) .singles = (n), .vector = (n)
#define DOUBLES(n) .doubles = (n), .vector = (n)

static _Alignas(64) char memory[4096];

/* clang-format off */
#ifdef __x86_64__
#define LOOP(code) __asm__ volatile("sub $128, %%rsp; 9: " code "; dec %1; jnz 9b; add $128, %%rsp" \
	: "+b"(address), "+r"(turns) : : "rax", "rcx", "rdx", "rsi", "rdi", "r11", "xmm0", "xmm1", "xmm2", "memory")
#define CASES(X) \
	X(addss, "addss %%xmm1, %%xmm0", .singles = 1) \
	X(mulsd, "mulsd (%0), %%xmm0", .doubles = 1, LOAD(8)) \
	X(divps, "divps %%xmm1, %%xmm0", SINGLES(4)) \
	X(vsqrtpd, "vsqrtpd %%ymm1, %%ymm0", DOUBLES(4)) \
	X(vmaxps, "vmaxps %%ymm9, %%ymm1, %%ymm0", SINGLES(8)) \
	X(rcpss, "rcpss %%xmm1, %%xmm0", .singles = 1) \
	X(vaddsubpd, "vaddsubpd %%ymm1, %%ymm2, %%ymm0", DOUBLES(4)) \
	X(haddps, "haddps %%xmm1, %%xmm0", SINGLES(4)) \
	X(dpps, "dpps $0xff, %%xmm1, %%xmm0", SINGLES(8)) \
	X(dppd, "dppd $0x33, %%xmm1, %%xmm0", DOUBLES(4)) \
	X(fma_scalar, "vfnmsub132sd %%xmm1, %%xmm2, %%xmm0", .doubles = 2) \
	X(fma_load, "vfmadd231ps (%0), %%ymm2, %%ymm0", SINGLES(16), LOAD(32)) \
	X(fmsubadd, "vfmsubadd213pd %%xmm1, %%xmm2, %%xmm0", DOUBLES(4)) \
	X(no_arithmetic, "cvtsd2ss %%xmm1, %%xmm0; andpd %%xmm1, %%xmm0; comisd %%xmm1, %%xmm0", .more = 2) \
	X(x87, "fldl (%0); fadd %%st(0); fstpt 16(%0)", .more = 2, LOAD(8), STORE(10)) \
	X(unused_results, "vmulsd %%xmm1, %%xmm2, %%xmm0; vmulsd %%xmm1, %%xmm2, %%xmm0", .more = 1, .doubles = 2) \
	X(unused_load, "mov (%0), %%eax; mov $1, %%eax", .more = 1, LOAD(4)) \
	X(needless_load, "andl $0, (%0)", LOAD(4), STORE(4)) \
	X(locked_add, "lock addq $1, (%0)", LOAD(8), STORE(8)) \
	X(cmpxchg16b, "lock cmpxchg16b (%0)", LOAD(16), STORE(16)) \
	X(push_pop, "push %%rax; pop %%rax", .more = 1, LOAD(8), STORE(8)) \
	X(aligned_load, "movapd (%0), %%xmm0; nop", .more = 1, LOAD(16)) \
	X(streaming_store, "vmovntpd %%ymm0, (%0)", STORE(32)) \
	X(masked, "vpcmpeqd %%xmm1, %%xmm1, %%xmm1; vmaskmovpd (%0), %%ymm1, %%ymm0; vmaskmovps %%ymm0, %%ymm1, (%0)", .more = 2, LOAD(16), STORE(16)) \
	X(gather, "vpcmpeqd %%ymm1, %%ymm1, %%ymm1; vpxor %%xmm2, %%xmm2, %%xmm2; vgatherqpd %%ymm1, (%0,%%ymm2), %%ymm0", .more = 2, LOAD(32)) \
	X(no_access, "prefetcht0 (%0); nopl (%0); lea (%0), %%rax", .more = 2) \
	X(rep_stos, "mov %0, %%rdi; mov $100, %%ecx; rep stosb", .more = 2, STORE(100)) \
	X(rep_movs, "mov %0, %%rdi; mov %0, %%rsi; mov $9, %%ecx; rep movsq", .more = 3, LOAD(72), STORE(72)) \
	X(rep_cmps, "mov %0, %%rdi; mov %0, %%rsi; mov $9, %%ecx; repe cmpsb", .more = 3, LOAD(18)) \
	X(rep_stops, "mov %0, %%rdi; mov (%0), %%al; mov $9, %%ecx; repne scasb", .more = 3, .loads = 2, .loaded = 2) \
	X(taken, "xor %%eax, %%eax; jz 1f; nop; 1:", .more = 1, .conditional = 1, .taken = 1) \
	X(not_taken, "xor %%eax, %%eax; jnz 1f; nop; 1:", .more = 2, .conditional = 1) \
	X(taken_to_next, "or $1, %%eax; jnz 1f; 1:", .more = 1, .conditional = 1, .taken = 1) \
	X(far_branch, "or $1, %%eax; jnz 1f; .skip 200; 1:", .more = 1, .conditional = 1, .taken = 1) \
	X(loop_on_itself, "mov $5, %%ecx; 1: loop 1b", .more = 5, .conditional = 5, .taken = 4) \
	X(call, "call 1f; jmp 2f; 1: rep ret; 2:", .more = 2, .unconditional = 3, LOAD(8), STORE(8)) \
	X(indirect, "lea 1f(%%rip), %%rax; notrack jmp *%%rax; 1:", .more = 1, .unconditional = 1) \
	X(system_call, "mov $39, %%eax; syscall", .more = 1)
#define FAULTING "nop; addsd %%xmm1, %%xmm0; movb $1, (%0); addsd %%xmm1, %%xmm0"
#else
#define LOOP(code) __asm__ volatile("9: " code "; subs %1, %1, 1; b.ne 9b" \
	: "+r"(address), "+r"(turns) : : "x0", "x1", "x8", "x30", "v0", "v1", "v2", "v3", "cc", "memory")
#define CASES(X) \
	X(fadd, "fadd s0, s1, s2", .singles = 1) \
	X(fnmul, "fnmul d0, d1, d2", .doubles = 1) \
	X(fsqrt, "fsqrt d0, d1", .doubles = 1) \
	X(fnmadd, "fnmadd d0, d1, d2, d3", .doubles = 2) \
	X(fabd, "fabd d0, d1, d2", .doubles = 1) \
	X(fsub_half, "fsub v0.2s, v1.2s, v2.2s", SINGLES(2)) \
	X(fmul, "fmul v0.2d, v1.2d, v2.2d", DOUBLES(2)) \
	X(fdiv, "fdiv v0.4s, v1.4s, v2.4s", SINGLES(4)) \
	X(fsqrt_vector, "fsqrt v0.2d, v1.2d", DOUBLES(2)) \
	X(fmin, "fmin v0.4s, v1.4s, v2.4s; fmaxnm v0.4s, v1.4s, v2.4s", .more = 1, SINGLES(8)) \
	X(fmls, "fmls v0.4s, v1.4s, v2.4s", SINGLES(8)) \
	X(fmla_element, "fmla v0.2d, v1.2d, v2.d[1]", DOUBLES(4)) \
	X(fmul_element, "fmul s0, s1, v2.s[3]", .singles = 1) \
	X(reciprocal, "frecpe v0.4s, v1.4s; frecps v0.4s, v1.4s, v2.4s", .more = 1, SINGLES(12)) \
	X(faddp, "faddp d0, v1.2d", .doubles = 1) \
	X(fmaxv, "fmaxv s0, v1.4s", SINGLES(3)) \
	X(no_arithmetic, "fcvt s0, d1; fneg v0.2d, v1.2d; fcmp d0, d1; fcsel d0, d1, d2, gt; mul v0.4s, v1.4s, v2.4s", .more = 4) \
	X(unused_results, "fmul d0, d1, d2; fmul d0, d1, d2", .more = 1, .doubles = 2) \
	X(unused_load, "ldr w0, [%0]; mov w0, 1", .more = 1, LOAD(4)) \
	X(pairs, "ldp q0, q1, [%0]; stp x0, x1, [%0]", .more = 1, LOAD(32), STORE(16)) \
	X(structures, "ld3 {v0.4s-v2.4s}, [%0]; st1 {v0.d}[1], [%0]", .more = 1, LOAD(48), STORE(8)) \
	X(acquire, "ldar x0, [%0]; stlrb w0, [%0]", .more = 1, LOAD(8), STORE(1)) \
	X(no_access, "prfm pldl1keep, [%0]", .more = 0) \
	X(taken, "cmp x0, x0; b.eq 1f; nop; 1:", .more = 1, .conditional = 1, .taken = 1) \
	X(not_taken, "cbz %0, 1f; tbnz %0, 0, 1f; nop; 1:", .more = 2, .conditional = 2) \
	X(taken_to_next, "cbnz %0, 1f; 1:", .conditional = 1, .taken = 1) \
	X(call, "bl 1f; b 2f; 1: ret; 2:", .more = 2, .unconditional = 3) \
	X(indirect, "adr x0, 1f; br x0; 1:", .more = 1, .unconditional = 1) \
	X(system_call, "mov x8, 172; svc 0", .more = 1)
#define FAULTING "nop; fadd d0, d0, d1; strb wzr, [%0]; fadd d0, d0, d1"
#endif

#define DEFINE(name, code, ...) static void run_##name(char *address, long turns) { LOOP(code); }
#define LIST(name, code, ...) {#name, run_##name, {__VA_ARGS__}},
CASES(DEFINE)
DEFINE(nop, "nop", 0)
DEFINE(faulting, FAULTING, 0)
/* clang-format on */

typedef void loop(char *address, long turns);

static const struct {
	const char *name;
	loop *run;
	struct counts expected;
} cases[] = {CASES(LIST)};

static const char *const names[] = {EVENTS};

__attribute__((noinline)) static void count(loop *run, char *address, long turns,
					    unsigned long *counts)
{
	CHECK_OK(ezpm_begin());
	run(address, turns);
	CHECK_OK(ezpm_end(counts));
}

/* The difference of two lengths leaves out all that is around the loop. */
static void count_turns(loop *run, long *counts)
{
	unsigned long shorter[EZPM_MAX_EVENTS], longer[EZPM_MAX_EVENTS];

	count(run, memory, TURNS, shorter);
	count(run, memory, 2 * TURNS, longer);
	for (size_t event = 0; event < LENGTH(names); event++)
		counts[event] = (long)(longer[event] - shorter[event]);
}

static int count_wrong_cases(void)
{
	long base[LENGTH(names)], counts[LENGTH(names)], expected[LENGTH(names)];
	int wrong = 0;

	count_turns(run_nop, base);
	CHECK_EQUAL(base[0], 3 * TURNS);
	for (size_t i = 0; i < LENGTH(cases); i++) {
		memcpy(expected, &cases[i].expected, sizeof(expected));
		count_turns(cases[i].run, counts);
		for (size_t event = 0; event < LENGTH(names); event++) {
			if (counts[event] - base[event] == expected[event] * TURNS)
				continue;
			printf("%s adds %ld to %s, not %ld\n", cases[i].name,
			       counts[event] - base[event], names[event], expected[event] * TURNS);
			wrong++;
		}
	}
	return wrong;
}

static char *page;
static sigjmp_buf recovery;

static void allow_writing(int signal)
{
	(void)signal;
	mprotect(page, 1, PROT_READ | PROT_WRITE); /* NOLINT(bugprone-signal-handler) */
}

static void give_up(int signal)
{
	siglongjmp(recovery, signal);
}

static void run_until_fault(char *address, long turns)
{
	if (!sigsetjmp(recovery, 1))
		run_faulting(address, turns);
}

/* What comes before a fault counts once, and what follows it only if it runs. */
static void check_faults(void)
{
	unsigned long counts[EZPM_MAX_EVENTS];
	const size_t doubles = offsetof(struct counts, doubles) / sizeof(long);

	page = fresh_pages(1);
	CHECK_OK(mprotect(page, 1, PROT_NONE));
	signal(SIGSEGV, give_up);
	count(run_until_fault, page, TURNS, counts);
	CHECK_EQUAL(counts[doubles], 1);
	signal(SIGSEGV, allow_writing);
	count(run_faulting, page, TURNS, counts);
	CHECK_EQUAL(counts[doubles], 2 * TURNS);
}

int main(void)
{
#ifdef __x86_64__
	if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
		skip("needs a CPU with AVX2 and FMA");
#endif
	CHECK_OK(ezpm_initialize());
	CHECK_OK(SET_EVENTS(EVENTS));
	CHECK_EQUAL(count_wrong_cases(), 0);
	check_faults();

	CHECK_OK(SET_EVENTS(EVENTS, "CPU_CYCLES"));
	CHECK_EQUAL(count_wrong_cases(), 0);
	check_faults();
	return 0;
}
