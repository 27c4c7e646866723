/* perf's spellings on made-up machines: what perf.sh cannot ask perf, and all that is refused. */
#include <errno.h>

#include "names/fixture.h"

#define UNKNOWN EZPM_ERR_UNKNOWN_EVENT
#define UNSUPPORTED EZPM_ERR_UNSUPPORTED

static void modes(void)
{
	fixture_use("intel");
	CHECK_NAME("CPU_CYCLES", "0/0 u");
	CHECK_NAME("CPU_CYCLES:k", "0/0 k");
	CHECK_NAME("instructions:u:k", "0/0x1 uk");
	CHECK_NAME("cpu/event=0xc0/:k", "4/0xc0 k");
	CHECK_NAME("page-faults", "account");
	CHECK_NAME("duration_time", "account");
	CHECK_NAME("faults:u", "1/0x2 u");
	CHECK_NAME("perf::page-faults", "1/0x2 u");
	CHECK_NAME("perf::alignment-faults", "1/0x7 u");
	CHECK_NAME("perf::page-faults:u=0:k=1", "1/0x2 k");

	const char *const modeless[] = {"wall-clock:u",	      "task-clock:k",	      "cpu-clock:u",
					"task-clock.u",	      "perf::task-clock:u=1", "msr/tsc/u",
					"software/config=1/k"};
	for (size_t i = 0; i < LENGTH(modeless); i++)
		CHECK_REFUSED(modeless[i], UNSUPPORTED, "cannot tell user mode from kernel mode");

	const char *const kernel_only[] = {"cs:k", "perf::cs", "PERF_COUNT_SW_CONTEXT_SWITCHES",
					   "software/config=3/"};
	for (size_t i = 0; i < LENGTH(kernel_only); i++)
		CHECK_NAME(kernel_only[i], "1/0x3 uk");
	CHECK_NAME("tracepoint/config=60001/", "2/0xea61 uk");

	const char *const false_zeros[] = {"cs:u",
					   "cs.u",
					   "perf::cs:u=1",
					   "migrations:u",
					   "cgroup-switches:u",
					   "software/config=4/u",
					   "sched:sched_switch:u",
					   "cycles:u=0",
					   "dummy",
					   "ftrace:print",
					   "bpf-output",
					   "software/config=10/"};
	for (size_t i = 0; i < LENGTH(false_zeros); i++)
		CHECK_REFUSED(false_zeros[i], UNSUPPORTED, "would count 0");
	CHECK_REFUSED("user_time", UNSUPPORTED, "task-clock");
	CHECK_REFUSED("cycles:mg", UNSUPPORTED, "no guest");
	CHECK_REFUSED("cycles:upp", UNKNOWN, "only u and k");
	CHECK_REFUSED("r1c0:p", UNKNOWN, "only u and k");
	CHECK_REFUSED("cpu/event=0xc0/pp", UNKNOWN, "followed by u, k or nothing");
}

static void terms_and_aliases(void)
{
	fixture_use("intel");
	CHECK_NAME("CPU/Event = 0XC0, UMASK=1 /", "4/0x1c0 u");
	CHECK_NAME("cpu/event=010/", "4/0xa u");
	CHECK_NAME("cpu/cycles/k", "0/0 k");
	CHECK_NAME("topdown-total-slots", "4/0x20003c u x2");
	CHECK_REFUSED("cpu/halves/", UNSUPPORTED, "Write cpu/event=0x3c/");
	CHECK_REFUSED("cpu/halves.scale/", UNKNOWN, "no such event");
	CHECK_REFUSED("msr/cpu_thermal_margin/", UNSUPPORTED, "not a count");
	CHECK_REFUSED("cpu/event=0x1c0/", UNKNOWN, "too few bits");
	CHECK_REFUSED("cpu/event=c0/", UNKNOWN, "needs a number");
	CHECK_REFUSED("cpu/event=-1/", UNKNOWN, "needs a number");
	CHECK_REFUSED("cpu/config=0x10000000000000000/", UNKNOWN, "needs a number");
	CHECK_REFUSED("cpu/event=1,mask=1/", UNKNOWN, "'mask' is not one of this PMU's");
	CHECK_REFUSED("cpu/event=0xc0,event=0x3c/", UNKNOWN, "contradicts");
	CHECK_REFUSED("cpu/cpu-cycles,instructions/", UNKNOWN, "contradicts");
	CHECK_REFUSED("cpu/umask=1,rc0/", UNKNOWN, "contradicts");
	CHECK_REFUSED("cpu/name=mine/", UNKNOWN, "names no event");
	CHECK_REFUSED("cpu/cs/", UNKNOWN, "no such event");
	CHECK_REFUSED("cpu/event=0xc0", UNKNOWN, "PMU/TERMS/");
	CHECK_REFUSED("intel_pt/cyc/", UNSUPPORTED, "perf record");
	CHECK_REFUSED("uprobe/retprobe/", UNSUPPORTED, "perf record");
	CHECK_REFUSED("cpu_core/event=1/", UNSUPPORTED, "no PMU cpu_core");

	const char *const uncore[] = {"uncore_imc_0/cas_count_read/",
				      "uncore_imc/cas_count_read/",
				      "uncore_imc_0/event=4/",
				      "cas_count_read",
				      "cstate_core/c6-residency/",
				      "power/energy-pkg/",
				      "amd_l3/event=4/"};
	for (size_t i = 0; i < LENGTH(uncore); i++)
		CHECK_REFUSED(uncore[i], UNSUPPORTED, "cannot be counted per thread");

	CHECK_REFUSED("topdown-retiring", UNSUPPORTED, "top-down");
	CHECK_REFUSED("r8300", UNSUPPORTED, "top-down");
	CHECK_REFUSED("mem-loads", UNSUPPORTED, "only samples");
	fixture_use("amd");
	CHECK_NAME("r8300", "4/0x8300 u");
	fixture_use("kernel");
	CHECK_REFUSED("cpu/event=0xc0/", UNSUPPORTED, "VM without a PMU");
	CHECK_REFUSED("FP_OPS_SINGLE", UNSUPPORTED, "VM without a PMU");
}

static void raw_codes_and_breakpoints(void)
{
	fixture_use("intel");
	CHECK_NAME("rC0", "4/0xc0 u");
	CHECK_NAME("r0x1c0", "4/0x1c0 u");
	CHECK_NAME("r0ead", "4/0xead u");
	CHECK_REFUSED("read", UNKNOWN, "needs a decimal digit");

	const char *const no_codes[] = {"ref", "ref.u", "perf_raw::ref",     "cpu/ref/",
					"r",   "r-1",	"r10000000000000000"};
	for (size_t i = 0; i < LENGTH(no_codes); i++)
		CHECK_REFUSED(no_codes[i], UNKNOWN, "no such event");

	CHECK_NAME("MEM:0XFFFFFFFFFFFFFFF8/8:W:K", "5/0/0xfffffffffffffff8/0x8 bp2 k");
	const char *const flawed[] = {
		"mem:",	   "mem:total", "mem:4040a0", "mem:-8",	   "mem:8/",
		"mem:8/0", "mem:8:",	"mem:8:z",    "mem:8:w/8", "mem:0x10000000000000000"};
	for (size_t i = 0; i < LENGTH(flawed); i++)
		CHECK_REFUSED(flawed[i], UNKNOWN, "mem:ADDRESS[/LENGTH][:rwx]");
}

static void tracepoints(void)
{
	fixture_use("kernel");
	CHECK_NAME("PROBE_SOLVER:matmult", "2/0xea65 uk");
	CHECK_REFUSED("probe_solver:step", UNSUPPORTED, "differ only in letter case");
	CHECK_REFUSED("sched:enable", UNKNOWN, "no such event");
	CHECK_REFUSED("sched:*", UNKNOWN, "wildcards");
	fixture_break("/sys/kernel", EACCES);
	CHECK_REFUSED("sched:sched_switch", EZPM_ERR_PERMISSION, "closed to this user");
	fixture_break("/sys/kernel/tracing/events/sched/sched_switch/id", EACCES);
	CHECK_REFUSED("sched:sched_switch", EZPM_ERR_PERMISSION, "closed to this user");
	fixture_break("/sys/kernel", ENOENT);
	CHECK_REFUSED("sched:sched_switch", UNSUPPORTED, "mount -t tracefs");
	CHECK_REFUSED("probe_solver:MatMult", UNKNOWN, "needs tracefs");
	fixture_break(NULL, 0);
}

static void hybrid_cpus(void)
{
	fixture_use("hybrid");
	CHECK_NAME("instructions", "0/0x400000001 u + 0/0x38e00000001 u");
	CHECK_NAME("cpu_atom/cycles/", "0/0x38e00000000 u");
	CHECK_NAME("cpu_core/LLC-loads/", "3/0x400000002 u");
	CHECK_NAME("slots", "4/0x400 u");
	CHECK_NAME("cpu_atom/topdown-retiring/", "910/0xc2 u");
	CHECK_REFUSED("topdown-retiring", UNSUPPORTED, "top-down");
	CHECK_REFUSED("cpu_atom/mem-loads/", UNSUPPORTED, "only samples");
	CHECK_REFUSED("cpu/event=0xc0/", UNSUPPORTED, "such as cpu_core");

	fixture_use("arm");
	CHECK_NAME("cycles", "908/0x11 u + 909/0x11 u");
	CHECK_NAME("inst_retired:k", "908/0x8 k + 909/0x8 k");
	CHECK_NAME("armv8_cortex_a57/instructions/", "909/0x8 u");
	CHECK_NAME("ld_retired", "908/0x6 u");
	CHECK_NAME("r6", "908/0x6 u");
	CHECK_NAME("r70", "908/0x70 u + 909/0x70 u");
	CHECK_NAME("r7", "908/0x7 u + 909/0x7 u");
	CHECK_NAME("armv8_cortex_a57/event=6/", "909/0x6 u");
	CHECK_REFUSED("armv8_cortex_a53/event=8,future=1/", UNKNOWN, "does not pass on");
}

static void unlike_arm_cores_under_one_pmu(void)
{
	fixture_use("unlike");
	CHECK_NAME("L1D_MISSES", "4/0x3 u");
	CHECK_REFUSED("LOADS_RETIRED", UNSUPPORTED, "unlike cores");
}

/* A shortage must never pass for a missing event, or a probing program would fall back. */
static void shortages(void)
{
	const char *const cases[][2] = {
		{"/sys", "cycles"},
		{"/sys/bus/event_source/devices/cpu/format", "cpu/event=0xc0/"},
		{"/sys/bus/event_source/devices/cpu/events", "mem-stores"},
		{"/sys/bus/event_source/devices/cpu/events/halves.", "halves"},
		{"/sys/bus/event_source/devices/msr/events", "tsc"},
		{"/sys/bus/event_source/devices/uncore_imc_0/cpumask", "uncore_imc_0/event=4/"},
		{"/sys/kernel", "probe_solver:MatMult"},
		{"/sys/kernel/tracing/events/sched", "sched:sched_switch"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		fixture_use("intel");
		fixture_break(cases[i][0], EMFILE);
		CHECK_REFUSED(cases[i][1], EZPM_ERR_RESOURCES, "descriptors");
		fixture_break(NULL, 0);
	}
}

static void typos(void)
{
	const char *const cases[][2] = {
		{"CPU_CYCELS", "CPU_CYCLES"},
		{"fp_ops_retierd", "FP_OPS_RETIRED"},
		{"CPU_OP_CYCLES:ALL", "CPU_OP_CYCLES.ALL"},
		{"page_faults", "page-faults"},
		{"instrutions:k", "instructions"},
		{"L1-dcache-load-mises", "L1-dcache-load-misses"},
		{"mem-store", "mem-stores"},
		{"cpu/mem_stores/", "cpu/mem-stores/"},
		{"mrs/aperf/", "msr/aperf/"},
		{"sched:sched_swich", "sched:sched_switch"},
		{"shed:sched_wakup", "sched:sched_wakeup"},
		{"perf::minor-fault", "perf::MINOR-FAULTS"},
	};
	char words[128];

	fixture_use("intel");
	for (size_t i = 0; i < LENGTH(cases); i++) {
		snprintf(words, sizeof(words), "the nearest name is %s. ", cases[i][1]);
		CHECK_REFUSED(cases[i][0], UNKNOWN, words);
	}
	CHECK_REFUSED("pref::faults", UNKNOWN, "Did you mean perf::faults?");
	CHECK_REFUSED("io:bytes-read", UNKNOWN, "two colons");
	CHECK_REFUSED("nopmu/event=1/", UNKNOWN, "The PMUs are");
	CHECK_REFUSED("cycles,instructions", UNKNOWN, "each event by itself");
	CHECK_REFUSED("cpu cycles", UNKNOWN, "blanks");
	CHECK_REFUSED("page\xe2\x80\x90"
		      "faults",
		      UNKNOWN, "not plain ASCII");
	CHECK_REFUSED("\x1b[2Jcycles\n%s%n", UNKNOWN, "?[2Jcycles?%s%n");
}

/* The fixture fails the test at the first path that leaves the PMUs' and tracepoints' folders. */
static void paths(void)
{
	const char *const names[] = {
		"../../../../etc/passwd/",
		"../cpu/",
		"./type/",
		"/etc/passwd",
		"cpu/../",
		"cpu/./",
		"cpu/..=1/",
		"cpu/../../type/",
		"cpu/subsystem/",
		"..",
		"../type",
		"..:..",
		"sched:..",
		"sched:../sched/sched_switch",
		".:sched",
		"../events/sched:sched_switch",
		"sched:sched_switch/.",
		"../../lib/libc::x",
		"/tmp/x::y",
		"..::x",
		"absent::x",
	};

	fixture_use("intel");
	for (size_t i = 0; i < LENGTH(names); i++)
		CHECK_REFUSED(names[i], UNKNOWN, names[i]);
}

static void the_longest_names(void)
{
	const char *const forms[][2] = {
		{"", ""},	   {"cpu/", "/"},  {"cpu/", "=1/"}, {"cpu/event=", "/"},
		{"", "/x/"},	   {"sched:", ""}, {"", ":x"},	    {"perf::", ""},
		{"perf::cs:", ""}, {"", "::x"},	   {"mem:", ""},
	};
	char name[1024 + 1], filler[1024 + 1] = "";

	fixture_use("intel");
	memset(filler, 'z', 1024);
	for (size_t i = 0; i < LENGTH(forms); i++) {
		int room = 1024 - (int)(strlen(forms[i][0]) + strlen(forms[i][1]));

		CHECK_EQUAL(snprintf(name, sizeof(name), "%s%.*s%s", forms[i][0], room, filler,
				     forms[i][1]),
			    1024);
		CHECK_REFUSED(name, UNKNOWN, "zzz...: ");
	}
	snprintf(name, sizeof(name), "cpu/event=%01012d/k", 60);
	CHECK_EQUAL(strlen(name), 1024);
	CHECK_NAME(name, "4/0x3c k");
}

int main(void)
{
	modes();
	terms_and_aliases();
	raw_codes_and_breakpoints();
	tracepoints();
	hybrid_cpus();
	unlike_arm_cores_under_one_pmu();
	shortages();
	typos();
	paths();
	the_longest_names();
	return 0;
}
