/* The simulator, a Valgrind tool: its options, its requests, and what it follows of a process. */
#include <pub_tool_basics.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_guest.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_options.h>
#include <pub_tool_transtab.h>
#include <pub_tool_vki.h>
#include <pub_tool_vkiscnums.h>

#include "simulator/functions.h"
#include "simulator/instrument.h"
#include "simulator/messages.h"
#include "simulator/models.h"
#include "simulator/threads.h"

#ifdef VGA_amd64
#define STACK_POINTER offsetof(VexGuestArchState, guest_RSP)
#else
#define STACK_POINTER offsetof(VexGuestArchState, guest_XSP)
#endif
#define ROOM_FOR_ENVIRONMENT (64 * 1024UL)

/* Valgrind has it, but in no public header. */
Bool VG_(extend_stack)(ThreadId thread, Addr lowest);

static Bool wants_functions;
static const HChar *totals_folder;

static Bool take_option(const HChar *option)
{
	const HChar *sizes;

	if (VG_STR_CLO(option, "--caches", sizes)) {
		if (!set_cache_sizes(sizes))
			VG_(fmsg_bad_option)(option, "Give three sizes.\n");
		return True;
	}
	return VG_BOOL_CLO(option, "--models", models_on) ||
	       VG_BOOL_CLO(option, "--functions", wants_functions) ||
	       VG_STR_CLO(option, "--totals", totals_folder);
}

static void print_usage(void)
{
	VG_(printf)("    Run this through ezpm simulate.\n");
}

static Bool read_counts(Int tid, ULong *destination)
{
	const ULong *counts = counts_of_thread(tid);

	if (!counts || !VG_(am_is_valid_for_client)(
			       (Addr)destination, EZ_SIM_COUNTERS * sizeof(ULong), VKI_PROT_WRITE))
		return False;
	for (enum ez_sim_counter counter = 0; counter < EZ_SIM_COUNTERS; counter++)
		destination[counter] = get_count(counts, counter);
	return True;
}

static void start_models(void)
{
	if (models_on)
		return;
	add_pending_blocks();
	models_on = True;
	VG_(discard_translations_safely)(VKI_PAGE_SIZE, ~(SizeT)0 - VKI_PAGE_SIZE, "ezpm");
}

static Bool answer_request(ThreadId thread, UWord *arguments, UWord *result)
{
	(void)thread;
	switch (arguments[0]) {
	case EZ_SIM_IDENTIFY:
		*result = EZ_SIM_VERSION;
		return True;
	case EZ_SIM_START_MODELS:
		start_models();
		*result = 1;
		return True;
	case EZ_SIM_READ:
		*result = read_counts((Int)arguments[1], (ULong *)arguments[2]);
		return True;
	default:
		return False;
	}
}

/*
 * The stack starts below the arguments and the environment, so their size would decide which
 * variables share a cache line. This copies their pointers down to a fixed place.
 */
static void fix_stack_position(ThreadId thread)
{
	static Bool done;

	if (done)
		return;
	done = True;

	const UWord *start = (const UWord *)VG_(get_SP)(thread);
	const UWord *end = start + 1 + start[0] + 1; /* past argc and argv */

	while (*end++) /* the environment */
		;
	for (; end[0]; end += 2) /* the auxiliary vector */
		;
	SizeT size = (SizeT)(end + 2 - start) * sizeof(*start);
	Addr top = VG_PGROUNDUP(VG_(thread_get_stack_max)(thread));
	Addr moved = top - VG_ROUNDUP(top - (Addr)start + size, ROOM_FOR_ENVIRONMENT);

	if (!VG_(extend_stack)(thread, moved - VG_STACK_REDZONE_SZB))
		return;
	VG_(memcpy)((void *)moved, start, size);
	VG_(set_shadow_regs_area)(thread, 0, STACK_POINTER, sizeof(moved), (const UChar *)&moved);
}

static void start_running(ThreadId thread, ULong blocks_done)
{
	(void)blocks_done;
	switch_to_thread(thread);
	check_for_recovery(thread);
}

static void stop_running(ThreadId thread, ULong blocks_done)
{
	(void)thread, (void)blocks_done;
	running_block = NULL;
}

/* Only a fault is delivered while a block runs. Other signals wait for its end. */
static void before_signal(ThreadId thread, Int signal, Bool on_other_stack)
{
	(void)signal, (void)on_other_stack;
	if (running_block)
		cut_running_block(VG_(get_IP)(thread));
}

static Bool is_exec(UInt call)
{
	return call == __NR_execve || call == __NR_execveat;
}

static void before_system_call(ThreadId thread, UInt call, UWord *arguments, UInt count)
{
	(void)thread, (void)arguments, (void)count;
	if (is_exec(call))
		write_totals();
}

static void after_system_call(ThreadId thread, UInt call, UWord *arguments, UInt count,
			      SysRes result)
{
	(void)thread, (void)arguments, (void)count;
	if (is_exec(call))
		empty_totals();
	else if (call == __NR_clone && !sr_isError(result))
		set_new_thread_tid((Int)sr_Res(result));
}

static void start_child(ThreadId thread)
{
	keep_only_thread(thread);
	if (totals_folder)
		create_totals(totals_folder);
}

static void start(void)
{
	if (wants_functions)
		start_functions();
	if (totals_folder)
		create_totals(totals_folder);
}

static void finish(Int status)
{
	(void)status;
	write_totals();
	report_unknown_instruction();
}

/*
 * In place of Valgrind's readers of line numbers and of unwinding tables (see local.am). Symbols
 * are all we need. The readers take most of the start-up, and 3.19's gives up on clang's DWARF 5.
 */
void __wrap_vgModuleLocal_read_callframe_info_dwarf3(void) __attribute__((alias("skip_dwarf")));
void __wrap_vgModuleLocal_read_debuginfo_dwarf3(void) __attribute__((alias("skip_dwarf")));
__attribute__((used)) static void skip_dwarf(void)
{
}

static void describe(void)
{
	VG_(details_name)("ezpm");
	VG_(details_description)("event counts without a PMU");
	VG_(details_copyright_author)(
		"Part of libezpm. With Valgrind's core, it is under the GNU GPL.");
	VG_(details_bug_reports_to)("libezpm's maintainers");
	VG_(details_avg_translation_sizeB)(400);

	set_cache_sizes(EZ_DEFAULT_CACHES);
	VG_(clo_verbosity) = 0;
	/* Otherwise a block takes in code that its branch may skip. */
	VG_(clo_vex_control).guest_chase = False;
	/* So that a program can go on after a fault that it handles. */
	VG_(clo_vex_control).iropt_register_updates_default = VexRegUpdAllregsAtMemAccess;

	VG_(basic_tool_funcs)(start, keep_block, finish);
	VG_(needs_superblock_discards)(discard_block);
	VG_(needs_command_line_options)(take_option, print_usage, print_usage);
	VG_(needs_client_requests)(answer_request);
	VG_(needs_syscall_wrapper)(before_system_call, after_system_call);
	VG_(track_pre_thread_ll_create)(create_thread);
	VG_(track_pre_thread_first_insn)(fix_stack_position);
	VG_(track_pre_thread_ll_exit)(end_thread);
	VG_(track_start_client_code)(start_running);
	VG_(track_stop_client_code)(stop_running);
	VG_(track_pre_deliver_signal)(before_signal);
	VG_(atfork)(NULL, NULL, start_child);
}

VG_DETERMINE_INTERFACE_VERSION(describe)
