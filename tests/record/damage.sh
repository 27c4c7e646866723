#!/bin/bash
# A program overwrites its own log.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

cat >damage.c <<'END'
#include <ezpm.h>
#include <ezpm_region.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/records.h"

/* SEED: overwrites words here and there. With 0, it wipes out the later records. */
int main(int argc, char **argv)
{
	const int arena = open(getenv(REC_ARENA_VARIABLE), O_RDWR), seed = atoi(argv[argc - 1]);
	const off_t first = REC_CHUNK_UNIT + sizeof(struct rec_head);
	static const char zeros[4096];
	struct rec_chunk chunk;
	unsigned long count;

	ezpm_initialize();
	ezpm_set_events((int[]){ezpm_lookup("page-faults")}, 1);
	ezpm_begin();
	ezpm_end(&count);
	ezpm_region_begin("outer");
	ezpm_region_begin("inner");
	ezpm_region_end("inner");
	ezpm_region_end("wrong");
	if (pread(arena, &chunk, sizeof(chunk), REC_CHUNK_UNIT) != sizeof(chunk))
		return 1;
	const off_t size = REC_CHUNK_UNIT + (off_t)chunk.used - first;
	srand((unsigned)seed);
	for (int i = 0; seed && i < 20; i++) {
		const int word = rand() % 2 ? rand() % 5 - 1 : rand();
		pwrite(arena, &word, sizeof(word), first + rand() % size / 4 * 4);
	}
	if (!seed)
		pwrite(arena, zeros, sizeof(zeros), first + size / 2);
	_exit(0);
}
END
build_c "$CC" damage -w -D_GNU_SOURCE "-I$srcdir/src" damage.c -lezpm-regions

echo "A log that ends too early is no finished run."
record 0 ./damage 0
equal "$(query 'map([.finished, .ended])')" '[[false,false]]'
expect 1 "$ezpm" report --strict run

echo "No damage harms the collector, or the report."
for seed in {1..60}; do
	record 0 --whole-run ./damage "$seed"
	equal "$seed: $(query length) $(cat err)" "$seed: 2 "
	"$ezpm" report run >out 2>err || equal "$seed: $?" "$seed: 1"
done
