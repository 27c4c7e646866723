#!/bin/bash
# The ready-made sets give their ratios with a real PMU driver, for a program with no marks.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# gives_ratio RATIO DIVIDEND DIVISOR SCALE: the terms are jq's, over total(EVENT).
gives_ratio() {
	json "def row(e): .rows[] | select(.event == e); def total(e): row(e).total;
		[row(\"$1\") | .flags == [] and .mean > 0] == [true] and
		(row(\"$1\").mean / ($2 * $4 / ($3)) - 1 | fabs < 1e-9)"
}

# jq does its arithmetic in doubles.
count() {
	rm -rf run
	# shellcheck disable=SC2016 # the variable is jq's
	expect 0 ezpm record -o run --whole-run "$@" -- jq -n 'reduce range(2000) as $i (0; . + $i * 1.5)'
	expect 0 ezpm report run --json --strict
}

count -e @flops
gives_ratio FLOP/s 'total("FP_OPS_RETIRED")' 'total("wall-clock")' 1e9
gives_ratio job-FLOP/s 'total("FP_OPS_RETIRED")' 'total("wall-clock")' 1e9
gives_ratio FLOP/cycle 'total("FP_OPS_RETIRED")' 'total("CPU_CYCLES")' 1
gives_ratio FLOP/access 'total("FP_OPS_RETIRED")' 'total("LOADS_RETIRED") + total("STORES_RETIRED")' 1

count -e L1D_MISSES,instructions,branch-misses --ratio 'mine=branch-misses/L1D_MISSES'
gives_ratio L1D-MPKI 'total("L1D_MISSES")' 'total("instructions")' 1000
gives_ratio branch-MPKI 'total("branch-misses")' 'total("instructions")' 1000
gives_ratio mine 'total("branch-misses")' 'total("L1D_MISSES")' 1
