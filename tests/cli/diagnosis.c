/* What doctor makes of machines that a test cannot have: each flaw gets its status and its cure. */
#include "cli/doctor/doctor.h"
#include "support/check.h"

static const char healthy[] =
	"{\"kernel\": \"6.12\", \"libpfm4_model\": \"skx\", \"paranoid\": 2, \"nmi_watchdog\": 0,"
	" \"descriptor_limit\": 1048576, \"descriptor_hard_limit\": 1048576,"
	" \"page_faults\": {\"ok\": true},"
	" \"simulator\": {\"known_work\": [{\"ok\": true}]},"
	" \"core_types\": [{\"pmu\": \"cpu\", \"vendor\": \"Intel\", \"table\": \"skx\","
	" \"title\": \"Skylake\", \"counters\": 4, \"user_reads\": true,"
	" \"known_work\": [{\"ok\": true}]}]}";

static const struct {
	const char *machine, *core; /* what differs from the healthy one */
	const char *topic, *status, *cure;
} flaws[] = {
	{"{\"libpfm4_model\": null}", "{}", "libpfm4", "note", "raw codes"},
	{"{\"nmi_watchdog\": 1}", "{}", "NMI watchdog", "note", "kernel.nmi_watchdog=0"},
	{"{\"descriptor_limit\": 64}", "{}", "Descriptors", "note", "ulimit -n"},
	{"{\"descriptor_limit\": 64, \"descriptor_hard_limit\": 64}", "{}", "Descriptors", "note",
	 "limits.conf"},
	{"{\"paranoid\": 3}", "{}", "Paranoid level", "note", "perf_event_paranoid=2"},
	{"{\"paranoid\": 4, \"perf_error\": {\"message\": \"no\"}}", "{}", "Paranoid level",
	 "problem", "perf_event_paranoid=2"},
	{"{\"seccomp\": true, \"perf_error\": {\"message\": \"no\"}}", "{}", "seccomp", "note",
	 "perf_event_open"},
	{"{\"page_faults\": {\"ok\": false}}", "{}", "Page faults", "problem", "Do not rely"},
	{"{\"simulator\": {\"missing\": \"no valgrind\"}}", "{}", "Simulator", "note",
	 "no valgrind"},
	{"{\"simulator\": {}}", "{}", "Simulator", "problem", "ezpm simulate ezpm doctor"},
	{"{\"simulator\": {\"known_work\": [{\"ok\": false}]}}", "{}", "Simulator", "problem",
	 "Do not rely"},
	{"{}", "{\"pmu\": null, \"counters\": 0}", "Core PMU", "problem", "ezpm simulate"},
	{"{}", "{\"table\": null}", "CPU", "note", "native events"},
	{"{}", "{\"pmu\": null, \"counters\": 0}", "Core PMU", "problem", "virtual PMU"},
	{"{}", "{\"counters\": 0}", "Core PMU", "problem", "holds the counters"},
	{"{}", "{\"counters\": 0, \"outside_cpuset\": true}", "Core PMU", "note", "cpuset"},
	{"{}", "{\"user_reads\": false}", "User-space reads", "note", "rdpmc"},
	{"{}", "{\"known_work\": [{\"ok\": true}, {\"ok\": false}]}", "Known work", "problem",
	 "Do not rely"},
};

static json_t *diagnose(const char *machine, const char *core)
{
	json_t *facts = json_loads(healthy, 0, NULL);

	CHECK_OK(json_object_update_new(facts, json_loads(machine, 0, NULL)));
	CHECK_OK(json_object_update_new(json_array_get(json_object_get(facts, "core_types"), 0),
					json_loads(core, 0, NULL)));
	json_t *findings = ez_diagnose(facts);
	json_decref(facts);
	return findings;
}

int main(void)
{
	const json_t *finding;

	unsetenv("EZPM_USER_READ");
	json_t *findings = diagnose("{}", "{}");
	CHECK(json_array_size(findings) > 10);
	for (size_t i = 0; (finding = json_array_get(findings, i)); i++)
		CHECK_CONTAINS("ok", ez_json_text_at(finding, "status"));
	json_decref(findings);

	for (size_t flaw = 0; flaw < LENGTH(flaws); flaw++) {
		findings = diagnose(flaws[flaw].machine, flaws[flaw].core);
		size_t i = 0;
		while ((finding = json_array_get(findings, i++)) &&
		       strcmp(ez_json_text_at(finding, "topic"), flaws[flaw].topic) != 0)
			;
		CHECK(finding && ez_json_text_at(finding, "cure"));
		CHECK_CONTAINS(ez_json_text_at(finding, "status"), flaws[flaw].status);
		CHECK_CONTAINS(ez_json_text_at(finding, "cure"), flaws[flaw].cure);
		json_decref(findings);
	}
	return 0;
}
