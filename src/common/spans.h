/* Finds which of many nested address ranges hold an address. */
#ifndef EZ_SPANS_H
#define EZ_SPANS_H

#include <stddef.h>
#include <stdint.h>

struct ez_span {
	uint64_t start, end;
	size_t item; /* the caller's number; of two spans with one start, the higher is inside */
	const struct ez_span *outer;
};

/* Starts as {0}; spans is released with free. */
struct ez_spans {
	size_t count;
	struct ez_span *spans;
};

void ez_add_span(struct ez_spans *spans, uint64_t start, uint64_t end, size_t item);

/* After the last span is added, and before any search. */
void ez_sort_spans(struct ez_spans *spans);

/* The innermost span that holds the address, and the next one outward. Null if there is none. */
const struct ez_span *ez_innermost_span(const struct ez_spans *spans, uint64_t address);
const struct ez_span *ez_outer_span(const struct ez_span *span, uint64_t address);

#endif
