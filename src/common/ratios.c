#include "common/ratios.h"

#include <stdlib.h>
#include <string.h>

#include "common/lists.h"
#include "common/messages.h"
#include "lib/tool.h"

#define CYCLES "CPU_CYCLES"
#define INSTRUCTIONS "INSTRUCTIONS_RETIRED"
#define FLOPS "FP_OPS_RETIRED"
#define SLOTS "TOPDOWN_SLOTS"

static const struct ez_ratio built_in[] = {
	{"IPC", INSTRUCTIONS, CYCLES, .scale = EZ_RATIO_PLAIN, .main = true},
	{"FLOP/s", FLOPS, "wall-clock", .scale = EZ_RATIO_PER_SECOND, .main = true},
	{"FLOP/CPU-s", FLOPS, "task-clock", .scale = EZ_RATIO_PER_SECOND},
	{"SP-FLOP/s", "FP_OPS_SINGLE", "wall-clock", .scale = EZ_RATIO_PER_SECOND, .main = true},
	{"SP-FLOP/CPU-s", "FP_OPS_SINGLE", "task-clock", .scale = EZ_RATIO_PER_SECOND},
	{"DP-FLOP/s", "FP_OPS_DOUBLE", "wall-clock", .scale = EZ_RATIO_PER_SECOND, .main = true},
	{"DP-FLOP/CPU-s", "FP_OPS_DOUBLE", "task-clock", .scale = EZ_RATIO_PER_SECOND},
	{"job-FLOP/s", FLOPS, "wall-clock", .scale = EZ_RATIO_JOB_PER_SECOND, .main = true},
	{"FLOP/byte", FLOPS, "BYTES_LOADED", .scale = EZ_RATIO_PLAIN, .main = true,
	 .second_divisor = "BYTES_STORED"},
	{"FLOP/mem-byte", FLOPS, "MEMORY_BYTES", .scale = EZ_RATIO_PLAIN, .main = true},
	{"bytes/s", "BYTES_LOADED", "wall-clock", .scale = EZ_RATIO_JOB_PER_SECOND,
	 .second_dividend = "BYTES_STORED"},
	{"mem-bytes/s", "MEMORY_BYTES", "wall-clock", .scale = EZ_RATIO_JOB_PER_SECOND,
	 .main = true},
	{"vector-share", "FP_OPS_VECTOR", FLOPS, .scale = EZ_RATIO_SHARE, .main = true},
	{"FLOP/cycle", FLOPS, CYCLES, .scale = EZ_RATIO_PLAIN, .main = true},
	{"FLOP/access", FLOPS, "LOADS_RETIRED", .scale = EZ_RATIO_PLAIN,
	 .second_divisor = "STORES_RETIRED"},
	{"L1D-MPKI", "L1D_MISSES", INSTRUCTIONS, .scale = EZ_RATIO_PER_THOUSAND, .main = true},
	{"L2-MPKI", "L2_MISSES", INSTRUCTIONS, .scale = EZ_RATIO_PER_THOUSAND},
	{"LLC-MPKI", "LLC_MISSES", INSTRUCTIONS, .scale = EZ_RATIO_PER_THOUSAND, .main = true},
	{"branch-MPKI", "BRANCH_MISSES", INSTRUCTIONS, .scale = EZ_RATIO_PER_THOUSAND,
	 .main = true},
	{"misses/branch", "BRANCH_MISSES", "BRANCHES_RETIRED", .scale = EZ_RATIO_PLAIN},
	{"CPU-use", "task-clock", "wall-clock", .scale = EZ_RATIO_PLAIN, .main = true},
	{"faults/s", "page-faults", "wall-clock", .scale = EZ_RATIO_PER_SECOND},
	{"switches/s", "context-switches", "wall-clock", .scale = EZ_RATIO_PER_SECOND},
	{"retiring", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"bad-speculation", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"front-end-bound", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"back-end-bound", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"smt-contention", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"memory-bound", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
	{"core-bound", SLOTS, SLOTS, .scale = EZ_RATIO_TOP_DOWN, .main = true},
};

#define BUILT_IN (sizeof(built_in) / sizeof(*built_in))

/* Each row is a meaning, as recordings have it, and then the other names of that event. */
static const char *const synonyms[][8] = {
	{"cycles", CYCLES, "CPU_OP_CYCLES.ALL", "PAPI_TOT_CYC", "cpu-cycles", "cycles:u"},
	{"instructions", INSTRUCTIONS, "PAPI_TOT_INS", "instructions:u"},
	{"flops", FLOPS, "PAPI_FP_OPS"},
	{"flops-single", "FP_OPS_SINGLE", "PAPI_SP_OPS"},
	{"flops-double", "FP_OPS_DOUBLE", "PAPI_DP_OPS"},
	{"loads", "LOADS_RETIRED", "PAPI_LD_INS"},
	{"stores", "STORES_RETIRED", "PAPI_SR_INS"},
	{"l1d-misses", "L1D_MISSES", "PAPI_L1_DCM"},
	{"llc-misses", "LLC_MISSES", "PAPI_L3_TCM"},
	{"branches", "BRANCHES_RETIRED", "PAPI_BR_INS", "branch-instructions", "branches:u"},
	{"branch-misses", "BRANCH_MISSES", "PAPI_BR_MSP", "branch-misses:u"},
	{"page-faults", "faults"},
	{"context-switches", "cs"},
};

static struct ez_ratio **users;
static size_t user_count;

size_t ez_ratio_count(void)
{
	return BUILT_IN + user_count;
}

const struct ez_ratio *ez_ratio_at(size_t index)
{
	return index < BUILT_IN ? &built_in[index] : users[index - BUILT_IN];
}

bool ez_ratio_is_share(const struct ez_ratio *ratio)
{
	return ratio->scale == EZ_RATIO_SHARE || ratio->scale == EZ_RATIO_TOP_DOWN;
}

bool ez_ratio_is_users(const struct ez_ratio *ratio)
{
	for (size_t i = 0; i < user_count; i++)
		if (ratio == users[i])
			return true;
	return false;
}

/* One name for all the usual names of an event, or else the name itself. */
static const char *common_name(const char *name)
{
	for (size_t i = 0; i < sizeof(synonyms) / sizeof(*synonyms); i++)
		for (const char *const *each = synonyms[i]; *each; each++)
			if (ez_same_name(name, *each))
				return synonyms[i][0];
	return name;
}

bool ez_is_event(const char *wanted, const char *name, const char *meaning)
{
	wanted = common_name(wanted);
	return ez_same_name(wanted, common_name(name)) ||
	       (meaning && ez_same_name(wanted, meaning));
}

/* Events such as cpu/event=0xc0/ have slashes of their own, and then blanks set off the ratio's. */
static const char *find_division(const char *text)
{
	const char *set_off = strstr(text, " / ");
	if (set_off)
		return set_off + 1;
	return strchr(text, '/') == strrchr(text, '/') ? strchr(text, '/') : NULL;
}

/* A name has no : or /, which tells its = from those of cpu/event=0xc0/ and EVENT:c=1. */
static const char *find_name_end(const char *text)
{
	const char *first = text + strcspn(text, "=:/");
	return *first == '=' ? first : NULL;
}

/* The shares' names are free, as stored recordings may have a user's own "retiring". */
static const struct ez_ratio *find_ratio(const char *name)
{
	for (size_t i = 0; i < ez_ratio_count(); i++)
		if (ez_same_name(ez_ratio_at(i)->name, name) && !ez_ratio_is_share(ez_ratio_at(i)))
			return ez_ratio_at(i);
	return NULL;
}

const struct ez_ratio *ez_define_ratio(const char *text)
{
	const char *name_end = find_name_end(text), *events = name_end ? name_end + 1 : text;
	const char *division = find_division(events);
	if (!division) {
		ez_error(
			"write a ratio as [NAME=]EVENT/EVENT, with blanks around the / if an event "
			"has one of its own; not '%s'",
			text);
		ez_suggest_help();
		return NULL;
	}

	EZ_AUTO char *dividend = ez_copy_trimmed(events, (size_t)(division - events));
	EZ_AUTO char *divisor = ez_copy_trimmed(division + 1, strlen(division + 1));
	EZ_AUTO char *name = name_end ? ez_copy_trimmed(text, (size_t)(name_end - text))
				      : ez_format("%s/%s", dividend, divisor);
	const struct ez_ratio *known = find_ratio(name);
	if (!*name || !*dividend || !*divisor) {
		ez_error("a name is empty in the ratio '%s'", text);
	} else if (!known) {
		struct ez_ratio *ratio = ez_need(malloc(sizeof(*ratio)));
		*ratio = (struct ez_ratio){ez_copy(name), ez_copy(dividend), ez_copy(divisor),
					   .scale = EZ_RATIO_PLAIN, .main = true};
		return *EZ_APPEND(users, user_count) = ratio;
	} else if (ez_is_event(known->dividend, dividend, NULL) &&
		   ez_is_event(known->divisor, divisor, NULL)) {
		return known;
	} else {
		ez_error("there is another ratio named '%s' already", known->name);
	}
	ez_suggest_help();
	return NULL;
}
