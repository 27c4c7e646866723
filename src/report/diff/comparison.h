/* Two folders compared, region by region, and the forms in which that is printed. */
#ifndef EZ_DIFF_COMPARISON_H
#define EZ_DIFF_COMPARISON_H

#include "report/diff/pairs.h"
#include "report/words.h"

/* Starts the name of the subfolder in which ezpm measure leaves a run that failed. */
#define EZ_UNFINISHED "unfinished-"

enum ez_finding {
	EZ_NOISE,
	EZ_HIGHER,
	EZ_LOWER,
	EZ_TOO_FEW_RUNS,
	EZ_NOT_EXACT, /* a side has no whole and exact count */
	EZ_ONLY_BASE,
	EZ_ONLY_NEW
};

/* The worst comes last. */
enum ez_gate_result {
	EZ_NOT_GATED,
	EZ_PASSED,
	EZ_CANNOT_JUDGE,
	EZ_REGRESSED
};

/* One event or ratio in one region. A figure that does not exist is NaN. */
struct ez_change {
	const struct ez_pair *pair;
	const struct ez_measure *measure;
	bool timed; /* a time, or a ratio with one */
	struct ez_side_figures {
		size_t runs;
		double median, spread;
		unsigned flags;
	} sides[EZ_SIDES];
	double change; /* of the median, as a share; infinite if it was 0 */
	double p;
	enum ez_finding finding;
	enum ez_gate_result gate;
};

struct ez_gate {
	char *event;
	double limit; /* a share */
	enum ez_gate_result result;
	struct ez_names reasons; /* whole sentences; at least one */
};

struct ez_comparison {
	const char *folders[EZ_SIDES];
	struct ez_names patterns, events; /* the regions and measures to compare; none means all */
	size_t gate_count;
	struct ez_gate *gates;

	struct ez_summary summaries[EZ_SIDES];
	size_t pair_count, change_count;
	struct ez_pair *pairs;
	struct ez_change *changes; /* measure by measure, each in the order of the pairs */
	struct ez_names notes;
};

/* Takes a comparison with its first five members set. Reports a folder that cannot be read. */
bool ez_compare(struct ez_comparison *comparison);

/* Returns the worst of the gates' results. */
enum ez_gate_result ez_apply_gates(struct ez_comparison *comparison);

void ez_comparison_free(struct ez_comparison *comparison);

/* The new side's region if there is one. */
const struct ez_region *ez_region_of_pair(const struct ez_pair *pair);
bool ez_is_paired(const struct ez_pair *pair);
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern);

/* The flags that keep a count from being compared. */
#define EZ_INEXACT_FLAGS                                                                           \
	(EZ_FLAG_ESTIMATED | EZ_FLAG_FAILED | EZ_FLAG_DROPPED | EZ_FLAG_PARTIAL |                  \
	 EZ_FLAG_UNFINISHED | EZ_FLAG_JOB_INCOMPLETE | EZ_FLAG_MISUSED)

/* As in "+1.25%", "<0.01%" or "up from 0"; "" for NaN. */
struct ez_word ez_change_text(double change);

/* The inexact flags of a change, as in "estimated, failed". Released with free. */
char *ez_inexact_text(const struct ez_change *change);

void ez_print_diff_tables(const struct ez_comparison *comparison);
void ez_print_diff_markdown(const struct ez_comparison *comparison);
void ez_print_diff_json(const struct ez_comparison *comparison);
void ez_print_diff_csv(const struct ez_comparison *comparison);

/* The notes and the gates, on stderr. */
void ez_print_diff_messages(const struct ez_comparison *comparison);

#endif
