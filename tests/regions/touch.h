/* Work of a known size: a page fault for each page. */
#ifndef EZ_TESTS_REGIONS_TOUCH_H
#define EZ_TESTS_REGIONS_TOUCH_H

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

__attribute__((no_sanitize_address)) static inline void touch(size_t pages)
{
	const size_t page = (size_t)sysconf(_SC_PAGESIZE);
	void *memory = mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			    -1, 0);

	if (memory == MAP_FAILED)
		abort();
	madvise(memory, pages * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < pages; i++)
		((volatile char *)memory)[i * page] = 1;
	munmap(memory, pages * page);
}

#endif
