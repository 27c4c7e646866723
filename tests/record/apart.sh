#!/bin/bash
# With optimization, each call of ezpm_begin is still a region of its own. So are 20,000 of them.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

cat >merging.c <<'END'
#include <ezpm.h>
int ezpm_begin(void); /* as programs older than the header have it */
static unsigned long count;
static volatile int sink;
__attribute__((noinline)) static void prepare(int value) { sink = value; }
__attribute__((noinline)) static void start(void) { ezpm_begin(); }
int main(void)
{
	ezpm_initialize();
	int id = ezpm_lookup("page-faults");
	ezpm_set_events(&id, 1);
	for (volatile int i = 0; i < 6; i++)
		switch (i % 3) {
		case 0: prepare(1); ezpm_begin(); sink++; ezpm_end(&count); break;
		case 1: prepare(2); ezpm_begin(); sink++; ezpm_end(&count); break;
		case 2: prepare(3); ezpm_begin(); sink++; ezpm_end(&count); break;
		}
	start();
	return ezpm_end(&count);
}
END
for level in -O2 -Os; do
	build_c "$CC" merging $level -g merging.c
	record 0 ./merging
	equal "$(query '[rows | .region, .intervals]')" '["main",2,"main",2,"main",2,"start",1]'
	equal "$(query '[.[].places[] | .line]')" '[14,15,16,6]'
done

{
	sed -n '1p; 3p; 7,11p' merging.c
	printf 'ezpm_begin(); ezpm_end(&count);\n%.0s' {1..20000}
	echo '}'
} >many.c
build_c "$CC" many -O0 many.c
record 0 ./many
equal "$(query '.[] | [(.sites, .threads[0].tallies | length), .unrecorded]')" '[20000,20000,0]'
