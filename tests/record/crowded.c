/* MODULE FOLDER: publishes made-up totals of 2,000 regions with one name, the second estimated. */
#include <dlfcn.h>

#include "record/pcp/publisher.h"
#include "support/check.h"

#define REGIONS 2000

static struct rec_recording recording;

static void *add(enum rec_type type)
{
	static struct rec_item items[REC_TYPES][REGIONS];
	struct rec_list *list = &recording.lists[type];
	void *record = calloc(1, 256);

	CHECK(record);
	list->items = items[type];
	list->items[list->count++].copy = record;
	return record;
}

int main(int argc, char **argv)
{
	static struct rec_publication *publication;

	CHECK_EQUAL(argc, 3);
	sprintf(((struct rec_event *)add(REC_EVENT))->name, "4K::odd/");
	for (int i = 0; i < REGIONS; i++) {
		struct rec_region *region = add(REC_REGION);
		struct rec_node *node = add(REC_NODE);
		struct rec_tally *tally = add(REC_TALLY);
		region->parent = node->site = tally->cause = REC_NONE;
		sprintf(region->name, "a twin");
		node->region = tally->node = i;
		tally->version = tally->column_count = 1;
		tally->columns[0].quality = i == 1 ? REC_ESTIMATED : REC_EXACT;
		tally->columns[0].sums[1].total = 3;
	}
	add(REC_THREAD);
	recording.by_thread = &(struct rec_thread_lists){.tallies = recording.lists[REC_TALLY]};
	recording.identity.pid = getpid();

	void *module = dlopen(argv[1], RTLD_NOW);
	CHECK(module);
	const struct rec_publisher *publisher = dlsym(module, REC_PUBLISHER);
	CHECK_OK(publisher->publish(&publication, &recording, argv[2]));
	pause();
}
