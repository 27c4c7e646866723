/* Each way in which a kernel refuses counters gets its own code, cause and cure. */
#include <errno.h>

#include "sim/measure.h"

#define PMU .family = 6, .model = 0x55, .cores = {{"cpu", SIM_INTEL_AVX512, .counters = 4}}
#define NO_PMU .family = 6, .model = 0x55

static const struct refusal {
	struct sim_machine machine;
	const char *name;
	int code;
	const char *cause, *cure;
} refusals[] = {
	{{PMU, .paranoid_above_2 = 1},
	 "cycles",
	 EZPM_ERR_PERMISSION,
	 "perf_event_paranoid is 3",
	 "sysctl kernel.perf_event_paranoid=2"},
	/* A container that allows the call, on Ubuntu. */
	{{PMU, .paranoid_above_2 = 2, .seccomp = true},
	 "FP_OPS_RETIRED",
	 EZPM_ERR_PERMISSION,
	 "perf_event_paranoid is 4",
	 "CAP_SYS_ADMIN"},
	{{PMU},
	 "cycles:k",
	 EZPM_ERR_PERMISSION,
	 "perf_event_paranoid is 2, which forbids counting in kernel mode",
	 "perf_event_paranoid=1"},
	{{NO_PMU, .paranoid_above_2 = 1},
	 "cycles",
	 EZPM_ERR_PERMISSION,
	 "perf_event_paranoid is 3",
	 "no hardware counters either"},
	{{PMU, .open_error = EPERM, .seccomp = true, .paranoid_above_2 = 2},
	 "cycles",
	 EZPM_ERR_PERMISSION,
	 "seccomp filter",
	 "--cap-add PERFMON"},
	{{PMU, .open_error = ENOSYS, .seccomp = true},
	 "cycles",
	 EZPM_ERR_PERMISSION,
	 "seccomp filter",
	 "seccomp=unconfined"},
	{{NO_PMU}, "cycles", EZPM_ERR_UNSUPPORTED, "VM without a PMU", "pmu=on"},
	{{NO_PMU, .seccomp = true},
	 "FP_OPS_RETIRED",
	 EZPM_ERR_UNSUPPORTED,
	 "VM without a PMU",
	 "pmu=on"},
	{{NO_PMU, .open_error = ENOSYS},
	 "cycles",
	 EZPM_ERR_UNSUPPORTED,
	 "no perf_event_open",
	 "CONFIG_PERF_EVENTS"},
	{{PMU, .open_error = EACCES}, "cycles", EZPM_ERR_PERMISSION, "denies all", "SELinux"},
	{{PMU, .open_error = EBUSY}, "cycles", EZPM_ERR_CONFLICT, "exclusive use", "program"},
	{{PMU, .open_error = ENOSPC}, "cycles", EZPM_ERR_CONFLICT, "counters are taken", "perf"},
	{{PMU, .open_error = EOPNOTSUPP}, "r1a0", EZPM_ERR_UNSUPPORTED, "not have", "ezpm list"},
	{{PMU, .open_error = ENODEV}, "cpu-clock", EZPM_ERR_UNSUPPORTED, "cannot", "ezpm list"},
};

static const struct refusal *refusal;

static void refused_for_its_own_reason(void)
{
	static const char *const suspects[] = {"perf_event_paranoid", "seccomp",
					       "VM without a PMU"};
	unsigned long count;

	start_on(&refusal->machine);
	CHECK_EQUAL(USE(refusal->name), refusal->code);
	CHECK_SAYS(refusal->name);
	CHECK_SAYS(refusal->cause);
	CHECK_SAYS(refusal->cure);
	for (unsigned i = 0; i < LENGTH(suspects); i++)
		CHECK(!strstr(ezpm_last_error(), suspects[i]) ==
		      !strstr(refusal->cause, suspects[i]));
	check_nothing_is_held();

	CHECK_OK(USE("context-switches"));
	CHECK_OK(ezpm_begin());
	sim_reschedule();
	CHECK_OK(ezpm_end(&count));
	CHECK_EQUAL(count, 1);
}

/* As with CAP_PERFMON: the setting is read only to explain. */
static void trying_decides(void)
{
	struct sim_machine machine = {PMU, .paranoid_above_2 = 2, .seccomp = true};

	start_on(&machine);
	sim.machine.paranoid_above_2 = 0;
	CHECK_OK(USE("cycles"));
	check_interval();
}

int main(void)
{
	for (refusal = refusals; refusal < refusals + LENGTH(refusals); refusal++) {
		puts(refusal->cause);
		in_child(refused_for_its_own_reason);
	}
	RUN(trying_decides);
	return 0;
}
