#!/bin/bash
# The shared library exports the API alone, needs only libc and libpfm4, and stays a quiet guest.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
library=${builddir:?}/.libs/libezpm.so
[[ -e $library ]] || skip "this build has no shared library"

unexpected() {
	[[ -z $2 ]] || fail "unexpected $1: $2"
}

exported=$(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort)
listed=$(sed -n 's/^\t\(ezpm_.*\);/\1/p' "${srcdir:?}/src/lib/ezpm.map" | sort)
unexpected "difference from the version script" "$(comm -3 <(echo "$exported") <(echo "$listed"))"

dynamic=$(readelf -d "$library")
unexpected dependency "$(awk '/NEEDED/ && !/lib(c|pfm|pthread|dl|[a-z]*san)\.so|ld-linux/' <<<"$dynamic")"
grep -q 'FLAGS_1.*NOW.*NODELETE' <<<"$dynamic"

banned='_?exit|signal|sigaction|pthread_create|setrlimit|sched_setaffinity|setlocale|printf|puts|stdout|pfm_terminate'
unexpected import "$(nm -D --undefined-only "$library" | grep -E " ($banned)(@|$)")"

equal "$(grep -o 'int ezpm_[a-z_]*(' "$srcdir/include/ezpm.h" | sort -u | wc -l)" 6
