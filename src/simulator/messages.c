#include "simulator/messages.h"

#include <pub_tool_clientstate.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_machine.h>
#include <pub_tool_threadstate.h>

#include "simulator/decode.h"

#define STDERR 2

static void say(const HChar *text)
{
	VG_(write)(STDERR, text, (Int)VG_(strlen)(text));
}

/* It is told at the end, since Fortran's and MPI's own SIGILL handlers look like a probe's. */
static struct {
	ThreadId thread; /* VG_INVALID_THREADID if there is none */
	Addr address, stack_pointer;
	HChar message[1024];
} unknown;

void note_unknown_instruction(Addr address)
{
	const HChar *explanation = explain_unknown((const UChar *)address), *function, *file;
	DiEpoch now = VG_(current_DiEpoch)();

	if (!explanation)
		return;
	if (!VG_(get_objname)(now, address, &file))
		file = VG_(args_the_exename);
	if (!VG_(get_fnname)(now, address, &function))
		function = "code";
	unknown.thread = VG_(get_running_tid)();
	unknown.address = address;
	unknown.stack_pointer = VG_(get_SP)(unknown.thread);
	VG_(snprintf)(unknown.message, sizeof(unknown.message), "ezpm: %s in %s has %s.\n",
		      function, file, explanation);
}

void check_for_recovery(ThreadId thread)
{
	if (thread != unknown.thread)
		return;
	/* A handler runs further down the stack, or on another. */
	Addr stack_pointer = VG_(get_SP)(thread);

	if (stack_pointer >= unknown.stack_pointer &&
	    stack_pointer <= VG_(thread_get_stack_max)(thread) &&
	    VG_(get_IP)(thread) != unknown.address)
		unknown.thread = VG_INVALID_THREADID;
}

void report_unknown_instruction(void)
{
	if (unknown.thread != VG_INVALID_THREADID)
		say(unknown.message);
}

/*
 * Valgrind has one log for its remarks and its fatal errors, and it is turned off. The linker sends
 * its calls here (see local.am), where the last remarks are kept in case it then gives up.
 */
static HChar remarks[2048];

static void keep_character(HChar character, void *unused)
{
	static SizeT length;

	(void)unused;
	if (length == sizeof(remarks) - 1) {
		length /= 2;
		VG_(memmove)(remarks, remarks + length + 1, length);
	}
	remarks[length++] = character;
	remarks[length] = '\0';
}

static void report_failure(void)
{
	static Bool reported;

	if (reported)
		return;
	reported = True;
	say("ezpm: Valgrind, which runs the simulator, cannot go on. Its last messages follow.\n");
	say(remarks);
}

UInt __wrap_vgPlain_umsg(const HChar *format, ...);
UInt __wrap_vgPlain_dmsg(const HChar *format, ...) __attribute__((alias("__wrap_vgPlain_umsg")));
UInt __wrap_vgPlain_fmsg(const HChar *format, ...) __attribute__((alias("__wrap_vgPlain_umsg")));
UInt __wrap_vgPlain_umsg(const HChar *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	VG_(vcbprintf)(keep_character, NULL, format, arguments);
	va_end(arguments);
	return 0;
}

UInt __wrap_vgPlain_message(VgMsgKind kind, const HChar *format, ...);
UInt __wrap_vgPlain_message(VgMsgKind kind, const HChar *format, ...)
{
	va_list arguments;

	(void)kind;
	va_start(arguments, format);
	VG_(vcbprintf)(keep_character, NULL, format, arguments);
	va_end(arguments);
	return 0;
}

/* Failed assertions and panics come this way, and then exit without a call that we could see. */
UInt __wrap_vgPlain_printf(const HChar *format, ...);
UInt __wrap_vgPlain_printf(const HChar *format, ...)
{
	HChar text[1024];
	va_list arguments;

	va_start(arguments, format);
	UInt length = VG_(vsnprintf)(text, sizeof(text), format, arguments);
	va_end(arguments);
	report_failure();
	say(text);
	return length;
}

/* The program's own exit does not come this way. */
void __real_vgPlain_exit(Int status);
void __wrap_vgPlain_exit(Int status);
void __wrap_vgPlain_exit(Int status)
{
	if (status != 0)
		report_failure();
	__real_vgPlain_exit(status);
}
