#include "common/crc32.h"

#include <pthread.h>

#define POLYNOMIAL 0xedb88320
#define STEP 8

/* tables[N] has the effect of a byte that N more follow, so that a step's lookups can overlap. */
static uint32_t tables[STEP][256];

static void fill_tables(void)
{
	for (uint32_t byte = 0; byte < 256; byte++) {
		uint32_t rest = byte;
		for (int table = 0; table < STEP; table++) {
			for (int bit = 0; bit < 8; bit++)
				rest = rest >> 1 ^ (rest & 1 ? POLYNOMIAL : 0);
			tables[table][byte] = rest;
		}
	}
}

uint32_t rec_crc32(uint32_t crc, const void *bytes, size_t size)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	const unsigned char *at = bytes;

	pthread_once(&once, fill_tables);
	crc = ~crc;
	for (; size >= STEP; size -= STEP, at += STEP)
		crc = tables[7][at[0] ^ (crc & 0xff)] ^ tables[6][at[1] ^ (crc >> 8 & 0xff)] ^
		      tables[5][at[2] ^ (crc >> 16 & 0xff)] ^ tables[4][at[3] ^ crc >> 24] ^
		      tables[3][at[4]] ^ tables[2][at[5]] ^ tables[1][at[6]] ^ tables[0][at[7]];
	for (; size > 0; size--)
		crc = crc >> 8 ^ tables[0][(crc ^ *at++) & 0xff];
	return ~crc;
}
