#!/bin/bash
# Whole programs under the simulator: the README's, an old one, and ones with threads and children.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
unset OMP_WAIT_POLICY GOMP_SPINCOUNT

build_c "$CC" first "$srcdir/examples/first.c"
expect 0 ezpm simulate ./first
shows out '^2000000 FLOPs in [1-9][0-9]{5,7} cycles'

build_c "$CC" two_events "$srcdir/tests/guest/two_events.c"
expect 0 ezpm simulate ./two_events
equal "$(awk '$1 == $3 && $2 > 0' out | wc -l)" 10

build_c "$CC" parallel -fopenmp "$srcdir/tests/simulate/parallel.c"
for kind in openmp fork; do
	expect 0 ezpm simulate ./parallel $kind
	equal "$(sort out | cut -d' ' -f1,2 | paste -sd,)" '1 1000,2 2000,3 3000'
	# A thread that spun at the barrier would count a million more.
	equal "$(awk '$3 > 50000' out)" ''
done
