/* Numbers the regions, so that the sites of all processes agree. */
#ifndef EZ_REPORT_REGIONS_H
#define EZ_REPORT_REGIONS_H

#include "common/json.h"
#include "common/messages.h"
#include "common/output.h"
#include "report/recording.h"

struct ez_region {
	char *name;	       /* file:line, function+offset or binary+address */
	char *file, *function; /* null if unknown */
	char *binary;	       /* its path; null for code outside any */
	uint64_t line, address;
};

struct ez_known_binary {
	char *path;
	struct ez_binary *opened;
	const char *problem; /* why it could not be opened */
	bool lacks_lines;    /* for some region */
};

struct ez_regions {
	size_t count, binary_count, site_count;
	struct ez_region *regions;
	struct ez_known_binary *binaries;
	size_t *region_of_site;
	json_t *region_numbers, *binary_numbers, *site_numbers;
};

void ez_regions_start(struct ez_regions *regions);
size_t ez_region_of(struct ez_regions *regions, const struct ez_site *site, uint64_t caller_depth);

/* After the last site: gives each region the shortest name that tells it from the others. */
void ez_name_regions(struct ez_regions *regions);

/* Source order; those without a source last. */
int ez_compare_regions(const struct ez_region *first, const struct ez_region *second);

void ez_regions_free(struct ez_regions *regions);

#endif
