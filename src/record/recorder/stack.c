#include "record/recorder/stack.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include "record/recorder/state.h"

#define NEEDED_STACK ((uintptr_t)64 * 1024)

static REC_THREAD_LOCAL struct borrowed {
	char stack[4 * NEEDED_STACK];
	ucontext_t caller, callee;
	void (*function)(void *);
	void *argument;
} * borrowed;

/* The main thread's stack grows, and a coroutine's is not known. */
static bool is_short(void)
{
	pthread_attr_t attributes;
	void *lowest = NULL;
	size_t size;

	if (syscall(SYS_gettid) == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0)
		return false;
	pthread_attr_getstack(&attributes, &lowest, &size);
	pthread_attr_destroy(&attributes);
	return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest < NEEDED_STACK;
}

static void call(void)
{
	borrowed->function(borrowed->argument);
}

void rec_call_with_large_stack(void (*function)(void *), void *argument)
{
	if (borrowed || !is_short() || !(borrowed = rec_private_memory(sizeof(*borrowed)))) {
		function(argument);
		return;
	}
	borrowed->function = function;
	borrowed->argument = argument;
	getcontext(&borrowed->callee);
	borrowed->callee.uc_stack = (stack_t){borrowed->stack, .ss_size = sizeof(borrowed->stack)};
	borrowed->callee.uc_link = &borrowed->caller;
	makecontext(&borrowed->callee, call, 0);
	swapcontext(&borrowed->caller, &borrowed->callee);
	munmap(borrowed, sizeof(*borrowed));
	borrowed = NULL;
}
