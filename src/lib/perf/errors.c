#include "lib/perf/errors.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>

#include "ezpm.h"
#include "lib/source.h"

#define STILL_COUNTED "task-clock, page-faults and the thread's other accounts still count"

static long kernel_setting(const char *path)
{
	char text[32];

	return ez_sys_read_file(path, text, sizeof(text)) > 0 ? strtol(text, NULL, 10) : 0;
}

static bool machine_has_pmu(void)
{
	const struct ez_machine *machine;
	struct ez_failure ignored;

	return ez_machine_get(&machine, &ignored) < 0 || ez_machine_has_pmu(machine);
}

/* Whether even the most harmless event is refused, which tells a ban from one event's needs. */
static bool is_banned(void)
{
	int fd = ez_open_task_clock();

	if (fd >= 0)
		ez_sys_close(fd);
	return fd == -EACCES || fd == -EPERM || fd == -ENOSYS;
}

static int denial(int error, const struct ez_native *native, bool on_core_pmu,
		  struct ez_failure *failure)
{
	long paranoid = kernel_setting("/proc/sys/kernel/perf_event_paranoid");
	long needed = native->exclude_kernel ? 2 : 1;
	bool banned = is_banned();
	/* The kernel checks permission first, which would hide that the cure is of no use. */
	const char *futility =
		on_core_pmu && !machine_has_pmu()
			? " Note that this machine shows no hardware counters either."
			: "";

	if (error == -EACCES && paranoid > needed)
		return ez_fail(failure, EZPM_ERR_PERMISSION,
			       "perf_event_paranoid is %ld, which forbids %s. Ask for 'sysctl "
			       "kernel.perf_event_paranoid=%ld', or run with CAP_PERFMON.%s",
			       paranoid, banned ? "all counters" : "counting in kernel mode",
			       needed, futility);
	if (banned && ez_sys_prctl(PR_GET_SECCOMP) > 0)
		return ez_fail(failure, EZPM_ERR_PERMISSION,
			       "a seccomp filter, as containers have, blocks perf_event_open. "
			       "Start the container with '--cap-add PERFMON' or '--security-opt "
			       "seccomp=unconfined'; " STILL_COUNTED ".%s",
			       futility);
	if (error == -ENOSYS)
		return ez_fail(failure, EZPM_ERR_UNSUPPORTED,
			       "this kernel has no perf_event_open: use one built with "
			       "CONFIG_PERF_EVENTS; " STILL_COUNTED);
	return ez_fail(failure, EZPM_ERR_PERMISSION,
		       "the kernel denies %s: run with CAP_PERFMON, and look in the audit log for "
		       "a security module such as SELinux",
		       banned ? "all counters" : "this event");
}

static int unsupported(const struct ez_native *native, bool on_core_pmu, struct ez_failure *failure)
{
	const char *why =
		"the kernel cannot count this event for a thread; 'ezpm list' shows what it can";

	if (on_core_pmu && !machine_has_pmu())
		why = "no hardware counters here, as in a VM without a PMU. Have the hypervisor "
		      "pass it through (QEMU: '-cpu host,pmu=on'), or use a bare-metal "
		      "machine; " STILL_COUNTED;
	else if (on_core_pmu)
		why = "this CPU's PMU does not have the event; 'ezpm list' shows those that it has";
	else if (native->type == PERF_TYPE_BREAKPOINT)
		why = "the CPU cannot set this breakpoint: its length must be 1, 2, 4 or 8 and "
		      "divide an address of the program's, and x86 cannot watch reads alone (use "
		      ":rw)";
	return ez_fail(failure, EZPM_ERR_UNSUPPORTED, "%s", why);
}

static int translate(int error, const struct ez_native *native, bool on_core_pmu, bool in_company,
		     struct ez_failure *failure)
{
	switch (-error) {
	case EACCES:
	case EPERM:
	case ENOSYS:
		return denial(error, native, on_core_pmu, failure);
	case ENOSPC:
		if (native->type != PERF_TYPE_BREAKPOINT)
			return ez_perf_no_room(failure);
		return ez_fail(failure, EZPM_ERR_CONFLICT,
			       "the CPU's breakpoint registers are all in use (a debugger takes "
			       "some too)");
	case EBUSY:
		return ez_fail(failure, EZPM_ERR_CONFLICT,
			       "another program has exclusive use of the PMU");
	case EINVAL:
	case E2BIG:
		if (in_company && on_core_pmu)
			return ez_fail(failure, EZPM_ERR_CONFLICT,
				       "the PMU has too few counters of the kind needed");
		return unsupported(native, on_core_pmu, failure);
	case ENOENT:
	case ENODEV:
	case ENXIO:
	case EOPNOTSUPP:
		return unsupported(native, on_core_pmu, failure);
	default:
		return ez_fail_errno(failure, error, "open a counter");
	}
}

int ez_perf_refusal(int error, const struct ez_native *native, bool on_core_pmu, bool in_company,
		    struct ez_failure *failure)
{
	translate(error, native, on_core_pmu, in_company, failure);
	failure->error = error;
	return failure->code;
}

int ez_perf_no_room(struct ez_failure *failure)
{
	ez_fail(failure, EZPM_ERR_CONFLICT,
		"counters are taken by other pinned events (a system-wide perf or monitoring "
		"agent)%s",
		kernel_setting("/proc/sys/kernel/nmi_watchdog") > 0
			? " or the NMI watchdog ('sysctl kernel.nmi_watchdog=0' frees one)"
			: "");
	failure->error = -EBUSY;
	return failure->code;
}
