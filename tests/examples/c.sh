#!/bin/bash
. "${srcdir:?}/tests/examples/examples.bash"

example first
expect 0 ./first
if [[ -s err ]]; then
	shows err '^ezpm: .*(FP_OPS_RETIRED|CPU_CYCLES)'
	equal "$(<out)" '-1 FLOPs in -1 cycles'
else
	shows out '^2[0-9]{6} FLOPs in [1-9][0-9]{6,8} cycles'
fi

example demo
output=$(./demo)
has_line '^page faults +[0-9]{1,3}(,[0-9]{3})* +[0-9]+$' "$output"
output=$(tr -d , <<<"$output" | tr -s ' ')
faults_for 32 'page faults' "$output"
faults_for 0 'page faults [0-9]+' "$output"
has_line '^CPU time [1-9][0-9]*\.[0-9] ms [0-9]+\.[0-9] ms$' "$output"
has_line '^( CPU_CYCLES: .{20}|(cycles|instructions) [1-9][0-9]{6})' "$output"

example loop
output=$(./loop)
faults_for 16 'pass 1: page-faults' "$output"
faults_for 0 'pass 3: page-faults' "$output"
counted "$output"

example pthreads -pthread
output=$(./pthreads)
for thread in 0 1 2 3; do
	faults_for $((4 * (thread + 1))) "thread $thread: page-faults" "$output"
done
counted "$output"
