/* A process's file of memory-mapped values, in PCP's folder. */
#ifndef REC_PCP_MAPPED_H
#define REC_PCP_MAPPED_H

#include <limits.h>
#include <pcp/pmapi.h>

#include <pcp/mmv_stats.h>

/* The agent ignores a file's values if there are more than 10,000, or more than 1,023 metrics. */
#define REC_MAX_VALUES 10000
#define REC_MAX_METRICS 1023

/* Starts with only the pid. */
struct rec_mapped {
	pid_t pid;
	int cluster;
	char path[PATH_MAX];
	struct rec_mapping {
		void *address; /* null if there is no file */
		size_t size;
	} mapping;
	unsigned value_count;
	pmAtomValue *values[REC_MAX_VALUES];
};

/*
 * The metrics and regions of a file are fixed, so new ones need a new file. totals has each region
 * of the first metric, then of the second, and so on; a metric without instances uses the first
 * region's. Returns 0 or an errno. After a failure, nothing may be stored.
 */
int rec_mapped_replace(struct rec_mapped *file, const char *folder, const mmv_metric2_t *metrics,
		       unsigned metric_count, const mmv_indom2_t *regions, const uint64_t *totals);

void rec_mapped_store(const struct rec_mapped *file, const uint64_t *totals);
void rec_mapped_remove(struct rec_mapped *file);

#endif
