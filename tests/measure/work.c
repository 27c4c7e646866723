/* Work of a known size. The arguments are steps, each a verb and a word: begin a burn 20 end a */
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#ifdef MARKS
#include "ezpm_region.h"
#endif

static long cpu_milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void burn(long milliseconds)
{
	for (const long end = cpu_milliseconds() + milliseconds; cpu_milliseconds() <= end;)
		;
}

static void *fault(void *pages)
{
	const size_t page = (size_t)getpagesize(), size = *(size_t *)pages * page;
	char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	madvise(block, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += page)
		((volatile char *)block)[at] = 1;
	munmap(block, size);
	return NULL;
}

static void fault_in_thread(size_t pages)
{
	pthread_attr_t attributes;
	pthread_t thread;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, 32768);
	if (pthread_create(&thread, &attributes, fault, &pages) != 0)
		exit(3);
	pthread_join(thread, NULL);
}

static void fault_in_killed_child(size_t pages)
{
	if (fork() == 0) {
		fault(&pages);
		raise(SIGKILL);
	}
	wait(NULL);
}

static __attribute__((noinline)) void add(size_t times)
{
	static volatile double sum;

	while (times-- > 0)
		sum = sum + 1;
}

int main(int argc, char **argv)
{
	for (int i = 1; i + 1 < argc; i += 2) {
		const char *verb = argv[i], *word = argv[i + 1];
		size_t number = strtoul(word, NULL, 10);

		if (strcmp(verb, "burn") == 0)
			burn((long)number);
		else if (strcmp(verb, "fault") == 0)
			fault(&number);
		else if (strcmp(verb, "thread") == 0)
			fault_in_thread(number);
		else if (strcmp(verb, "killed") == 0)
			fault_in_killed_child(number);
		else if (strcmp(verb, "add") == 0)
			add(number);
#ifdef MARKS
		else if (strcmp(verb, "begin") == 0)
			ezpm_region_begin(word);
		else if (strcmp(verb, "end") == 0)
			ezpm_region_end(word);
#endif
		else
			return 2;
	}
	return 0;
}
