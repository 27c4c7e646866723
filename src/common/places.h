/* From an address in a binary to places in the source. */
#ifndef EZ_PLACES_H
#define EZ_PLACES_H

#include <stdbool.h>
#include <stdint.h>

/* An executable or shared library as it was in a run. Size and time count if build_id is null. */
struct ez_module {
	const char *path, *build_id;
	int64_t size, modified;
};

/* Without a file, the position is function + offset; without a function, just the address. */
struct ez_position {
	const char *file, *function;
	uint64_t line, offset;
	bool shared; /* the compiler made this code out of several calls or functions */
};

struct ez_binary;

/*
 * Opens the very binary that ran, using only local files: DEBUGINFOD_URLS is unset. Otherwise
 * returns null, and *problem completes a sentence about it.
 */
struct ez_binary *ez_open_binary(const struct ez_module *module, const char **problem);

/*
 * Finds the call that returns to address, and goes up to *depth inlined calls outward, taking
 * those off *depth. Leaves alone what it does not know. The strings last as long as the binary.
 */
void ez_locate_call(struct ez_binary *binary, uint64_t address, uint64_t *depth,
		    struct ez_position *position);

/* The same by the symbol tables alone, which give a function and an offset. */
void ez_locate_symbol(struct ez_binary *binary, uint64_t address, struct ez_position *position);

void ez_close_binary(struct ez_binary *binary);

#endif
