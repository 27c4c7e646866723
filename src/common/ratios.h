/* The ratios that reports show: the built-in ones, and those that users define. */
#ifndef EZ_RATIOS_H
#define EZ_RATIOS_H

#include <stdbool.h>
#include <stddef.h>

enum ez_ratio_scale {
	EZ_RATIO_PLAIN,
	EZ_RATIO_SHARE, /* people see it as a percentage */
	EZ_RATIO_PER_THOUSAND,
	EZ_RATIO_PER_SECOND,	 /* the divisor is in nanoseconds */
	EZ_RATIO_JOB_PER_SECOND, /* all threads' dividends, over any thread's largest divisor */
	EZ_RATIO_TOP_DOWN /* a share from top_down.h, which has more terms than are named here */
};

/* The events are named as for -e. */
struct ez_ratio {
	const char *name;
	const char *dividend, *divisor;
	const char *second_divisor; /* added to the divisor; usually null */
	enum ez_ratio_scale scale;
	bool main;		     /* has a column in the overview */
	const char *second_dividend; /* only for a simulated count over a native one */
};

/* The built-in ratios, and then the user's. */
size_t ez_ratio_count(void);
const struct ez_ratio *ez_ratio_at(size_t index);

bool ez_ratio_is_share(const struct ez_ratio *ratio);

/* Whether the user defined it, and so should be told if it cannot be worked out. */
bool ez_ratio_is_users(const struct ez_ratio *ratio);

/*
 * Adds a ratio written as [NAME=]EVENT/EVENT, unless it is there already. Returns null after
 * saying what is wrong. It does not end the process, since the text may come from a recording.
 */
const struct ez_ratio *ez_define_ratio(const char *text);

/*
 * Whether an event is the wanted one, under any of its usual names: "cycles" is CPU_CYCLES.
 * meaning is what a recording says of the event, or null.
 */
bool ez_is_event(const char *wanted, const char *name, const char *meaning);

#endif
