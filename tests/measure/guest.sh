#!/bin/bash
# ezpm measure and ezpm diff with four counters, beside the watchdog.
# shellcheck source=common.bash
. "${srcdir:?}/tests/measure/common.bash"
triad=$builddir/tests/measure/triad
export TRIAD_LENGTH=100000

# in_line EVENT: its least count in the program's one source line, if that is exact.
in_line() {
	jq --arg event "$1" '.rows[] | select(.region != "(whole run)" and .event == $event
		and .flags == []) | .minimum' out
}

four=(CPU_OP_CYCLES.ALL FP_OPS_RETIRED LOADS_RETIRED STORES_RETIRED)
has_four_events() {
	equal "$(in_line FP_OPS_RETIRED)" 1100000
	between loads "$(in_line LOADS_RETIRED)" 1650000 1660000
	between stores "$(in_line STORES_RETIRED)" 550000 555000
	between cycles "$(in_line CPU_OP_CYCLES.ALL)" 2200000 20000000
}

# The program's own four events do not fit together, whether or not we name them.
expect 0 ezpm measure --json "${four[@]/#/-e}" -- "$triad" "${four[@]}"
has_four_events
says err "will run 2 times"
says err "there will be no FLOP/cycle"
expect 0 ezpm measure --json -- "$triad" "${four[@]}"
has_four_events

# The program holds two counters, which leaves two for each pass, and never four for FLOPs.
expect 0 ezpm measure --json -n 2 -o crowded -e L1D_MISSES,LLC_MISSES,branches,branch-misses -- \
	"$triad" LOADS_RETIRED STORES_RETIRED
says err "will run 8 times"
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

# The whole run agrees with perf stat. Four counters cannot hold its events and the regions' at once.
count=(instructions branches LOADS_RETIRED)
expect 0 ezpm measure --json "${count[@]/#/-e}" -- "$triad" cs
says err "the whole run's events do not fit beside the regions'"
json '.notes == [] and ([.rows[].flags] | unique == [[]])'
between branches "$(in_line branches)" 550000 555000
between "the whole run's loads" "$(median LOADS_RETIRED)" 1650000 3000000
script='seq 3000 | sort -r | md5sum'
perf stat -x, -o counted -e instructions:u -- sh -c "$script"
theirs=$(awk -F, '/instructions/ { print $1 }' counted)
expect 0 ezpm measure --json -e instructions -- sh -c "$script"
between "instructions of a pipeline" "$(median instructions)" $((theirs * 98 / 100)) $((theirs * 102 / 100))

# A program that holds counters through perf itself keeps them, and we take what is left.
expect 0 ezpm measure --json -e branches,LOADS_RETIRED,STORES_RETIRED -- \
	perf stat -e '{branches:u,branch-misses:u}:D' true
json '[.rows[] | select(.flags == [] and .median > 10000).event] | length == 3'
says err "counts hardware events itself, as PAPI does"

# Input that was not saved cannot be given to a further pass.
echo | expect 0 ezpm measure --json "${count[@]/#/-e}" -- "$triad" cs
says err "a further pass would miss the piped input"
equal "$(median branches)" ''
