/* The top-down shares. The events' names say how to combine them, so no CPU needs to be known. */
#ifndef EZ_COMMON_TOP_DOWN_H
#define EZ_COMMON_TOP_DOWN_H

#include <stdbool.h>

enum ez_top_down_event {
	EZ_TOP_DOWN_SLOTS,
	EZ_TOP_DOWN_FRONT_END,
	EZ_TOP_DOWN_BACK_END,
	EZ_TOP_DOWN_CLEARS,
	EZ_TOP_DOWN_RETIRING,
	EZ_TOP_DOWN_BAD_SPECULATION,
	EZ_TOP_DOWN_SMT,
	EZ_TOP_DOWN_USED,
	EZ_TOP_DOWN_FLUSHED,
	EZ_TOP_DOWN_OPS_ISSUED,
	EZ_TOP_DOWN_OPS_RETIRED,
	EZ_TOP_DOWN_MEMORY,

	/* Those above belong in one pass, and so do those below. */
	EZ_TOP_DOWN_MEMORY_STALLS,
	EZ_TOP_DOWN_STALLS,
	EZ_TOP_DOWN_TWO_PORTS,
	EZ_TOP_DOWN_EVENTS
};

#define EZ_TOP_DOWN_SECOND_PASS EZ_TOP_DOWN_MEMORY_STALLS

enum ez_top_down_share {
	EZ_SHARE_RETIRING,
	EZ_SHARE_BAD_SPECULATION,
	EZ_SHARE_FRONT_END,
	EZ_SHARE_BACK_END,
	EZ_SHARE_SMT,
	EZ_SHARE_MEMORY, /* these two are parts of the back end's */
	EZ_SHARE_CORE,
	EZ_TOP_DOWN_SHARES
};

/* Each is ended by null. No CPU has all the events. */
extern const char *const ez_top_down_events[EZ_TOP_DOWN_EVENTS + 1];
extern const char *const ez_top_down_shares[EZ_TOP_DOWN_SHARES + 1];

struct ez_top_down {
	double shares[EZ_TOP_DOWN_SHARES]; /* from 0 to 1; NaN if the counts do not give it */
	bool inconsistent;		   /* they do not add up, or an event counted nothing */
};

/* counts: NaN for an event that was not counted. */
struct ez_top_down ez_top_down_of(const double counts[EZ_TOP_DOWN_EVENTS]);

/* Such as "62% memory-bound", to be freed. Null if no share stands out, or none can be trusted. */
char *ez_top_down_limit(const struct ez_top_down *top_down);

struct ez_machine;
struct ez_names;

/*
 * Adds the events of @topdown: those that each core type of the machine has (null for this one).
 * Without any, it adds TOPDOWN_SLOTS, whose lookup tells the reason.
 */
void ez_add_top_down_events(struct ez_names *events, const struct ez_machine *machine);

#endif
