#include "report/packed.h"

#include <stdlib.h>

#include "report/report.h"

/* A number is stored seven bits to a byte, with the top bit set in all but its last. */
#define MORE 0x80U
#define LONGEST_ROW (2 * sizeof(struct ez_row))

static void put(struct ez_packed *packed, ez_wide number)
{
	unsigned char *end = packed->bytes + packed->size;
	for (; number >= MORE; number >>= 7)
		*end++ = (unsigned char)(number | MORE);
	*end++ = (unsigned char)number;
	packed->size = (size_t)(end - packed->bytes);
}

static ez_wide take(const unsigned char **rest)
{
	ez_wide number = 0;
	for (unsigned shift = 0;; shift += 7) {
		const unsigned byte = *(*rest)++;
		number |= (ez_wide)(byte & ~MORE) << shift;
		if (byte < MORE)
			return number;
	}
}

/* Members that are equal in the row of one thread are stored as their difference. */
void ez_pack_row(struct ez_packed *packed, const struct ez_row *row)
{
	if (packed->room - packed->size < LONGEST_ROW) {
		packed->room += packed->room / 4 + LONGEST_ROW;
		packed->bytes = ez_need(realloc(packed->bytes, packed->room));
	}
	packed->count++;
	put(packed, row->total);
	put(packed, row->divisor);
	put(packed, row->minimum ^ row->total);
	put(packed, row->maximum ^ row->minimum);
	put(packed, row->counted);
	put(packed, row->estimated);
	put(packed, row->failed);
	put(packed, row->dropped);
	put(packed, row->interval_minimum);
	put(packed, row->interval_maximum ^ row->interval_minimum);
	put(packed, row->parts);
	put(packed, row->group);
	put(packed, row->minimum_at ^ row->group);
	put(packed, row->maximum_at ^ row->minimum_at);
}

struct ez_row *ez_unpack_rows(const struct ez_packed *packed)
{
	struct ez_row *rows = EZ_ZEROED(packed->count, struct ez_row);
	const unsigned char *rest = packed->bytes;
	for (struct ez_row *row = rows; row < rows + packed->count; row++) {
		row->total = take(&rest);
		row->divisor = take(&rest);
		row->minimum = take(&rest) ^ row->total;
		row->maximum = take(&rest) ^ row->minimum;
		row->counted = (uint64_t)take(&rest);
		row->estimated = (uint64_t)take(&rest);
		row->failed = (uint64_t)take(&rest);
		row->dropped = (uint64_t)take(&rest);
		row->interval_minimum = (uint64_t)take(&rest);
		row->interval_maximum = (uint64_t)take(&rest) ^ row->interval_minimum;
		row->parts = (uint32_t)take(&rest);
		row->group = (uint32_t)take(&rest);
		row->minimum_at = (uint32_t)take(&rest) ^ row->group;
		row->maximum_at = (uint32_t)take(&rest) ^ row->minimum_at;
	}
	return rows;
}
