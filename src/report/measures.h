/* Numbers the events and ratios, so that all files agree. */
#ifndef EZ_REPORT_MEASURES_H
#define EZ_REPORT_MEASURES_H

#include "common/ratios.h"
#include "report/recording.h"

enum ez_measure_kind {
	EZ_PER_THREAD,
	EZ_NODE_WIDE,
	EZ_RATIO
};

/* The parts that an event can play in a ratio. */
enum ez_ratio_term {
	EZ_DIVIDEND = 1 << 0,
	EZ_DIVISOR = 1 << 1,
	EZ_SECOND_DIVISOR = 1 << 2,
	EZ_SECOND_DIVIDEND = 1 << 3
};

/* An event or a ratio. */
struct ez_measure {
	size_t number;
	char *name, *unit, *meaning;
	enum ez_measure_kind kind;
	const struct ez_ratio *ratio;
	const char *const *top_down_event; /* its place in ez_top_down_events, or null */
	bool is_wall_clock;
	bool is_peak;		   /* of several processes, the largest counts and not the sum */
	bool simulated, modelled;  /* itself, or one of its terms */
	bool grows_while_spinning; /* a thread that waits in a loop adds to it */
	size_t term_count;
	unsigned *terms;     /* an event's parts in each of the ratios */
	unsigned terms_seen; /* a ratio's: the parts that some event of a tally plays */
	size_t region_count; /* those that have a value of it, once the report is finished */
};

/* Starts as {0}. */
struct ez_measures {
	size_t count, ratio_count;
	struct ez_measure **all, **ratios;
	struct ez_measure *no_events; /* for intervals in which nothing was counted; has no name */
	json_t *numbers;
};

/* Before each run: adds the ratios that have been defined since the last. */
void ez_start_measures(struct ez_measures *measures);

/* Adds the measure if it is new. */
struct ez_measure *ez_event_measure(struct ez_measures *measures,
				    const struct ez_event_info *event);

/* Whether the measure is this event, under any of its usual names. event may be null. */
bool ez_measure_is(const struct ez_measure *measure, const char *event);

/* As ez_is_event, for a list that null ends. */
bool ez_is_any_event(const char *const *events, const char *name, const char *meaning);

/* In any case, and an event under any of its usual names. Null if there is none. */
const struct ez_measure *ez_find_measure(const struct ez_measures *measures, const char *name);

void ez_measures_free(struct ez_measures *measures);

#endif
