#!/bin/bash
# Both libraries need only libc, and neither has a name of the other's.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
[[ -e $builddir/.libs/libezpm-regions.so ]] || skip "the shared libraries are not built"

for library in regions likwid; do
	file=$builddir/.libs/libezpm-$library.so
	# Before glibc 2.34, -pthread names a part of libc.
	equal "$(readelf -d "$file" | awk '/NEEDED/ && !/libc[.]|libpthread|san[.-]/')" ''
	nm -D --defined-only "$file" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' |
		LC_ALL=C sort >$library
done
equal "$(xargs <regions)" "$(echo ezpm_f_region_{begin,end}_ ezpm_region_{begin,end}{,_})"
says likwid likwid_markerStartRegion
equal "$(sed /^likwid_/d likwid)" ''
