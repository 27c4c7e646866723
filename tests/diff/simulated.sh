#!/bin/bash
# ezpm compare --simulate: one pair settles a gate, on instructions and on modelled cycles.
# shellcheck source=common.bash
. "${srcdir:?}/tests/diff/common.bash"
$CC -O1 "$srcdir/tests/diff/walk.c" -o walk

expect 1 ezpm compare --simulate --functions --json --fail-above instructions=0.25% \
	'./walk 1000000 1' './walk 1005000 1'
json '.gates[0].result == "regressed" and (.rows[0] | .new_runs == 1 and .change > 0.004 and .change < 0.0051)'
says err "It rose most in walk "

expect 0 ezpm compare --simulate -o runs --fail-above cycles=0% --fail-below cycles=0% './walk 9 1' './walk 9 1'

# The same instructions, but each load is from another cache line.
expect 1 ezpm compare --simulate --json --fail-above instructions=0.25% --fail-above cycles=50% \
	'./walk 1000000 01' './walk 1000000 65'
gives '[.gates[].result, .rows[0].new_runs]' '["passed","regressed",1]'

# A gate's ratio brings all of its terms.
expect 1 ezpm compare --simulate -n 1 --json --fail-below bytes/s=5% './walk 9 1' './walk 9 1'
json 'any(.rows[]; .event == "bytes/s" and .base_median > 0)'
