/* MODULE FOLDER: publishes made-up totals of 2,000 regions with one name, the second estimated. */
#include <dlfcn.h>

#include "record/pcp/publisher.h"
#include "support/check.h"

#define REGIONS 2000

int main(int argc, char **argv)
{
	static struct rec_publication *publication;
	static struct rec_recording recording;
	json_t *regions = json_array(), *tallies = json_array();

	CHECK_EQUAL(argc, 3);
	for (int i = 0; i < REGIONS; i++) {
		json_array_append_new(regions, json_pack("{ss}", "name", "a twin"));
		json_array_append_new(tallies,
				      json_pack("{si si s[[ii]]}", "region", i, "intervals", 1,
						i == 1 ? "estimated" : "exact", 0, 3));
	}
	recording.tables = json_pack("{s[{so}] so s[{ss}]}", "threads", "region_tallies", tallies,
				     "regions", regions, "events", "name", "4K::odd/");
	recording.identity.pid = getpid();

	void *module = dlopen(argv[1], RTLD_NOW);
	CHECK(module);
	const struct rec_publisher *publisher = dlsym(module, REC_PUBLISHER);
	CHECK_OK(publisher->publish(&publication, &recording, argv[2]));
	pause();
}
