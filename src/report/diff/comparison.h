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
		struct ez_statistics runs;
		unsigned flags;
	} sides[EZ_SIDES];
	double change; /* of the median, as a share; infinite if it was 0 */
	double p;
	enum ez_finding finding;
	unsigned inexact; /* the flags behind EZ_NOT_EXACT */
	enum ez_gate_result gate;
};

struct ez_gate {
	char *event;
	double limit; /* a share */
	enum ez_gate_result result;
	struct ez_names reasons; /* whole sentences; at least one */
};

struct ez_comparison {
	char *folders[EZ_SIDES];
	struct ez_names patterns, events; /* the regions and measures to compare; none means all */
	size_t gate_count;
	struct ez_gate *gates;

	struct ez_report reports[EZ_SIDES];
	size_t pair_count, change_count;
	struct ez_pair *pairs;
	struct ez_change *changes; /* measure by measure, each in the order of the pairs */
	struct ez_names notes;
	struct ez_names verdicts; /* a paragraph for each gate */
};

/* Takes a comparison with its first five members set. Reports a folder that cannot be read. */
bool ez_compare(struct ez_comparison *comparison);

/* Returns the worst of the gates' results. */
enum ez_gate_result ez_apply_gates(struct ez_comparison *comparison);

void ez_comparison_free(struct ez_comparison *comparison);

bool ez_is_paired(const struct ez_pair *pair);
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern);

/* As in "+1.25%", "<0.01%" or "up from 0"; "" for NaN. */
struct ez_word ez_change_text(double change);

void ez_print_diff_tables(const struct ez_comparison *comparison);
void ez_print_diff_markdown(const struct ez_comparison *comparison);

/* As JSON, or else as CSV. */
void ez_export_diff(const struct ez_comparison *comparison, bool json);

#endif
