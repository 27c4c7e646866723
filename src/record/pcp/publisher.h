/* What the module for Performance Co-Pilot offers. */
#ifndef REC_PUBLISHER_H
#define REC_PUBLISHER_H

#include "record/collector/recording.h"

#define REC_PUBLISHER "ezpm_pcp_publisher"

struct rec_publication;

struct rec_publisher {
	/* PCP's folder for mapped values, to be freed; or null. It changes the environment. */
	char *(*folder)(void);

	/*
	 * *publication starts as null, and stays with its recording. Returns 0 or an errno; a later
	 * call tries again.
	 */
	int (*publish)(struct rec_publication **publication, const struct rec_recording *recording,
		       const char *folder);

	/* Takes the metrics away, and frees the publication. */
	void (*withdraw)(struct rec_publication *publication);
};

#endif
