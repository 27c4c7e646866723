/* What the report says of regions under known roofs. */
#include <math.h>

#include "report/roofline.h"
#include "support/check.h"

static void check_text(char *got, const char *wanted)
{
	if (wanted ? !got || !strstr(got, wanted) : got != NULL)
		FAIL("got '%s', not '%s'", got ? got : "nothing", wanted ? wanted : "nothing");
	free(got);
}

#define CHECK_LIMIT(wanted, ...)                                                                   \
	check_text(ez_roofline_limit(roofs, &(struct ez_roofline_point){__VA_ARGS__}), wanted)

int main(void)
{
	json_t *roofs = json_pack("{s:i, s:i, s:i, s:[{s:i, s:i}, {s:i}, {s:i}]}", "scalar", 100,
				  "vector", 400, "memory", 50, "caches", "size", 48 << 10,
				  "bandwidth", 1000, "size", 2 << 20, "size", 48 << 20);

	CHECK_LIMIT("at 92% of the memory roof", .seconds = 2, .flops = 6, .memory_bytes = 92);
	CHECK_LIMIT("above the memory roof", .seconds = 1, .flops = 6, .memory_bytes = 92);
	CHECK_LIMIT("at 80% of the L1 roof", .seconds = 1, .flops = 60, .bytes = 800);
	CHECK_LIMIT("at 90% of the scalar peak", .seconds = 1, .flops = 90);
	CHECK_LIMIT("at 90% of the vector peak", .seconds = 1, .flops = 360, .vector_flops = 360);
	CHECK_LIMIT("at 90% of the vector peak", .seconds = 1, .flops = 720, .vector_flops = 720,
		    .single_flops = 720);
	CHECK_LIMIT(NULL, .seconds = 1, .flops = 90, .vector_flops = 90, .memory_bytes = 10);
	CHECK_LIMIT(NULL, .seconds = NAN, .flops = 90, .memory_bytes = 50);

	check_text(ez_roofline_cache_note(roofs, "32K,1M,32M"), NULL);
	check_text(ez_roofline_cache_note(roofs, "32K,1M,8M"), "--caches 48K,2048K,49152K");
	check_text(ez_roofline_cache_note(roofs, "32K,1M,1G"), "--caches");
	json_object_set_new(roofs, "busy", json_true());
	check_text(ez_roofline_cache_note(roofs, NULL), "may be too low");

	json_decref(roofs);
	roofs = NULL;
	CHECK_LIMIT(NULL, .seconds = 1, .flops = 90, .memory_bytes = 50);
	check_text(ez_roofline_cache_note(roofs, "32K,1M,32M"), NULL);
	return 0;
}
