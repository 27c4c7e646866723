#!/bin/bash
# Programs that change their user.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

((EUID == 0)) || skip "only root can change its user"

echo "One that gives up root keeps its totals."
record 0 "$process" confine nobody
equal "$(intervals)" 2

echo "A set-user-ID child loads no recorder, and marks the run."
cat >marks.c <<'END'
#include <ezpm_region.h>
#include <sys/auxv.h>
int main(void) { return getauxval(AT_SECURE) ? ezpm_region_begin("a") + ezpm_region_end("a") : 3; }
END
$CC -D_GNU_SOURCE "-I$srcdir/include" "-I$srcdir/src" marks.c "$srcdir/src/regions/regions.c" -ldl -o marks
chown 65534 marks
chmod u+s marks
./marks || skip "set-user-ID has no effect in $PWD"
record 0 env ./marks
says err "is set-user-ID"
equal "$(query 'map([.placeholder, (.incomplete | length)])')" '[[true,1]]'
