#!/bin/bash
# A Fortran program that was written for the Itanium library, under the simulator.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
[[ -e $builddir/fortran/ezpm.mod ]] || skip "needs a build with Fortran, from the package gfortran"

# shellcheck disable=SC2086 # a compiler may come with flags
with_ezpm ${FC:?} -O2 -o four_events "$srcdir/tests/guest/four_events.f90"
expect 0 ezpm simulate ./four_events
equal "$(wc -l <out)" 10
while read -r elements cycles flops loads stores; do
	equal "$flops" $((2 * elements))
	between loads "$loads" $((3 * elements)) $((3 * elements + 100))
	between stores "$stores" "$elements" $((elements + 100))
	between cycles "$cycles" "$elements" $((300 * elements))
done <out
