/* The functions in a binary's symbol tables. These need no libdw and no debugging information. */
#ifndef REC_SYMBOLS_H
#define REC_SYMBOLS_H

#include "record/collector/recording.h"

struct rec_functions {
	size_t count;
	struct rec_function {
		uint64_t start, size;
		char *name;
	} * functions; /* by address */
};

/* Empty unless the file is still the one that ran. */
struct rec_functions rec_read_functions(const struct rec_module *module);

struct rec_symbol rec_function_before(const struct rec_functions *list, uint64_t return_address);

#endif
