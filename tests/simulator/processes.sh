#!/bin/bash
# The totals have each thread and process once.
# shellcheck source=common.sh
. "${srcdir:?}/tests/simulator/common.sh"
program=$builddir/tests/simulator/processes

with_totals --functions=yes "$program"
equal "$(total $DOUBLES)" 1111000
equal "$(cat totals/* | grep -c ^thread) $(cat totals/* | grep -c ^end)" '11 3'
for field in $(seq $CYCLES); do
	equal "$(function_counts "$field" | awk '{ sum += $1 } END { printf "%.0f", sum }')" "$(total "$field")"
done

echo "A killed process is seen to be unfinished, even after an exec that failed."
expect 137 with_totals "$program" killed
equal "$(find totals -type f | wc -l) $(cat totals/* | grep -c ^end)" '2 1'
