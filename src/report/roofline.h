/* Regions and functions, held against the roofs of the machine that ran them. */
#ifndef EZ_REPORT_ROOFLINE_H
#define EZ_REPORT_ROOFLINE_H

#include <jansson.h>

#define EZ_ROOF_CACHES 3

/* In FLOPs and bytes, and for each second. What the recording lacks is NaN. */
struct ez_roofs {
	double scalar, vector, memory;
	struct {
		json_int_t level;
		double size, bandwidth;
	} caches[EZ_ROOF_CACHES];
};

struct ez_roofs ez_read_roofs(const json_t *json);

/* The totals of all threads, divided by the number of hosts. What was not counted is NaN. */
struct ez_roofline_point {
	double seconds; /* native, of the slowest thread */
	double flops, single_flops, vector_flops;
	double bytes; /* loaded and stored */
	double memory_bytes;
};

/* Such as "at 92% of the memory roof", to be freed; or null. json has the roofs, or is null. */
char *ez_roofline_limit(const json_t *json, const struct ez_roofline_point *point);

/* To be freed. Null, unless the simulated caches are far from the machine's, or that was busy. */
char *ez_roofline_cache_note(const json_t *json, const char *simulated_caches);

#endif
