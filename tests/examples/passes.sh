#!/bin/bash
. "${srcdir:?}/tests/examples/examples.bash"

example passes -no-pie
has_line '^pass [0-9]+: task-clock [1-9]' "$(./passes)"

# Breakpoints are scarce on any machine: no CPU has 24.
histogram=0x$(nm passes | awk '$3 == "histogram" { print $1 }')
names=()
for size in 8 4 2; do
	for bin in {0..7}; do
		names+=("$(printf 'mem:%#x/%d:w' $((histogram + 8 * bin)) $size)")
	done
done
need_breakpoints
output=$(./passes "${names[@]}")
has_line '^pass 2: ' "$output"
for i in "${!names[@]}"; do
	has_line "^pass [0-9]+: ${names[i]} $((1000 * (i % 8 + 1)))\$" "$output"
done
