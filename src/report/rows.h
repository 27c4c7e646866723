/* What some threads counted of one measure in one region, and how threads add up. */
#ifndef EZ_REPORT_ROWS_H
#define EZ_REPORT_ROWS_H

#include "report/measures.h"

union ez_extreme {
	ez_wide count;
	double ratio;
};

struct ez_row {
	ez_wide total;
	union {
		ez_wide self;	 /* an event's */
		ez_wide divisor; /* a ratio's */
	};
	union ez_extreme minimum, maximum; /* of the parts: threads, or hosts if node-wide */
	double self_of_maximum;
	double helpers_total; /* of an MPI library's threads, which are in total but are no parts */
	uint64_t counted, estimated, failed, dropped; /* intervals; counted includes estimated */
	uint64_t interval_minimum, interval_maximum;
	uint32_t parts, minimum_at, maximum_at; /* the latter two index the run's threads */
	bool of_native_pass;			/* though it is in a simulated one */
	bool lacks_self;			/* some tally had no self count */
	unsigned flags;				/* those of a derived ratio's terms */
	uint32_t callers;			/* indexes the region's */
};

/* Adds one of a thread's tallies to the thread's own row, which has no parts. */
void ez_add_tally(struct ez_row *own, const struct ez_row *tally);

/* Adds a thread's own row. If the measure is node-wide, all threads are of one host. */
void ez_add_thread(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		   uint32_t thread, bool is_helper);

/* Adds a thread's own row as one part, or a host's if the measure is node-wide. */
void ez_add_part(struct ez_row *row, const struct ez_row *own, const struct ez_measure *measure,
		 uint32_t thread);

double ez_ratio_of(const struct ez_row *row, const struct ez_ratio *ratio);

#endif
