/* A serial region around an OpenMP team, whose thread n makes 100 * (n + 1) watched stores. */
#include <omp.h>
#include <sys/mman.h>

#include "ezpm_region.h"

int run(void);

int run(void)
{
	volatile long *watched = mmap((void *)0x20000000, 4096, PROT_READ | PROT_WRITE,
				      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	for (int step = 0; step < 2; step++) {
		ezpm_region_begin("solve");
#pragma omp parallel num_threads(3)
		{
			*watched = 1;
			ezpm_region_begin("sweep");
			for (int i = 0; i < 100 * (omp_get_thread_num() + 1); i++)
				*watched = i;
			ezpm_region_end("sweep");
		}
		ezpm_region_end("solve");
	}
	return 0;
}

int main(void)
{
	return run();
}
