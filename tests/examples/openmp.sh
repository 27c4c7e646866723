#!/bin/bash
. "${srcdir:?}/tests/examples/examples.bash"

example openmp "${OPENMP_CFLAGS:?}"
output=$(OMP_NUM_THREADS=4 OMP_WAIT_POLICY=passive ./openmp)
for thread in 0 1 2 3; do
	faults_for 8 "thread $thread: page-faults" "$output"
done
counted "$output"
has_line "^total: page-faults $(awk '/^thread/ { sum += $4 } END { print sum }' <<<"$output")," "$output"
