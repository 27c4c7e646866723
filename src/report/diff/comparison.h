/* Two folders compared, region by region, and the forms in which that is printed. */
#ifndef EZ_DIFF_COMPARISON_H
#define EZ_DIFF_COMPARISON_H

#include "report/diff/interval.h"
#include "report/diff/pairs.h"
#include "report/words.h"

enum ez_finding {
	EZ_NOISE, /* the interval holds 0 */
	EZ_HIGHER,
	EZ_LOWER,
	EZ_TOO_FEW_RUNS,
	EZ_NOT_EXACT,
	EZ_NOT_COMPARABLE, /* the sides were not simulated alike */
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

/* A figure that does not exist is NaN. */
struct ez_difference {
	struct ez_statistics sides[EZ_SIDES];
	struct ez_interval interval;
	enum ez_finding finding;
};

/* One event or ratio in one region. */
struct ez_change {
	const struct ez_pair *pair;
	const struct ez_measure *measure; /* the new side's */
	struct ez_difference total;
	struct ez_difference *per_call; /* null if every run made equally many calls */
	double calls[EZ_SIDES];		/* the fewest of any run */
	double duration;		/* of a time or rate: the base's nanoseconds */
	unsigned flags, inexact;	/* of both sides; and those behind EZ_NOT_EXACT */
	bool repeats;			/* one run is enough */
	bool too_short;			/* to time */
	enum ez_gate_result gate;
};

struct ez_gate {
	char *event;
	const char *region; /* a pattern, or null */
	double limit;	    /* a share */
	bool below;	    /* it is a fall that fails */

	enum ez_gate_result result;
	struct ez_names reasons; /* whole sentences; at least one */
	bool unsettled;		 /* some row needs more runs */
	bool incomplete;	 /* some row needs more than that */
};

/* What the user has asked for. */
struct ez_diff_request {
	struct ez_names patterns, events; /* the regions and measures to compare; none means all */
	size_t gate_count;
	struct ez_gate *gates; /* their results are those of the latest comparison */
	bool details;
};

struct ez_comparison {
	struct ez_diff_request *request;
	struct ez_side sides[EZ_SIDES];

	bool took_turns, cpus_differ;
	size_t pair_count, change_count;
	struct ez_pair *pairs;
	/* Measure by measure: in the order of the pairs, and then functions, the most changed first
	 */
	struct ez_change *changes;
	struct ez_names notes;
	struct ez_names verdicts; /* a paragraph for each gate */
};

/* Takes a comparison with the request and the sides' folders and names. Reports a bad folder. */
bool ez_compare(struct ez_comparison *comparison);
void ez_comparison_free(struct ez_comparison *comparison);

/* These follow ez_compare, in this order. */
void ez_note_comparison(struct ez_comparison *comparison);
void ez_apply_gates(struct ez_comparison *comparison);

/* The arrays are by run, as in ez_counts. */
struct ez_difference ez_difference_of(const struct ez_comparison *comparison,
				      double *const values[EZ_SIDES], bool repeat);

bool ez_are_simulated_alike(const struct ez_side sides[EZ_SIDES]);
bool ez_is_paired(const struct ez_pair *pair);
bool ez_pair_matches(const struct ez_pair *pair, const char *pattern);
bool ez_matches_any(const struct ez_pair *pair, const struct ez_names *patterns);

/* The new median less the base's. */
double ez_rise_of(const struct ez_change *change);

/* As in "+1.25%", "<0.01%" or "up from 0"; "" for NaN. */
struct ez_word ez_change_text(double change);

/* As in "-0.52% to +1.25%"; "" if there is no interval. */
struct ez_word ez_interval_text(const struct ez_interval *interval);

void ez_print_diff(const struct ez_comparison *comparison);

/* As JSON, or else as CSV. */
void ez_export_diff(const struct ez_comparison *comparison, bool json);

#endif
