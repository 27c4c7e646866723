/* What the facts about one core type mean for a user. */
#include <stdlib.h>
#include <string.h>

#include "cli/doctor/findings.h"
#include "lib/tool.h"

static void judge_errata(json_t *findings, const json_t *core)
{
	if (is_true_at(core, "hidden_hybrid"))
		add(findings, "Kernel", NOTE,
		    json_string("is older than this CPU and cannot tell P-cores from E-cores, so "
				"only events that mean the same on both count"),
		    "Boot a newer kernel.");
	else if (is_true_at(core, "unknown_to_kernel"))
		add(findings, "Kernel", NOTE,
		    json_string("is older than this CPU, so some sets that would fit are refused, "
				"and so are offcore events"),
		    "Boot a newer kernel.");
	if (ez_json_number_at(core, "unusable_counters") > 0)
		add(findings, "Erratum", NOTE,
		    json_sprintf("%lld of the counters cannot count user mode alone, so sets have "
				 "to do without them",
				 ez_json_number_at(core, "unusable_counters")),
		    "Count a larger set in several passes; 'ezpm check' prints a split.");
}

static void judge_user_reads(json_t *findings, const json_t *core)
{
	const char *vendor = ez_json_text_at(core, "vendor");
	const char *pmu = ez_json_text_at(core, "pmu");
	const char *cure = "As root: echo 1 | tee " EZ_PMU_ROOT "/cpu*/rdpmc";
	if (vendor && strcmp(vendor, "Arm") == 0)
		cure = "As root, on Linux 5.17 or later: sysctl kernel.perf_user_access=1";
	else if (vendor && strcmp(vendor, "POWER") == 0)
		cure = "None is needed: libezpm reads this CPU's counters through the kernel.";

	if (!ez_options_from_environment().user_read)
		add(findings, "User-space reads", NOTE,
		    json_string("turned off, so each begin and end makes a system call"),
		    "Unset EZPM_USER_READ.");
	else if (is_true_at(core, "user_reads"))
		add(findings, "User-space reads", OK,
		    json_sprintf("allowed on %s", pmu ? pmu : "the PMU"), NULL);
	else
		add(findings, "User-space reads", NOTE,
		    json_sprintf("not allowed on %s, so each begin and end makes a system call",
				 pmu ? pmu : "the PMU"),
		    cure);
}

static const char *definition_of(const json_t *core, const json_t *item)
{
	const char *event = ez_json_text_at(item, "event");
	return event ? ez_json_text_at(json_object_get(core, "definitions"), event) : NULL;
}

static void blame_definition(json_t *findings, const json_t *core, const json_t *item,
			     const char *what)
{
	char *cure =
		ez_format("Correct or remove the definition at %s.", definition_of(core, item));
	add(findings, "Event files", PROBLEM,
	    json_sprintf("%s: %s", ez_json_text_at(item, "event"), what), cure);
	free(cure);
}

/* The library refuses these names, so no count is wrong. Those with one cause share a note. */
static void judge_gaps(json_t *findings, const json_t *core)
{
	const json_t *gaps = json_object_get(core, "gaps");
	char *names = NULL;
	for (size_t i = 0; i < json_array_size(gaps); i++) {
		const json_t *gap = json_array_get(gaps, i), *next = json_array_get(gaps, i + 1);
		if (definition_of(core, gap)) {
			blame_definition(findings, core, gap, ez_json_text_at(gap, "cause"));
			continue;
		}
		ez_append(&names, "%s%s", names ? ", " : "", ez_json_text_at(gap, "event"));
		if (!definition_of(core, next) &&
		    json_equal(json_object_get(gap, "cause"), json_object_get(next, "cause")))
			continue;
		const char *remedy = ez_json_text_at(gap, "remedy");
		char *cure =
			ez_format("%s.", *remedy ? remedy : "Count another event from 'ezpm list'");
		add(findings, "Known gap", NOTE,
		    json_sprintf("%s: %s", names, ez_json_text_at(gap, "cause")), cure);
		free(cure);
		free(names);
		names = NULL;
	}
}

static void judge_known_work(json_t *findings, const json_t *core)
{
	const json_t *results = json_object_get(core, "known_work"), *blamed = NULL;
	size_t wrong = 0, wrong_by_file = 0;
	for (size_t i = 0; i < json_array_size(results); i++) {
		const json_t *result = json_array_get(results, i);
		if (is_true_at(result, "ok"))
			continue;
		if (!definition_of(core, result)) {
			wrong++;
			continue;
		}
		wrong_by_file++;
		if (!json_equal(json_object_get(blamed, "event"), json_object_get(result, "event")))
			blame_definition(
				findings, core, result,
				"it gives the counts marked with ! below, which are wrong");
		blamed = result;
	}
	if (wrong > 0)
		add(findings, "Known work", PROBLEM,
		    json_sprintf("%zu of %zu counts failed or are off by more than 1%%", wrong,
				 json_array_size(results)),
		    "Do not rely on the events marked with ! below. 'ezpm explain EVENT' has their "
		    "caveats; if none applies, report the output of 'ezpm doctor --json' as a "
		    "bug.");
	if (wrong + wrong_by_file > 0 || json_array_size(results) == 0)
		return;
	add(findings, "Known work", OK,
	    json_sprintf("all %zu counts are within 1%%", json_array_size(results)), NULL);
	const char *event;
	json_t *origin;
	json_object_foreach(json_object_get(core, "definitions"), event, origin)
	{
		for (size_t i = 0; i < json_array_size(results); i++) {
			if (strcmp(ez_json_text_at(json_array_get(results, i), "event"), event) !=
			    0)
				continue;
			add(findings, "Event files", OK,
			    json_sprintf("%s, from %s, is among them", event,
					 json_string_value(origin)),
			    NULL);
			break;
		}
	}
}

static void judge_presets(json_t *findings, const json_t *core)
{
	static const char *const misses[] = {"PAPI_L1_DCM", "PAPI_L2_TCM", "PAPI_L3_TCM"};
	const json_t *presets = json_object_get(core, "presets");
	char *text = NULL;
	for (size_t i = 0; i < sizeof(misses) / sizeof(*misses); i++) {
		const json_t *count = json_object_get(presets, misses[i]);
		if (json_is_real(count))
			ez_append(&text, "%s %.2f %s",
				  text ? "," : "; a load of a flushed line reads",
				  json_real_value(count), misses[i]);
	}
	add(findings, "PAPI's presets", OK,
	    json_sprintf("%zu count%s", json_object_size(presets), text ? text : ""), NULL);
	free(text);
}

void ez_diagnose_core_type(json_t *findings, const json_t *facts, const json_t *core)
{
	const char *pmu = ez_json_text_at(core, "pmu");
	const json_int_t counters = ez_json_number_at(core, "counters");
	if (counters > 0) {
		add(findings, "Core PMU", OK,
		    json_sprintf("%s runs %lld general counters at once", pmu ? pmu : "it",
				 counters),
		    NULL);
		judge_errata(findings, core);
		judge_user_reads(findings, core);
		judge_gaps(findings, core);
		judge_known_work(findings, core);
		judge_presets(findings, core);
	} else if (is_true_at(core, "outside_cpuset")) {
		add(findings, "Core PMU", NOTE,
		    json_sprintf("%s was not tested, since this process may not run on its CPUs",
				 pmu),
		    "Run doctor in a job whose cpuset has them.");
	} else if (!pmu) {
		add(findings, "Core PMU", PROBLEM, json_string("none, so no hardware event counts"),
		    "In a virtual machine, turn on the virtual PMU (QEMU: -cpu host,pmu=on), or "
		    "move to bare metal. 'ezpm list' shows what counts without one.");
	} else if (message_at(facts, "perf_error")) {
		add(findings, "Core PMU", PROBLEM, json_sprintf("%s is out of reach", pmu),
		    "Get perf access, as described above.");
	} else {
		add(findings, "Core PMU", PROBLEM, json_sprintf("%s runs no counter", pmu),
		    message_at(core, "error") ? message_at(core, "error")
					      : "Stop the program that holds the counters, such as "
						"a system-wide perf.");
	}
}
