/* What the roofs say about a region, in words. */
#include "report/roofline.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/json.h"

/* Shares of a roof. Updates in place get more out of memory than the roof's triad does. */
#define NEAR 0.5
#define IMPOSSIBLE 1.5

static double rate_at(const json_t *object, const char *key)
{
	const double rate = json_number_value(json_object_get(object, key));
	return rate >= 1 && rate < 1e20 ? rate : NAN;
}

struct ez_roofs ez_read_roofs(const json_t *json)
{
	struct ez_roofs roofs = {.scalar = rate_at(json, "scalar"),
				 .vector = rate_at(json, "vector"),
				 .memory = rate_at(json, "memory")};
	for (size_t i = 0; i < EZ_ROOF_CACHES; i++) {
		const json_t *cache = json_array_get(json_object_get(json, "caches"), i);
		roofs.caches[i].level = ez_json_number_at(cache, "level");
		roofs.caches[i].size = rate_at(cache, "size");
		roofs.caches[i].bandwidth = rate_at(cache, "bandwidth");
	}
	return roofs;
}

char *ez_roofline_limit(const json_t *json, const struct ez_roofline_point *point)
{
	if (!(point->seconds > 0))
		return NULL;
	const struct ez_roofs roofs = ez_read_roofs(json);
	const double memory = point->memory_bytes / point->seconds / roofs.memory;
	if (memory > IMPOSSIBLE)
		return ez_copy(
			"above the memory roof, so the real caches hold more than the model's");

	/* A vector holds twice as many numbers in single precision. */
	const bool is_scalar = point->vector_flops < point->flops / 2;
	const double as_double =
		point->flops - (isnan(point->single_flops) ? 0 : point->single_flops / 2);
	const struct {
		const char *name;
		double share;
	} limits[] = {
		{"memory roof", memory},
		{"L1 roof", point->bytes / point->seconds / roofs.caches[0].bandwidth},
		{is_scalar ? "scalar peak" : "vector peak",
		 (is_scalar ? (point->flops - point->vector_flops) / roofs.scalar
			    : as_double / roofs.vector) /
			 point->seconds},
	};
	const char *nearest = NULL;
	double share = NEAR;
	for (size_t i = 0; i < sizeof(limits) / sizeof(*limits); i++) {
		if (limits[i].share >= share) {
			nearest = limits[i].name;
			share = limits[i].share;
		}
	}
	return nearest ? ez_format("at %.0f%% of the %s", 100 * share, nearest) : NULL;
}

/* Of a list such as 32K,1M,32M. */
static double last_size(const char *sizes)
{
	const char *comma = strrchr(sizes, ',');
	char *unit;
	const double number = strtod(comma ? comma + 1 : sizes, &unit);
	return ldexp(number, *unit == 'G' ? 30 : *unit == 'M' ? 20 : *unit == 'K' ? 10 : 0);
}

char *ez_roofline_cache_note(const json_t *json, const char *simulated_caches)
{
	const struct ez_roofs roofs = ez_read_roofs(json);
	EZ_AUTO char *sizes = NULL;
	char *note = NULL;
	double size = 0;
	/* The model has three levels, each no smaller than the one before. */
	for (size_t i = 0; i < EZ_ROOF_CACHES; i++) {
		size = fmin(fmax(size, roofs.caches[i].size), 1 << 30);
		ez_append(&sizes, "%s%.0fK", i ? "," : "", size / 1024);
	}
	if (size > 0 && simulated_caches && fabs(log2(size / last_size(simulated_caches))) >= 1)
		note = ez_format(
			"The simulated caches (%s) are not this machine's, so neither are the "
			"bytes from memory. For its own sizes, measure with --caches %s.",
			simulated_caches, sizes);
	if (json_is_true(json_object_get(json, "busy")))
		ez_append(&note,
			  "%sOther programs took CPU time while the roofs were measured, so those "
			  "may be too low.",
			  note ? " " : "");
	return note;
}
