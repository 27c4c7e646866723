/* Numbers the regions, so that all files agree. */
#ifndef EZ_REPORT_REGIONS_H
#define EZ_REPORT_REGIONS_H

#include "common/strings.h"
#include "report/recording.h"

#define EZ_MOST_FUNCTIONS 8

struct ez_region {
	size_t number; /* above its parent's */
	enum ez_region_kind kind;
	char *name; /* a path; or file:line, function+offset or binary+address */
	char *key;  /* unique; that of a named region or of a line is the same in any report */
	unsigned flags;

	/* A named region's */
	const char *own_name; /* the last part of name */
	const struct ez_region *parent;
	unsigned depth;
	bool has_children;

	/* A call of ezpm_begin's; each may be null */
	char *file, *function;
	const char *binary;
	uint64_t line, address;
	struct ez_names functions; /* the first few of those that have code of the line */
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
struct ez_region **ez_match_regions(struct ez_regions *regions,
				    const struct ez_recording *recording, uint64_t caller_depth);

/* After the last file: gives each line the shortest name that tells it from the others. */
void ez_name_regions(struct ez_regions *regions);

/* Replaces both by ancestors that have one parent. They end up equal if one holds the other. */
void ez_climb_to_siblings(const struct ez_region **first, const struct ez_region **second);

/* Named regions as they came, each before its children; then source order; then the others. */
int ez_compare_regions(const struct ez_region *first, const struct ez_region *second);

void ez_regions_free(struct ez_regions *regions);

#endif
