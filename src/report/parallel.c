#include "report/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

/* Beside the caller. A login node is shared, so this does not grow with its cores. */
#define HELPERS 3

struct batch {
	void (*work)(size_t index, void *context);
	void *context;
	size_t count;
	atomic_size_t next;
};

static void *take_part(void *shared)
{
	struct batch *batch = shared;
	for (size_t index; (index = batch->next++) < batch->count;)
		batch->work(index, batch->context);
	return NULL;
}

void ez_read_in_parallel(size_t count, void (*work)(size_t index, void *context), void *context)
{
	struct batch batch = {work, context, count, 0};
	pthread_t helpers[HELPERS];
	size_t started = 0;
	while (started < HELPERS && started + 1 < batch.count &&
	       pthread_create(&helpers[started], NULL, take_part, &batch) == 0)
		started++;
	take_part(&batch);
	while (started > 0)
		pthread_join(helpers[--started], NULL);
}
