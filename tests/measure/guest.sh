#!/bin/bash
# ezpm measure and ezpm diff with four counters, beside the watchdog.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
triad=$builddir/tests/measure/triad

# in_line EVENT: its least count in the program's one source line, if that is exact.
in_line() {
	jq --arg event "$1" '.rows[] | select(.region != "(whole run)" and .event == $event
		and .flags == []) | .minimum' out
}

four=(CPU_OP_CYCLES.ALL FP_OPS_RETIRED LOADS_RETIRED STORES_RETIRED)
has_four_events() {
	equal "$(in_line FP_OPS_RETIRED)" 11000000
	between loads "$(in_line LOADS_RETIRED)" 16500000 16600000
	between stores "$(in_line STORES_RETIRED)" 5500000 5550000
	between cycles "$(in_line CPU_OP_CYCLES.ALL)" 22000000 200000000
}

# The program's own four events do not fit together, whether or not we name them.
expect 0 ezpm measure --json "${four[@]/#/-e}" -- "$triad" "${four[@]}"
has_four_events
says err "will run 2 times"
says err "there will be no FLOP/cycle"
expect 0 ezpm measure --json -- "$triad" "${four[@]}"
has_four_events

# The program holds two counters, which leaves two for each pass, and never four for FLOPs.
export TRIAD_LENGTH=100000
expect 0 ezpm measure --json -n 2 -o crowded -e L1D_MISSES,LLC_MISSES,branches,branch-misses -- \
	"$triad" LOADS_RETIRED STORES_RETIRED
says err "will run 4 times"
between branches "$(in_line branches)" 550000 555000
for event in L1D_MISSES LLC_MISSES branch-misses misses/branch; do
	[ -n "$(in_line $event)" ] || fail "$event has no exact count"
done
expect 0 ezpm measure --json -e FP_OPS_RETIRED,branches -- "$triad" LOADS_RETIRED
between branches "$(in_line branches)" 550000 555000
equal "$(in_line FP_OPS_RETIRED)" ''
says err "no counter is left"

expect 0 ezpm measure --json -e @flops,@cache,@branch -- "$triad" wall-clock
equal "$(in_line FP_OPS_RETIRED)" 1100000
json '[.rows[].event] | contains(["FLOP/s", "job-FLOP/s", "L1D-MPKI", "LLC-MPKI", "branch-MPKI"])'

# One run a side tells 1% more work from the same work.
for side in base:100000 same:100000 more:101000; do
	TRIAD_LENGTH=${side#*:} expect 0 ezpm measure -o "${side%:*}" -e instructions -- "$triad" cs
done
expect 0 ezpm diff --fail-above instructions=0.5% base same
expect 1 ezpm diff --json --fail-above instructions=0.5% base more
json '.rows[] | select(.region != "(whole run)" and .event == "instructions")
	| .gate == "regressed" and .change > 0.0099 and .change < 0.0101'
