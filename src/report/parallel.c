/* Parsing is most of a report's work, and a shared file system is slow to open each file. */
#include <pthread.h>
#include <stdatomic.h>

#include "report/process.h"

/* Beside the caller. A login node is shared, so this does not grow with its cores. */
#define HELPERS 3

/* Parsing takes many times a file's size in memory, so large files are read one at a time. */
#define BYTES_AT_ONCE 4000000

struct batch {
	void (*read)(struct ez_process *process);
	struct ez_process *processes;
	size_t count;
	atomic_size_t next;
};

static void *read_files(void *shared)
{
	struct batch *batch = shared;
	for (size_t index; (index = batch->next++) < batch->count;)
		batch->read(&batch->processes[index]);
	return NULL;
}

size_t ez_read_batch(struct ez_process *processes, size_t count,
		     void (*read)(struct ez_process *process))
{
	struct batch batch = {read, processes, 1, 0};
	for (size_t bytes = processes->file_size;
	     batch.count < count && batch.count < EZ_FILES_AT_ONCE; batch.count++) {
		bytes += processes[batch.count].file_size;
		if (bytes > BYTES_AT_ONCE)
			break;
	}

	pthread_t helpers[HELPERS];
	size_t started = 0;
	while (started < HELPERS && started + 1 < batch.count &&
	       pthread_create(&helpers[started], NULL, read_files, &batch) == 0)
		started++;
	read_files(&batch);
	while (started > 0)
		pthread_join(helpers[--started], NULL);
	return batch.count;
}
