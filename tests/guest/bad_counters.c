/* Counters and codes that the kernel takes for an event, though they do not count it. */
#include "guest/mixed_work.h"

#define TURNS 20000UL

struct restricted {
	const char *name;
	unsigned long per_turn;
};

static const char *const loads[] = {"r81d0", "r82d0", "r83d0", "r10081d0"};
static const char *const anywhere[] = {"r10c0", "r1c4", "r10c4", "r20c4"};

/* The restricted event comes last, where the kernel would give it the highest counter. */
static int set_after(const char *const *others, int count, const struct restricted *event)
{
	int ids[5];

	for (int i = 0; i <= count; i++) {
		const char *name = i < count ? others[i] : event->name;
		char whole[64];

		snprintf(whole, sizeof(whole), in_guest("hybrid") ? "cpu_core/%s/" : "%s", name);
		CHECK((ids[i] = ezpm_lookup(whole)) > 0);
	}
	return ezpm_set_events(ids, count + 1);
}

static void check_count(int position, unsigned long per_turn)
{
	unsigned long counts[5];

	CHECK_OK(ezpm_begin());
	mixed_work(TURNS);
	CHECK_OK(ezpm_end(counts));
	CHECK_BETWEEN(counts[position], per_turn * TURNS, per_turn * TURNS + 2 * CALL_INSTRUCTIONS);
}

static void check_restricted(const struct restricted *event)
{
	for (int count = 0; count <= 4; count++) {
		CHECK_OK(set_after(anywhere, count, event));
		check_count(count, event->per_turn);
		if (count == 4)
			break;
		CHECK_OK(set_after(loads, count, event));
		check_count(count, event->per_turn);
	}
	/* On an E-core, nothing shows which counters the P-cores will give. */
	for (int cpu = in_guest("hybrid"); cpu >= 0; cpu--) {
		move_to_cpu(cpu);
		CHECK_EQUAL(set_after(loads, 4, event), EZPM_ERR_CONFLICT);
	}
	setenv("EZPM_MULTIPLEX", "1", 1);
	CHECK_EQUAL(set_after(loads, 4, event), EZPM_ERR_CONFLICT);
	unsetenv("EZPM_MULTIPLEX");
}

static void restricted_events(void)
{
	static const struct restricted skylake[] = {{"r1d3", 1}, {"PAPI_MEM_RCY", 6}},
				       golden_cove[] = {
					       {"r50005a3", 8}, {"r60006a3", 8}, {"rc000ca3", 8}};

	for (size_t i = 0; on_cpu("skylake-no-smt") && i < LENGTH(skylake); i++)
		check_restricted(&skylake[i]);
	for (size_t i = 0; !on_cpu("skylake-no-smt") && i < LENGTH(golden_cove); i++)
		check_restricted(&golden_cove[i]);
	if (on_cpu("sapphirerapids"))
		check_restricted(&(struct restricted){"CYCLE_ACTIVITY:STALLS_L3_MISS", 8});
}

/* Without rdpmc nothing shows an event's counter, so only the kernel's own limits can serve. */
static void limits_that_the_kernel_knows(void)
{
	CHECK_OK(SET_EVENTS("LOADS_RETIRED"));
	check_count(0, 8);
	CHECK_REFUSED(ezpm_lookup("PAPI_BR_CN"), EZPM_ERR_UNSUPPORTED, "rdpmc");
}

/* As 'ezpm import-events' writes them. */
static void fixed_counter_codes(void)
{
	FILE *file = fopen("imported.events", "w");

	CHECK(file);
	fputs("[intel family=6 model=0xbd core=efficiency]\n"
	      "topdown_bad_speculation.all = config=0x500\n"
	      "topdown_fe_bound.all = config=0x600\n"
	      "topdown_retiring.all = config=0x700\n",
	      file);
	CHECK_OK(fclose(file));
	setenv("EZPM_EVENT_PATH", ".", 1);
	move_to_cpu(1);
	CHECK_OK(SET_EVENTS("topdown_bad_speculation.all", "topdown_fe_bound.all",
			    "topdown_retiring.all", "r200"));
	check_count(1, 10);
	check_count(2, 30);
	check_count(3, 20);
	CHECK_OK(SET_EVENTS("topdown_bad_speculation.all"));
	check_count(0, 40);
	CHECK_REFUSED(ezpm_lookup("cpu_core/r500/"), EZPM_ERR_UNSUPPORTED, "would count 0");
	CHECK_REFUSED(ezpm_lookup("cpu_atom/r400/"), EZPM_ERR_UNSUPPORTED, "would count 0");
	CHECK_REFUSED(ezpm_lookup("r800"), EZPM_ERR_UNSUPPORTED, "would count 0");
}

/* The P-cores' code for scalar FLOPs means something else on an E-core. */
static void code_of_one_core_type(void)
{
	unsigned long count;

	CHECK_OK(SET_EVENTS("r1c7"));
	check_count(0, 1);
	move_to_cpu(1);
	CHECK_OK(ezpm_begin());
	mixed_work(TURNS);
	CHECK_REFUSED(ezpm_end(&count), EZPM_ERR_INCOMPLETE, "lacks this event");
	move_to_cpu(0);
}

static void libpfm_forced_to_another_cpu(void)
{
	setenv("LIBPFM_FORCE_PMU", "amd64_fam19h_zen3", 1);
	CHECK_REFUSED(ezpm_lookup("RETIRED_BRANCH_INSTRUCTIONS"), EZPM_ERR_UNSUPPORTED,
		      "LIBPFM_FORCE_PMU");
	CHECK_OK(SET_EVENTS("BRANCHES_RETIRED"));
	check_count(0, 1);
}

static void libpfm_forced_to_this_cpu(void)
{
	setenv("LIBPFM_FORCE_PMU", "spr", 1);
	CHECK_OK(SET_EVENTS("BR_INST_RETIRED:ALL_BRANCHES"));
	check_count(0, 1);
}

int main(void)
{
	setenv("EZPM_QUIET", "1", 1);
	move_to_cpu(0);
	CHECK_OK(ezpm_initialize());
	if (on_cpu("sapphirerapids")) {
		in_child(libpfm_forced_to_another_cpu);
		in_child(libpfm_forced_to_this_cpu);
	}
	if (on_cpu("alderlake"))
		in_child(code_of_one_core_type);
	if (on_cpu("lunarlake"))
		fixed_counter_codes();
	else if (on_cpu("broadwell"))
		limits_that_the_kernel_knows();
	else
		with_and_without_user_reads(restricted_events);
	return 0;
}
