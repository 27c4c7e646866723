/* illegal INSTRUCTION HANDLER: runs an instruction that the simulator cannot. */
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

static sigjmp_buf recovery;

static void recover(int number)
{
	siglongjmp(recovery, number);
}

/* As the run-time libraries of Fortran and MPI do, after their backtrace. */
static void raise_again(int number)
{
	signal(number, SIG_DFL);
	raise(number);
}

static void leave(int number)
{
	_Exit(number);
}

__attribute__((noinline)) static void kernel(const char *kind)
{
#ifdef __x86_64__
	if (strcmp(kind, "vector") == 0)
		__asm__ volatile(".byte 0x62, 0xf1, 0xfd, 0x48, 0x58, 0xc0"); /* vaddpd on zmm0 */
	if (strcmp(kind, "mask") == 0)
		__asm__ volatile(".byte 0xc5, 0xf8, 0x92, 0xc8"); /* kmovw */
	if (strcmp(kind, "other") == 0)
		__asm__ volatile(".byte 0xc4, 0xe2, 0x78, 0x49, 0xc0"); /* tilerelease */
	if (strcmp(kind, "meant") == 0)
		__asm__ volatile("ud2");
#else
	if (strcmp(kind, "vector") == 0)
		__asm__ volatile(".inst 0x65c00000"); /* fadd on z0 */
	if (strcmp(kind, "mask") == 0)
		__asm__ volatile(".inst 0x25d8e3e0"); /* ptrue */
	if (strcmp(kind, "other") == 0)
		__asm__ volatile(".inst 0xc00800ff"); /* SME's zero */
	if (strcmp(kind, "meant") == 0)
		__asm__ volatile(".inst 0"); /* udf */
#endif
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	if (strcmp(argv[2], "recover") == 0)
		signal(SIGILL, recover);
	if (strcmp(argv[2], "raise") == 0)
		signal(SIGILL, raise_again);
	if (strcmp(argv[2], "exit") == 0)
		signal(SIGILL, leave);
	if (sigsetjmp(recovery, 1))
		return 7;
	kernel(argv[1]);
	return 0;
}
