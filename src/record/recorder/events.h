/* The events of -e, or the default ones. They take no ids, so the program's stay the same. */
#ifndef REC_EVENTS_H
#define REC_EVENTS_H

#include <stdatomic.h>

#include "lib/tool.h"

struct rec_chosen {
	const char *name;
	const char *_Atomic refusal;	/* why it cannot be counted here, or null */
	struct ez_event *_Atomic event; /* null until it is resolved */
};

extern struct rec_chosen rec_chosen[EZPM_MAX_EVENTS];
extern __attribute__((visibility("hidden"))) unsigned rec_chosen_count; /* at least 1 */
extern __attribute__((visibility("hidden"))) atomic_int rec_wall_clock; /* its place, or REC_NONE */

/* Sets of them are masks, by their places in the list. */
#define REC_BIT(place) (UINT64_C(1) << (place))
#define REC_ALL_CHOSEN UINT64_MAX

/* It keeps the text, which is that of the arena. */
void rec_read_chosen(char *lines);

/* The caller holds no lock, since a plug-in may have to be loaded. */
void rec_resolve_chosen(void);

bool rec_same_count(const struct ez_event *first, const struct ez_event *second);

/* The index of any event's record in the log, or REC_NONE if memory has run out. */
int32_t rec_event_index(const struct ez_event *event);

/* Only an event's first cause is kept. */
void rec_note_drop(unsigned place, const char *cause, bool conflict);

#endif
