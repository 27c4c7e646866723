#!/bin/bash
# What the simulator's own tests share.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# The fields of a line of totals, by the order in protocol.h.
# shellcheck disable=SC2034
{
	INSTRUCTIONS=1 LOADS=2 DOUBLES=10 L1_LOAD_MISSES=12 L1_STORE_MISSES=13 L2_LOAD_MISSES=14
	L2_STORE_MISSES=15 CYCLES=20
}

# with_totals [OPTION]... PROGRAM...: starts the tool as ezpm does, and leaves its files in totals/.
with_totals() {
	rm -rf totals
	mkdir totals
	ezpm --tool=ezpm --log-fd=-1 --vgdb=no --trace-children=yes "--totals=$PWD/totals" "$@"
}

# total FIELD: of all threads.
total() {
	awk -v field="$1" '$1 == "thread" { sum += $(field + 2) } END { printf "%.0f", sum }' totals/*
}

# function_counts FIELD: prints "COUNT NAME" for each function.
function_counts() {
	awk -v field="$1" '$1 == "function" {
		name = $22
		for (i = 23; i <= NF; i++) name = name " " $i
		print $(field + 1), name
	}' totals/*
}

# of_function FIELD NAME
of_function() {
	function_counts "$1" | name=$2 awk 'substr($0, length($1) + 2) == ENVIRON["name"] { sum += $1 }
		END { printf "%.0f", sum }'
}

# near WHAT NUMBER WANTED PARTS: within one of so many parts.
near() {
	between "$1, against $3" "$2" $(($3 - $3 / $4)) $(($3 + $3 / $4))
}
