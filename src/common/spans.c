#include "common/spans.h"

#include "common/lists.h"

void ez_add_span(struct ez_spans *spans, uint64_t start, uint64_t end, size_t item)
{
	*EZ_APPEND(spans->spans, spans->count) = (struct ez_span){start, end, item, NULL};
}

static int by_start(const void *left, const void *right)
{
	const struct ez_span *first = left, *second = right;
	const int order = EZ_COMPARE(first->start, second->start);
	return order ? order : EZ_COMPARE(first->item, second->item);
}

static const struct ez_span *first_holding(const struct ez_span *span, uint64_t address)
{
	while (span && span->end <= address)
		span = span->outer;
	return span;
}

void ez_sort_spans(struct ez_spans *spans)
{
	EZ_SORT(spans->spans, spans->count, by_start);
	for (size_t i = 1; i < spans->count; i++)
		spans->spans[i].outer = first_holding(&spans->spans[i - 1], spans->spans[i].start);
}

const struct ez_span *ez_innermost_span(const struct ez_spans *spans, uint64_t address)
{
	size_t low = 0, high = spans->count;
	while (low < high) {
		const size_t middle = low + (high - low) / 2;
		if (spans->spans[middle].start <= address)
			low = middle + 1;
		else
			high = middle;
	}
	return low > 0 ? first_holding(&spans->spans[low - 1], address) : NULL;
}

const struct ez_span *ez_outer_span(const struct ez_span *span, uint64_t address)
{
	return first_holding(span->outer, address);
}
