/* faults PAGES [STATUS]: takes that many page faults in a region, and EXTRA more from a library. */
#include <ezpm_region.h>
#include <stdlib.h>

#include "support/check.h"

#ifdef EXTRA
size_t extra_pages = EXTRA;
#else
extern size_t extra_pages;

int main(int argc, char **argv)
{
	const size_t count = strtoul(argv[1], NULL, 10) + extra_pages;
	char *pages = fresh_pages(count + 1);

	/* The first use of the code faults too. */
	touch_pages(pages + count * (size_t)getpagesize(), 1);
	ezpm_region_begin("touch");
	touch_pages(pages, count);
	ezpm_region_end("touch");
	puts("the program's output");
	return argc > 2 ? (int)strtol(argv[2], NULL, 10) : 0;
}
#endif
