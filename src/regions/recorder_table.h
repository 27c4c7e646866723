/* All that libezpm-regions knows of the recorder: one table. */
#ifndef EZ_REGIONS_RECORDER_TABLE_H
#define EZ_REGIONS_RECORDER_TABLE_H

#include <stddef.h>
#include <stdint.h>

/* In place of a length: the name ends at its null byte. */
#define EZ_NAME_TERMINATED SIZE_MAX

/*
 * Each call is about the calling thread, returns 0 or an EZPM_ERR_ code, and keeps errno. The
 * recorder checks the names itself, since it must mark a bad one: pass a null or empty name on.
 * The two sides may come from different releases, so a change needs a new symbol.
 */
struct ez_recorder_table {
	/* Nested regions. */
	int (*region_begin)(const char *name, size_t length);
	int (*region_end)(const char *name, size_t length);

	/* Tags, which may overlap each other and the regions in any way. */
	int (*tag_begin)(const char *name, size_t length);
	int (*tag_end)(const char *name, size_t length);

	/*
	 * The sums of a tag's ended intervals. *event_count is the room in counts on entry, and
	 * then how many were stored, in the order of -e. An event that was dropped or failed is
	 * NaN. An unknown tag gives 0 intervals.
	 */
	int (*tag_read)(const char *name, size_t length, int *event_count, double *counts,
			double *seconds, int *intervals);

	/* Forgets a tag's ended intervals. */
	int (*tag_reset)(const char *name, size_t length);
};

extern const struct ez_recorder_table ezpm_recorder_table_1;

#endif
