/* What the facts mean for a user, with a cure for each problem. */
#include "cli/doctor/doctor.h"

#include <unistd.h>

#include "cli/doctor/findings.h"

/* A thread on every CPU with a set of this size should not run out of descriptors. */
#define USUAL_SET 8
#define PROGRAMS_OWN_DESCRIPTORS 256

static void judge_cpu(json_t *findings, const json_t *facts)
{
	const char *brand = ez_json_text_at(facts, "cpu");
	add(findings, "System", OK,
	    json_sprintf("libezpm " EZPM_VERSION ", Linux %s%s%s%s",
			 ez_json_text_at(facts, "kernel"), brand ? " on " : "", brand ? brand : "",
			 is_true_at(facts, "hypervisor") ? ", in a virtual machine" : ""),
	    NULL);

	size_t i;
	const json_t *core;
	for (i = 0; (core = json_array_get(json_object_get(facts, "core_types"), i)); i++) {
		const char *vendor = ez_json_text_at(core, "vendor");
		if (ez_json_text_at(core, "table"))
			add(findings, "CPU", OK,
			    json_sprintf("%s (%s), which has portable names",
					 ez_json_text_at(core, "title"),
					 ez_json_text_at(core, "table")),
			    NULL);
		else
			add(findings, "CPU", NOTE,
			    json_sprintf(
				    "%s family %#llx model %#llx has no names for FLOPs, loads, "
				    "stores or misses",
				    vendor ? vendor : "unknown vendor's",
				    ez_json_number_at(core, "family"),
				    ez_json_number_at(core, "model")),
			    "Count native events, or define those names in an event file; doctor "
			    "then tests them.");
	}
}

static void judge_names(json_t *findings, const json_t *facts)
{
	const char *model = ez_json_text_at(facts, "libpfm4_model");
	const json_t *files = json_object_get(facts, "event_files");
	const json_t *errors = json_object_get(files, "errors");
	const json_int_t names = ez_json_number_at(files, "names");
	if (model)
		add(findings, "libpfm4", OK, json_sprintf("knows this CPU as %s", model), NULL);
	else
		add(findings, "libpfm4", NOTE,
		    json_string("does not know this CPU's native events"),
		    "'ezpm import-events' takes them from perf or from a kernel's source. Without "
		    "that, perf's generic names and raw codes such as r01c0 work.");
	if (json_array_size(errors) > 0)
		add(findings, "Event files", NOTE,
		    json_sprintf("%s%s", ez_json_text_at(json_array_get(errors, 0), "message"),
				 json_array_size(errors) > 1 ? " ('ezpm list' shows more errors)"
							     : ""),
		    "Correct the file. Its other lines still work.");
	else if (names > 0)
		add(findings, "Event files", OK,
		    json_sprintf("have %lld definitions for this CPU", names), NULL);
}

static void judge_access(json_t *findings, const json_t *facts)
{
	const char *refusal = message_at(facts, "perf_error");
	const bool user_only = message_at(facts, "kernel_mode_error");
	const json_int_t level = ez_json_number_at(facts, "paranoid");
	const bool filtered = is_true_at(facts, "seccomp");

	if (refusal)
		add(findings, "perf access", PROBLEM,
		    json_string("none; only the thread's own accounts and plug-ins count"),
		    refusal);
	else
		add(findings, "perf access", OK,
		    json_string(user_only ? "user mode only" : "user and kernel mode"), NULL);

	if (json_is_null(json_object_get(facts, "paranoid")))
		add(findings, "Paranoid level", NOTE, json_string("not shown in /proc/sys"),
		    "Mount /proc, or boot a kernel built with CONFIG_PERF_EVENTS.");
	else if (level > 2)
		add(findings, "Paranoid level", refusal ? PROBLEM : NOTE,
		    json_sprintf("%lld, at which Debian's and Ubuntu's kernels refuse all but "
				 "CAP_SYS_ADMIN",
				 level),
		    "As root: sysctl kernel.perf_event_paranoid=2");
	else
		add(findings, "Paranoid level", OK,
		    json_sprintf("%lld, so any user may count %s", level,
				 level == 2 ? "user mode only" : "user and kernel mode"),
		    NULL);

	if (filtered && refusal)
		add(findings, "seccomp", NOTE,
		    json_string("a filter is on, and may be what refuses"),
		    "Allow perf_event_open in the container's or service's seccomp profile.");
	else
		add(findings, "seccomp", OK,
		    json_string(filtered ? "a filter is on, and lets perf through" : "no filter"),
		    NULL);
}

static void judge_limits(json_t *findings, const json_t *facts)
{
	const bool has_counters = ez_json_number_at(
		json_array_get(json_object_get(facts, "core_types"), 0), "counters");
	if (!ez_json_number_at(facts, "nmi_watchdog"))
		add(findings, "NMI watchdog", OK, json_string("off"), NULL);
	else if (has_counters)
		add(findings, "NMI watchdog", NOTE, json_string("on, and may hold a counter"),
		    "To free it, as root: sysctl kernel.nmi_watchdog=0");
	else
		add(findings, "NMI watchdog", OK, json_string("on"), NULL);

	const json_int_t soft = ez_json_number_at(facts, "descriptor_limit");
	const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
	const long wanted = cpus * USUAL_SET + PROGRAMS_OWN_DESCRIPTORS;
	if (soft >= wanted) {
		add(findings, "Descriptors", OK,
		    json_sprintf("%lld; each thread takes up to one per counter", soft), NULL);
		return;
	}
	json_t *cure =
		json_sprintf(ez_json_number_at(facts, "descriptor_hard_limit") >= wanted
				     ? "Before the program, run: ulimit -n %ld"
				     : "Have root raise nofile to %ld in /etc/security/limits.conf",
			     wanted);
	add(findings, "Descriptors", NOTE,
	    json_sprintf("%lld, which is tight for %ld threads with %d counters each", soft, cpus,
			 USUAL_SET),
	    json_string_value(cure));
	json_decref(cure);
}

static void judge_accounts(json_t *findings, const json_t *facts)
{
	const json_t *faults = json_object_get(facts, "page_faults");
	const bool right = is_true_at(faults, "ok");
	add(findings, "Page faults", right ? OK : PROBLEM,
	    json_sprintf("%lld expected, %lld counted", ez_json_number_at(faults, "expected"),
			 ez_json_number_at(faults, "counted")),
	    right ? NULL : "Do not rely on page-faults here; a sandbox may keep no such account.");

	size_t i;
	const json_t *interval;
	for (i = 0; (interval = json_array_get(json_object_get(facts, "empty_intervals"), i));
	     i++) {
		const json_t *events = json_object_get(interval, "events");
		const char *first = json_string_value(json_array_get(events, 0));
		const char *second = json_string_value(json_array_get(events, 1));
		add(findings, "Empty interval", OK,
		    json_sprintf("%s%s%s: costs %lld ns, reads %lld %s", first, second ? "," : "",
				 second ? second : "", ez_json_number_at(interval, "nanoseconds"),
				 ez_json_number_at(interval, "reads"), second ? first : "ns"),
		    NULL);
	}
}

json_t *ez_diagnose(const json_t *facts)
{
	json_t *findings = json_array();
	judge_cpu(findings, facts);
	judge_names(findings, facts);
	judge_access(findings, facts);
	judge_limits(findings, facts);
	size_t i;
	const json_t *core;
	for (i = 0; (core = json_array_get(json_object_get(facts, "core_types"), i)); i++)
		ez_diagnose_core_type(findings, facts, core);
	judge_accounts(findings, facts);
	return findings;
}
