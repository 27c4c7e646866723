/* A process's file of memory-mapped values, in PCP's folder. */
#ifndef REC_PCP_MAPPED_H
#define REC_PCP_MAPPED_H

#include <limits.h>
#include <pcp/pmapi.h>

#include <pcp/mmv_stats.h>

/* Starts with only the pid. */
struct rec_mapped {
	pid_t pid;
	char path[PATH_MAX], draft_path[PATH_MAX];
	int cluster;
	struct rec_mapping {
		void *address; /* or null */
		size_t size;
	} present, draft;
};

/*
 * The metrics of a file are fixed, so new ones need a new file. It stays hidden as the draft while
 * its values are filled in, and nobody sees a total at zero. Each returns 0 or an errno.
 */
int rec_mapped_draft(struct rec_mapped *file, const char *folder, const mmv_metric2_t *metrics,
		     unsigned metric_count, const mmv_indom2_t *regions);
int rec_mapped_show_draft(struct rec_mapped *file, const char *folder_path);

void rec_mapped_remove(struct rec_mapped *file);

#endif
