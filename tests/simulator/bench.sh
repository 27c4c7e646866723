#!/bin/bash
# Prints the simulator's CPU time beside that of Valgrind's own tools. Each is the least of three.
# shellcheck source=common.sh
. "${srcdir:?}/tests/simulator/common.sh"
need valgrind
export LC_ALL=C

seconds() {
	local TIMEFORMAT='%U %S'
	for _ in 1 2 3; do { time "$@" >out 2>err; } 2>&1 || fail "$*"; done |
		awk 'NR == 1 || $1 + $2 < least { least = $1 + $2 } END { print least }'
}

# row NAME PROGRAM...
row() {
	local native exact models functions cachegrind callgrind

	native=$(seconds "${@:2}")
	exact=$(seconds with_totals "${@:2}")
	cachegrind=$(seconds valgrind --tool=cachegrind --cache-sim=no "${@:2}")
	models=$(seconds with_totals --models=yes "${@:2}")
	callgrind=$(seconds valgrind --tool=callgrind --cache-sim=yes "${@:2}")
	functions=$(seconds with_totals --models=yes --functions=yes "${@:2}")
	awk -v name="$1" "BEGIN { printf \"| %s | %.0f | %.2f | %.0f | %.2f | %.2f |\n\", name,
		$exact / $native, $exact / $cachegrind, $models / $native, $models / $callgrind,
		$functions / $models }"
}

seq 400000 | awk '{ print $1 * 7919 % 1000003 }' >numbers
gcc -O2 "-I$srcdir/include" "$srcdir/examples/covariance.c" -o covariance \
	"-L$builddir/.libs" -lezpm-regions "-Wl,-rpath,$builddir/.libs"

echo "The simulator with $(valgrind --version). Its aims are 1 of Cachegrind, at most 0.35 of Callgrind,"
echo "and at most 1.5 for functions."
echo
echo '| Program | Exact, times native | Of Cachegrind without caches | With models, times native | Of Callgrind with caches | With functions, times that |'
echo '|---|--:|--:|--:|--:|--:|'
row gzip gzip -c numbers
row sort sort --parallel=1 numbers
row covariance ./covariance 10000
echo
