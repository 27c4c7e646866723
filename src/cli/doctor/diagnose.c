/* What the facts mean for a user, with a cure for each problem. */
#include "cli/doctor/doctor.h"

#include <unistd.h>

/* A thread on every CPU with a set of this size should not run out of descriptors. */
#define USUAL_SET 8
#define PROGRAMS_OWN_DESCRIPTORS 256

/* A note limits what can be counted, or how fast. A problem means no hardware counts to trust. */
#define OK "ok"
#define NOTE "note"
#define PROBLEM "problem"

static json_t *findings; /* of the diagnosis that is being made */

EZ_PRINTF(3) static void add(const char *status, const char *topic, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	json_array_append_new(findings,
			      json_pack("{s:s, s:s, s:o, s:n}", "topic", topic, "status", status,
					"text", json_vsprintf(format, arguments), "cure"));
	va_end(arguments);
}

/* For the finding that was added last. */
EZ_PRINTF(1) static void cure(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	json_object_set_new(json_array_get(findings, json_array_size(findings) - 1), "cure",
			    json_vsprintf(format, arguments));
	va_end(arguments);
}

static const char *text_or(const json_t *facts, const char *key, const char *otherwise)
{
	const char *text = ez_json_text_at(facts, key);
	return text ? text : otherwise;
}

static bool is_true_at(const json_t *facts, const char *key)
{
	return json_is_true(json_object_get(facts, key));
}

static const char *message_at(const json_t *facts, const char *key)
{
	return ez_json_text_at(json_object_get(facts, key), "message");
}

static void judge_system(const json_t *facts)
{
	const char *brand = ez_json_text_at(facts, "cpu");
	add(OK, "System", "libezpm " EZPM_VERSION ", Linux %s%s%s%s",
	    ez_json_text_at(facts, "kernel"), brand ? " on " : "", brand ? brand : "",
	    is_true_at(facts, "hypervisor") ? ", in a virtual machine" : "");
}

static void judge_cpu(const json_t *core)
{
	if (ez_json_text_at(core, "table")) {
		add(OK, "CPU", "%s (%s), which has portable names", ez_json_text_at(core, "title"),
		    ez_json_text_at(core, "table"));
		return;
	}
	add(NOTE, "CPU",
	    "%s family %#llx model %#llx has no names for FLOPs, loads, stores or misses",
	    text_or(core, "vendor", "unknown vendor's"), ez_json_number_at(core, "family"),
	    ez_json_number_at(core, "model"));
	cure("Count native events, or define those names in an event file; doctor then tests "
	     "them.");
}

static void judge_names(const json_t *facts)
{
	const char *model = ez_json_text_at(facts, "libpfm4_model");
	if (model) {
		add(OK, "libpfm4", "knows this CPU as %s", model);
	} else {
		add(NOTE, "libpfm4", "does not know this CPU's native events");
		cure("'ezpm import-events' takes them from perf or from a kernel's source. Without "
		     "that, perf's generic names and raw codes such as r01c0 work.");
	}

	const json_t *files = json_object_get(facts, "event_files");
	const json_t *errors = json_object_get(files, "errors");
	const json_int_t names = ez_json_number_at(files, "names");
	if (json_array_size(errors) > 0) {
		add(NOTE, "Event files", "%s%s",
		    ez_json_text_at(json_array_get(errors, 0), "message"),
		    json_array_size(errors) > 1 ? " ('ezpm list' shows more errors)" : "");
		cure("Correct the file. Its other lines still work.");
	} else if (names > 0) {
		add(OK, "Event files", "have %lld definitions for this CPU", names);
	}
}

static void judge_access(const json_t *facts)
{
	const char *refusal = message_at(facts, "perf_error");
	if (refusal) {
		add(PROBLEM, "perf access",
		    "none; only the thread's own accounts and plug-ins count");
		cure("%s", refusal);
	} else {
		add(OK, "perf access",
		    message_at(facts, "kernel_mode_error") ? "user mode only"
							   : "user and kernel mode");
	}

	const json_int_t level = ez_json_number_at(facts, "paranoid");
	if (json_is_null(json_object_get(facts, "paranoid"))) {
		add(NOTE, "Paranoid level", "not shown in /proc/sys");
		cure("Mount /proc, or boot a kernel built with CONFIG_PERF_EVENTS.");
	} else if (level > 2) {
		add(refusal ? PROBLEM : NOTE, "Paranoid level",
		    "%lld, at which Debian's and Ubuntu's kernels refuse all but CAP_SYS_ADMIN",
		    level);
		cure("As root: sysctl kernel.perf_event_paranoid=2");
	} else {
		add(OK, "Paranoid level", "%lld, so any user may count %s", level,
		    level == 2 ? "user mode only" : "user and kernel mode");
	}

	const bool filtered = is_true_at(facts, "seccomp");
	if (filtered && refusal) {
		add(NOTE, "seccomp", "a filter is on, and may be what refuses");
		cure("Allow perf_event_open in the container's or service's seccomp profile.");
	} else {
		add(OK, "seccomp",
		    filtered ? "a filter is on, and lets perf through" : "no filter");
	}
}

static void judge_limits(const json_t *facts, const json_t *first_core)
{
	const bool watchdog = ez_json_number_at(facts, "nmi_watchdog");
	if (watchdog && ez_json_number_at(first_core, "counters") > 0) {
		add(NOTE, "NMI watchdog", "on, and may hold a counter");
		cure("To free it, as root: sysctl kernel.nmi_watchdog=0");
	} else {
		add(OK, "NMI watchdog", watchdog ? "on" : "off");
	}

	const json_int_t soft = ez_json_number_at(facts, "descriptor_limit");
	const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	const long wanted = cpus * USUAL_SET + PROGRAMS_OWN_DESCRIPTORS;
	if (soft >= wanted) {
		add(OK, "Descriptors", "%lld; each thread takes up to one per counter", soft);
		return;
	}
	add(NOTE, "Descriptors", "%lld, which is tight for %ld threads with %d counters each", soft,
	    cpus, USUAL_SET);
	if (ez_json_number_at(facts, "descriptor_hard_limit") >= wanted)
		cure("Before the program, run: ulimit -n %ld", wanted);
	else
		cure("Have root raise nofile to %ld in /etc/security/limits.conf", wanted);
}

static void judge_errata(const json_t *core)
{
	const bool hybrid = is_true_at(core, "hidden_hybrid");
	if (hybrid || is_true_at(core, "unknown_to_kernel")) {
		add(NOTE, "Kernel",
		    hybrid ? "is older than this CPU and cannot tell P-cores from E-cores, so "
			     "only events that mean the same on both count"
			   : "is older than this CPU, so some sets that would fit are refused, "
			     "and so are offcore events");
		cure("Boot a newer kernel.");
	}
	const json_int_t unusable = ez_json_number_at(core, "unusable_counters");
	if (unusable > 0) {
		add(NOTE, "Erratum",
		    "%lld of the counters cannot count user mode alone, so sets have to do without "
		    "them",
		    unusable);
		cure("Count a larger set in several passes; 'ezpm check' prints a split.");
	}
}

static void judge_user_reads(const json_t *core)
{
	const char *vendor = text_or(core, "vendor", ""), *pmu = text_or(core, "pmu", "the PMU");
	if (!ez_options_from_environment().user_read) {
		add(NOTE, "User-space reads",
		    "turned off, so each begin and end makes a system call");
		cure("Unset EZPM_USER_READ.");
	} else if (is_true_at(core, "user_reads")) {
		add(OK, "User-space reads", "allowed on %s", pmu);
	} else {
		add(NOTE, "User-space reads",
		    "not allowed on %s, so each begin and end makes a system call", pmu);
		if (strcmp(vendor, "Arm") == 0)
			cure("As root, on Linux 5.17 or later: sysctl kernel.perf_user_access=1");
		else if (strcmp(vendor, "POWER") == 0)
			cure("None is needed: libezpm reads this CPU's counters through the "
			     "kernel.");
		else
			cure("As root: echo 1 | tee " EZ_PMU_ROOT "/cpu*/rdpmc");
	}
}

static const char *definition_of(const json_t *core, const json_t *item)
{
	return ez_json_text_at(json_object_get(core, "definitions"), text_or(item, "event", ""));
}

static void blame_definition(const json_t *core, const json_t *item, const char *what)
{
	add(PROBLEM, "Event files", "%s: %s", ez_json_text_at(item, "event"), what);
	cure("Correct or remove the definition at %s.", definition_of(core, item));
}

/* The library refuses these names, so no count is wrong. Those with one cause share a note. */
static void judge_gaps(const json_t *core)
{
	const json_t *gaps = json_object_get(core, "gaps");
	char *names = NULL;
	for (size_t i = 0; i < json_array_size(gaps); i++) {
		const json_t *gap = json_array_get(gaps, i), *next = json_array_get(gaps, i + 1);
		if (definition_of(core, gap)) {
			blame_definition(core, gap, ez_json_text_at(gap, "cause"));
			continue;
		}
		ez_append_item(&names, "%s", ez_json_text_at(gap, "event"));
		if (!definition_of(core, next) &&
		    json_equal(json_object_get(gap, "cause"), json_object_get(next, "cause")))
			continue;
		const char *remedy = ez_json_text_at(gap, "remedy");
		add(NOTE, "Known gap", "%s: %s", names, ez_json_text_at(gap, "cause"));
		cure("%s.", *remedy ? remedy : "Count another event from 'ezpm list'");
		free(names);
		names = NULL;
	}
}

/* The results of one event are adjacent. */
static bool same_event(const json_t *first, const json_t *second)
{
	return json_equal(json_object_get(first, "event"), json_object_get(second, "event"));
}

static void judge_known_work(const json_t *core)
{
	const json_t *results = json_object_get(core, "known_work"), *blamed = NULL;
	const size_t count = json_array_size(results);
	size_t wrong = 0;
	for (size_t i = 0; i < count; i++) {
		const json_t *result = json_array_get(results, i);
		if (is_true_at(result, "ok"))
			continue;
		if (!definition_of(core, result)) {
			wrong++;
		} else if (!same_event(result, blamed)) {
			blame_definition(
				core, result,
				"it gives the counts marked with ! below, which are wrong");
			blamed = result;
		}
	}
	if (wrong > 0) {
		add(PROBLEM, "Known work", "%zu of %zu counts failed or are off by more than 1%%",
		    wrong, count);
		cure("Do not rely on the events marked with ! below. 'ezpm explain EVENT' has "
		     "their "
		     "caveats; if none applies, report the output of 'ezpm doctor --json' as a "
		     "bug.");
	}
	if (wrong > 0 || blamed || count == 0)
		return;
	add(OK, "Known work", "all %zu counts are within 1%%", count);
	for (size_t i = 0; i < count; i++) {
		const json_t *result = json_array_get(results, i);
		if (definition_of(core, result) &&
		    !same_event(result, json_array_get(results, i + 1)))
			add(OK, "Event files", "%s, from %s, is among them",
			    ez_json_text_at(result, "event"), definition_of(core, result));
	}
}

static void judge_presets(const json_t *core)
{
	static const char *const misses[] = {"PAPI_L1_DCM", "PAPI_L2_TCM", "PAPI_L3_TCM"};
	const json_t *presets = json_object_get(core, "presets");
	EZ_AUTO char *text = NULL;
	for (size_t i = 0; i < sizeof(misses) / sizeof(*misses); i++) {
		const json_t *count = json_object_get(presets, misses[i]);
		if (json_is_real(count))
			ez_append(&text, "%s %.2f %s",
				  text ? "," : "; a load of a flushed line reads",
				  json_real_value(count), misses[i]);
	}
	add(OK, "PAPI's presets", "%zu count%s", json_object_size(presets), text ? text : "");
}

static void judge_pmu(const json_t *facts, const json_t *core)
{
	const char *pmu = ez_json_text_at(core, "pmu");
	const json_int_t counters = ez_json_number_at(core, "counters");
	if (counters > 0) {
		add(OK, "Core PMU", "%s runs %lld general counters at once", pmu ? pmu : "it",
		    counters);
		judge_errata(core);
		judge_user_reads(core);
		judge_gaps(core);
		judge_known_work(core);
		judge_presets(core);
	} else if (is_true_at(core, "outside_cpuset")) {
		add(NOTE, "Core PMU",
		    "%s was not tested, since this process may not run on its CPUs", pmu);
		cure("Run doctor in a job whose cpuset has them.");
	} else if (!pmu) {
		add(PROBLEM, "Core PMU", "none, so no hardware event counts");
		cure("Run programs under 'ezpm simulate', which needs none. For real counts, turn "
		     "on "
		     "the virtual PMU (QEMU: -cpu host,pmu=on), or move to bare metal.");
	} else if (message_at(facts, "perf_error")) {
		add(PROBLEM, "Core PMU", "%s is out of reach", pmu);
		cure("Get perf access, as described above, or run programs under 'ezpm simulate'.");
	} else {
		add(PROBLEM, "Core PMU", "%s runs no counter", pmu);
		cure("%s", text_or(json_object_get(core, "error"), "message",
				   "Stop the program that holds the counters, such as a "
				   "system-wide perf."));
	}
}

static void judge_simulator(const json_t *simulator)
{
	const json_t *results = json_object_get(simulator, "known_work");
	const size_t count = json_array_size(results);
	size_t wrong = 0;

	for (size_t i = 0; i < count; i++)
		wrong += !is_true_at(json_array_get(results, i), "ok");
	if (ez_json_text_at(simulator, "missing")) {
		add(NOTE, "Simulator", "none, so 'ezpm simulate' does not work");
		cure("It is missing because %s.", ez_json_text_at(simulator, "missing"));
	} else if (count == 0) {
		add(PROBLEM, "Simulator", "does not run");
		cure("'ezpm simulate ezpm doctor' shows why. After an upgrade of Valgrind, build "
		     "libezpm again.");
	} else if (wrong > 0) {
		add(PROBLEM, "Simulator", "%zu of %zu counts failed or are off by more than 1%%",
		    wrong, count);
		cure("Do not rely on the simulated events marked with ! below. Build libezpm with "
		     "another release of Valgrind.");
	} else {
		add(OK, "Simulator", "all %zu counts of known work are within 1%%", count);
	}
}

static void judge_accounts(const json_t *facts)
{
	const json_t *faults = json_object_get(facts, "page_faults");
	const bool right = is_true_at(faults, "ok");
	add(right ? OK : PROBLEM, "Page faults", "%lld expected, %lld counted",
	    ez_json_number_at(faults, "expected"), ez_json_number_at(faults, "counted"));
	if (!right)
		cure("Do not rely on page-faults here; a sandbox may keep no such account.");

	const json_t *intervals = json_object_get(facts, "empty_intervals"), *interval;
	for (size_t i = 0; (interval = json_array_get(intervals, i)); i++) {
		const json_t *events = json_object_get(interval, "events");
		const char *first = json_string_value(json_array_get(events, 0));
		const char *second = json_string_value(json_array_get(events, 1));
		add(OK, "Empty interval", "%s%s%s: costs %lld ns, reads %lld %s", first,
		    second ? "," : "", second ? second : "",
		    ez_json_number_at(interval, "nanoseconds"),
		    ez_json_number_at(interval, "reads"), second ? first : "ns");
	}
}

json_t *ez_diagnose(const json_t *facts)
{
	const json_t *cores = json_object_get(facts, "core_types");

	findings = json_array();
	if (!cores) {
		judge_simulator(json_object_get(facts, "simulator"));
		return findings;
	}
	judge_system(facts);
	for (size_t i = 0; i < json_array_size(cores); i++)
		judge_cpu(json_array_get(cores, i));
	judge_names(facts);
	judge_access(facts);
	judge_limits(facts, json_array_get(cores, 0));
	for (size_t i = 0; i < json_array_size(cores); i++)
		judge_pmu(facts, json_array_get(cores, i));
	judge_simulator(json_object_get(facts, "simulator"));
	judge_accounts(facts);
	return findings;
}
