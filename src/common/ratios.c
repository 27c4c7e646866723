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
	{"IPC", INSTRUCTIONS, CYCLES, NULL, EZ_RATIO_PLAIN, true, NULL},
	{"FLOP/s", FLOPS, "wall-clock", NULL, EZ_RATIO_PER_SECOND, true, NULL},
	{"FLOP/CPU-s", FLOPS, "task-clock", NULL, EZ_RATIO_PER_SECOND, false, NULL},
	{"SP-FLOP/s", "FP_OPS_SINGLE", "wall-clock", NULL, EZ_RATIO_PER_SECOND, true, NULL},
	{"SP-FLOP/CPU-s", "FP_OPS_SINGLE", "task-clock", NULL, EZ_RATIO_PER_SECOND, false, NULL},
	{"DP-FLOP/s", "FP_OPS_DOUBLE", "wall-clock", NULL, EZ_RATIO_PER_SECOND, true, NULL},
	{"DP-FLOP/CPU-s", "FP_OPS_DOUBLE", "task-clock", NULL, EZ_RATIO_PER_SECOND, false, NULL},
	{"job-FLOP/s", FLOPS, "wall-clock", NULL, EZ_RATIO_JOB_PER_SECOND, true, NULL},
	{"FLOP/byte", FLOPS, "BYTES_LOADED", "BYTES_STORED", EZ_RATIO_PLAIN, true, NULL},
	{"FLOP/mem-byte", FLOPS, "MEMORY_BYTES", NULL, EZ_RATIO_PLAIN, true, NULL},
	{"bytes/s", "BYTES_LOADED", "wall-clock", NULL, EZ_RATIO_JOB_PER_SECOND, false,
	 "BYTES_STORED"},
	{"mem-bytes/s", "MEMORY_BYTES", "wall-clock", NULL, EZ_RATIO_JOB_PER_SECOND, true, NULL},
	{"vector-share", "FP_OPS_VECTOR", FLOPS, NULL, EZ_RATIO_SHARE, true, NULL},
	{"FLOP/cycle", FLOPS, CYCLES, NULL, EZ_RATIO_PLAIN, true, NULL},
	{"FLOP/access", FLOPS, "LOADS_RETIRED", "STORES_RETIRED", EZ_RATIO_PLAIN, false, NULL},
	{"L1D-MPKI", "L1D_MISSES", INSTRUCTIONS, NULL, EZ_RATIO_PER_THOUSAND, true, NULL},
	{"L2-MPKI", "L2_MISSES", INSTRUCTIONS, NULL, EZ_RATIO_PER_THOUSAND, false, NULL},
	{"LLC-MPKI", "LLC_MISSES", INSTRUCTIONS, NULL, EZ_RATIO_PER_THOUSAND, true, NULL},
	{"branch-MPKI", "BRANCH_MISSES", INSTRUCTIONS, NULL, EZ_RATIO_PER_THOUSAND, true, NULL},
	{"misses/branch", "BRANCH_MISSES", "BRANCHES_RETIRED", NULL, EZ_RATIO_PLAIN, false, NULL},
	{"CPU-use", "task-clock", "wall-clock", NULL, EZ_RATIO_PLAIN, true, NULL},
	{"faults/s", "page-faults", "wall-clock", NULL, EZ_RATIO_PER_SECOND, false, NULL},
	{"switches/s", "context-switches", "wall-clock", NULL, EZ_RATIO_PER_SECOND, false, NULL},
	{"retiring", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"bad-speculation", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"front-end-bound", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"back-end-bound", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"smt-contention", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"memory-bound", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
	{"core-bound", SLOTS, SLOTS, NULL, EZ_RATIO_TOP_DOWN, true, NULL},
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

	char *dividend = ez_copy_trimmed(events, (size_t)(division - events));
	char *divisor = ez_copy_trimmed(division + 1, strlen(division + 1));
	char *name = name_end ? ez_copy_trimmed(text, (size_t)(name_end - text))
			      : ez_format("%s/%s", dividend, divisor);
	const struct ez_ratio *known = find_ratio(name), *result = NULL;
	if (!*name || !*dividend || !*divisor) {
		ez_error("a name is empty in the ratio '%s'", text);
	} else if (!known) {
		struct ez_ratio *ratio = ez_need(malloc(sizeof(*ratio)));
		*ratio = (struct ez_ratio){name,	   dividend, divisor, NULL,
					   EZ_RATIO_PLAIN, true,     NULL};
		*EZ_APPEND(users, user_count) = ratio;
		return ratio;
	} else if (ez_is_event(known->dividend, dividend, NULL) &&
		   ez_is_event(known->divisor, divisor, NULL)) {
		result = known;
	} else {
		ez_error("there is another ratio named '%s' already", known->name);
	}
	if (!result)
		ez_suggest_help();
	free(name);
	free(dividend);
	free(divisor);
	return result;
}
