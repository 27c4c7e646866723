/* parallel openmp|fork|NUMBER: each thread or process prints a number, and 1,000 FLOPs for each. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ezpm.h"

static void begin(void)
{
	ezpm_initialize();
	ezpm_set_events((int[]){ezpm_lookup("FP_OPS_RETIRED"), ezpm_lookup("instructions")}, 2);
	ezpm_begin();
}

static void end_after_work(int thousands)
{
	volatile double sum = 0;
	unsigned long counts[2];

	for (int i = 0; i < thousands * 1000; i++)
		sum = sum + 1;
#pragma omp barrier
	ezpm_end(counts);
	printf("%d %ld %ld\n", thousands, (long)counts[0], (long)counts[1]);
	fflush(stdout);
}

int main(int argc, char **argv)
{
	if (argc != 2)
		return 2;
	if (strcmp(argv[1], "openmp") == 0) {
#pragma omp parallel num_threads(3)
		{
			begin();
			end_after_work(omp_get_thread_num() + 1);
		}
	} else if (strcmp(argv[1], "fork") == 0) {
		begin();
		if (fork() == 0) {
			ezpm_begin();
			end_after_work(1);
			execl(argv[0], argv[0], "2", NULL);
			return 1;
		}
		wait(NULL);
		end_after_work(3);
	} else {
		begin();
		end_after_work((int)strtol(argv[1], NULL, 10));
	}
	return 0;
}
