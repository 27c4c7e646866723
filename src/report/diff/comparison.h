/* Two folders compared, region by region, and the forms in which that is printed. */
#ifndef EZ_DIFF_COMPARISON_H
#define EZ_DIFF_COMPARISON_H

#include "report/diff/change.h"

struct ez_gate {
	char *event;
	const char *region; /* a pattern, or null */
	double limit;	    /* a share */
	bool below;	    /* it is a fall that fails */

	const struct ez_measure *measure; /* the new side's; null if it lacks the event */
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

	bool cpus_differ;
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

/* The last two steps of ez_compare. */
void ez_note_comparison(struct ez_comparison *comparison);
void ez_apply_gates(struct ez_comparison *comparison);

void ez_print_diff(const struct ez_comparison *comparison);

/* As JSON, or else as CSV. */
void ez_export_diff(const struct ez_comparison *comparison, bool json);

#endif
