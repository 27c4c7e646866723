/* count NAME...: prints each name with its count for a sweep over an array, or with its error. */
#include <stdio.h>

#include "ezpm_diag.h"

#define ELEMENTS (1 << 18)

static volatile double elements[ELEMENTS];

int main(int argc, char **argv)
{
	ezpm_initialize();
	for (int i = 1; i < argc; i++) {
		const int id = ezpm_lookup(argv[i]);
		unsigned long count;

		if (id < 0) {
			printf("%s refused: %s\n", argv[i], ezpm_last_error());
			continue;
		}
		ezpm_set_events(&id, 1);
		ezpm_begin();
		for (int element = 0; element < ELEMENTS; element++)
			elements[element] += 1;
		ezpm_end(&count);
		printf("%s %ld\n", argv[i], (long)count);
	}
	return ezpm_finalize();
}
