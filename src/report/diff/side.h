/* One folder of a comparison: which of its runs are compared, and what they counted. */
#ifndef EZ_DIFF_SIDE_H
#define EZ_DIFF_SIDE_H

#include "report/report.h"

/* Starts the name of the subfolder in which ezpm measure leaves a run that failed. */
#define EZ_UNFINISHED "unfinished-"

enum ez_side_number {
	EZ_BASE,
	EZ_NEW,
	EZ_SIDES
};

/* Here a run is all the passes of one repetition of ezpm measure, or else one job. */
struct ez_side {
	char *folder;
	const char *name; /* for messages */
	struct ez_report report;

	size_t run_count, earlier_count; /* the latter are of other builds, and are left out */
	double *started;		 /* for each run */
	size_t *run_of;			 /* for each of report.tried; SIZE_MAX if it is left out */
	size_t failed_count;
	bool has_children, has_misuses;
	bool took_turns;      /* each run was next to the same run of the other side */
	bool build_unknown;   /* the runs might be of several builds */
	bool script_repeated; /* likewise, unless it took turns */
};

/* One measure in one region. Both arrays are by run, and have NaN for a run without a count. */
struct ez_counts {
	double *totals, *per_call;
	unsigned flags;
	double least_calls, most_calls;
	bool simulated;
};

/* Takes a side with its first two members set. Reports a folder that cannot be read. */
bool ez_read_side(struct ez_side *side);
void ez_side_free(struct ez_side *side);

bool ez_is_compared(const struct ez_side *side, const struct ez_run *run);

bool ez_took_turns(const struct ez_side sides[EZ_SIDES]);
bool ez_are_simulated_alike(const struct ez_side sides[EZ_SIDES]);

/* Why no gate can trust the side, as a sentence to be freed; or null. */
char *ez_side_problem(const struct ez_side *side);

/* The region may be null. Freeing totals releases both arrays. */
struct ez_counts ez_counts_of(const struct ez_side *side, const struct ez_region *region,
			      const struct ez_measure *measure);

#endif
