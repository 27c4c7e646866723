#include "simulator/threads.h"

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_vki.h>

#include "simulator/functions.h"
#include "simulator/models.h"

struct thread {
	struct thread *older;
	Int tid;
	struct core *core;
	ULong counts[EZ_SIM_COUNTERS];
};

static struct thread *newest, **by_id;
static HChar totals_path[VKI_PATH_MAX];

void create_thread(ThreadId parent, ThreadId child)
{
	(void)parent;
	struct thread *thread = VG_(calloc)("ezpm.thread", 1, sizeof(*thread));

	if (!by_id)
		by_id = VG_(calloc)("ezpm.threads", VG_N_THREADS, sizeof(struct thread *));
	thread->older = newest;
	newest = by_id[child] = thread;
}

/* Its parent may ask for its counts before it has run. */
void set_new_thread_tid(Int tid)
{
	if (!newest->tid)
		newest->tid = tid;
}

void switch_to_thread(ThreadId id)
{
	if (thread_counts != by_id[id]->counts)
		add_pending_blocks();
	thread_counts = by_id[id]->counts;
	if (!by_id[id]->tid)
		by_id[id]->tid = VG_(gettid)();
	if (models_on)
		use_core(&by_id[id]->core);
}

void end_thread(ThreadId id)
{
	free_core(by_id[id]->core);
	by_id[id]->core = NULL;
	/* Its clone failed. */
	if (by_id[id] == newest && !newest->tid) {
		newest = newest->older;
		VG_(free)(by_id[id]);
	}
}

void keep_only_thread(ThreadId id)
{
	add_pending_blocks();
	newest = by_id[id];
	*newest = (struct thread){.tid = VG_(gettid)(), .core = newest->core};
	for (struct function *function = newest_function; function; function = function->older)
		VG_(memset)(function->counts, 0, sizeof(function->counts));
}

const ULong *counts_of_thread(Int tid)
{
	add_pending_blocks();
	if (tid == 0)
		return thread_counts;
	for (const struct thread *thread = newest; thread; thread = thread->older)
		if (thread->tid == tid)
			return thread->counts;
	return NULL;
}

/* Gives 0 or an errno. */
static UWord touch_totals(Int flags)
{
	SysRes file = VG_(open)(totals_path, VKI_O_WRONLY | flags, 0600);

	if (!sr_isError(file))
		VG_(close)((Int)sr_Res(file));
	return sr_Err(file);
}

void create_totals(const HChar *folder)
{
	UWord error = VKI_EEXIST;

	/* A process keeps its id through exec. */
	for (Int n = 0; error == VKI_EEXIST; n++) {
		VG_(snprintf)(totals_path, sizeof(totals_path), "%s/%d.%d", folder, VG_(getpid)(),
			      n);
		error = touch_totals(VKI_O_CREAT | VKI_O_EXCL);
	}
	if (error) {
		VG_(umsg)("cannot create %s for the counts (errno %lu)\n", totals_path, error);
		VG_(exit)(1);
	}
}

void empty_totals(void)
{
	if (*totals_path)
		touch_totals(VKI_O_TRUNC);
}

static void write_counts(VgFile *file, const ULong *counts)
{
	for (enum ez_sim_counter counter = 0; counter < EZ_SIM_COUNTERS; counter++)
		VG_(fprintf)(file, " %llu", get_count(counts, counter));
}

void write_totals(void)
{
	VgFile *file = *totals_path ? VG_(fopen)(totals_path, VKI_O_WRONLY | VKI_O_TRUNC, 0) : NULL;

	if (!file)
		return;
	add_pending_blocks();
	for (const struct thread *thread = newest; thread; thread = thread->older) {
		VG_(fprintf)(file, "thread %d", thread->tid);
		write_counts(file, thread->counts);
		VG_(fprintf)(file, "\n");
	}
	for (const struct function *function = newest_function; function;
	     function = function->older) {
		if (!function->counts[EZ_SIM_INSTRUCTIONS])
			continue;
		VG_(fprintf)(file, "function");
		write_counts(file, function->counts);
		VG_(fprintf)(file, " %s\n", function->name);
	}
	VG_(fprintf)(file, "end\n");
	VG_(fclose)(file);
}
