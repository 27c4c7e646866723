/* The regions of a report. Each is found again in every file that has it. */
#ifndef EZ_REPORT_REGIONS_H
#define EZ_REPORT_REGIONS_H

#include "report/recording.h"

#define EZ_MOST_FUNCTIONS 8

/* Who of a group was in a region, and how often, whatever became of the counts. */
struct ez_callers {
	uint64_t intervals;
	uint64_t threads, threads_alive; /* the latter are all threads of their processes */
	bool has_workers;		 /* not just main threads */
	uint32_t group;			 /* indexes the run's groups */
};

/* All zero if the run does not have the region. */
struct ez_region_in_run {
	size_t callers_count;
	struct ez_callers *callers; /* the whole job's, and then the other groups' */
	bool misused, includes_spinning;
	bool lacks_workers; /* some of its calls counted all threads, and some only the main one */

	/* While files are added */
	const struct ez_process *process; /* the last that was in the region */
	uint64_t threads_unseen;	  /* of that process */
	uint64_t thread_lives;		  /* the threads that have their own parts of a whole run */
};

struct ez_region {
	size_t number; /* above its parent's */
	enum ez_region_kind kind;
	char *name;  /* a path; or file:line, function+offset or binary+address */
	char *title; /* name itself, or a line's name and function */
	char *key;   /* unique; a named region has the same in any report */

	/* A named region's */
	const char *own_name; /* the last part of name */
	struct ez_region *parent;
	unsigned depth;

	/* A call of ezpm_begin's; each may be null */
	char *file, *function;
	const char *binary;
	uint64_t line, address;
	struct ez_names functions; /* the first few of those that have code of the line */
	bool merged;		   /* it may carry the counts of other calls */

	/* Over all runs */
	size_t run_count;   /* those that have the region */
	uint64_t intervals; /* in the latest of them */
	bool intervals_differ;
	size_t result_count, result_room;
	struct ez_result *results; /* in the end the events, and then the ratios */
	bool shows_self;	   /* it has regions inside, so that self differs from the total */
	double sort_value;

	uint64_t native_intervals, simulated_intervals; /* in the latest pass of each kind */
	struct ez_region_in_run in_run;			/* the latest */
};

struct ez_known_binary {
	char *path;
	struct ez_binary *opened;
	const char *problem; /* why it could not be opened */
	bool lacks_lines;    /* for some region */
};

/* Starts as {0}. */
struct ez_regions {
	size_t count, binary_count, site_count;
	struct ez_region **all;
	struct ez_known_binary *binaries;
	struct ez_region **of_site;
	json_t *numbers, *binary_numbers, *site_numbers;
	bool has_merged_code, has_runtime_site;
};

/* The same for copies of one build, such as a job spreads over its nodes' disks. To be freed. */
char *ez_build_key(const struct ez_module *module);

/* The regions of the file's sites and then of its named regions, in an array to be freed. */
struct ez_region **ez_match_regions(struct ez_regions *regions, const struct ez_process *process);

/* After the last file: sets the titles, and gives each line the shortest name that is unique. */
void ez_name_regions(struct ez_regions *regions);

/* Replaces both by ancestors that have one parent. They end up equal if one holds the other. */
void ez_climb_to_siblings(const struct ez_region **first, const struct ez_region **second);

/* Named regions as they came, each before its children; then source order; then the others. */
int ez_compare_regions(const struct ez_region *first, const struct ez_region *second);

void ez_regions_free(struct ez_regions *regions);

#endif
