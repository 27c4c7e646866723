/* One row of a comparison. */
#ifndef EZ_DIFF_CHANGE_H
#define EZ_DIFF_CHANGE_H

#include "report/diff/interval.h"
#include "report/diff/pairs.h"
#include "report/titles.h"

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
	double weight;		 /* to sort by: the size of a function's change, or else infinity */
	unsigned flags, inexact; /* of both sides; and those behind EZ_NOT_EXACT */
	bool repeats;		 /* one run is enough */
	bool too_short;		 /* to time */
	enum ez_gate_result gate;
};

/* One measure, as a side has it. */
struct ez_side_measure {
	const struct ez_measure *measure;
	const struct ez_measure *clock; /* the measure itself or a rate's time; or null */
	unsigned *kinds;		/* by run: a bit for each kind of region that counted it */
	bool counts_work;		/* which the state of the machine does not change */
};

/* Release its per_call with free. */
struct ez_change ez_change_of(const struct ez_side sides[EZ_SIDES],
			      const struct ez_side_measure sources[EZ_SIDES],
			      const struct ez_pair *pair);

/* The arrays are by run, as in ez_counts. */
struct ez_difference ez_difference_of(const struct ez_side sides[EZ_SIDES],
				      double *const values[EZ_SIDES], bool repeat);

/* Whether both sides have counts that stand for the same thing, however few. */
bool ez_is_comparable(const struct ez_difference *difference);
bool ez_fails_gate(const struct ez_change *change);

/* The new median less the base's. */
double ez_rise_of(const struct ez_change *change);

/* As in "+1.25%", "<0.01%" or "up from 0"; "" for NaN. */
struct ez_word ez_change_text(double change);

/* As in "-0.52% to +1.25%"; "" if there is no interval. */
struct ez_word ez_interval_text(const struct ez_interval *interval);

#endif
