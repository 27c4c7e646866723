#!/bin/bash
# ezpm compare, and how builds are told apart, on a program that takes a known number of page faults.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the measured shells' variables
. "${srcdir:?}/tests/diff/common.bash"
mkdir lib tmp
export TMPDIR=$PWD/tmp

library() {
	$CC -shared -fPIC -D_GNU_SOURCE "-I$srcdir/include" "-I$srcdir/tests" "-DEXTRA=$1" \
		"$srcdir/tests/diff/faults.c" -o lib/libextra.so
}
library 0
build_c "$CC" faults "$srcdir/tests/diff/faults.c" -lezpm-regions -Llib -lextra "-Wl,-rpath,$PWD/lib"
limit=(--fail-above page-faults=5%@touch)

# It stops once the gate is settled, and ezpm diff agrees, whatever the folder held before.
expect 0 ezpm compare -o runs "${limit[@]}" './faults 1000' './faults "1000"'
lacks out "program's output"
expect 1 ezpm compare --json -o runs "${limit[@]}" --label commit=abc './faults 1000' './faults 1100'
json '.gates[0].result == "regressed" and .took_turns and .new_labels == ["commit=abc"]'
json '.rows[] | select(.region == "touch") | .base_runs <= 10 and .change > 0.09 and .change < 0.11'
mv out compared
expect 1 ezpm diff --json "${limit[@]}" runs/base runs/new
cmp compared out
expect 1 ezpm compare --markdown --fail-below page-faults=5% './faults 1234' './faults 500'
says out "The commands differ"
lacks out 1234

# The order is balanced, and each start of a command has its side's --prepare.
expect 0 ezpm compare -n 4 --warmup 1 --prepare 'printf b >>log' --prepare 'printf n >>log' \
	"sh -c 'printf B >>log'" "sh -c 'printf N >>log'"
equal "$(<log)" bBbBnNnNnNbBbBnNnNbB
says out "From 4 pairs"
expect 1 ezpm compare --max-time 0.001 --fail-above task-clock=50% true true
says out "cannot judge"
says out "The time was up after 1 pair"

# A failure or an interruption keeps what was done, and passes no gate, here or in ezpm diff.
for ending in '3 exit 3' '143 kill -TERM $(<pid); exec sleep 60'; do
	rm -rf log runs
	echo "echo >>log; [ \$(wc -l <log) -lt 5 ] || { ${ending#* }; }; ./faults 10" >fifth
	expect "${ending%% *}" bash -c 'echo $$ >pid; exec "$@"' - \
		ezpm compare -n 9 -o runs --json --fail-above page-faults=1000% './faults 10' 'bash fifth'
	json '.gates[0].result == "cannot-judge" and .rows[0].new_runs == 4'
	gate cannot-judge --fail-above page-faults=1000% runs/base runs/new
done
expect 127 ezpm compare true ./missing
says err "the new command"
expect 2 ezpm compare true
for bad in '' 'a | b' 'echo $(date)' 'A=1 true' '"open'; do
	expect 2 ezpm compare true "$bad"
done
expect 2 ezpm compare --max-time 0 true true
equal "$(ls -A tmp)" ''

# in_turns COMMAND...: adds four runs to each of the folders base and new.
in_turns() {
	for side in base new base new base new base new; do
		expect 0 ezpm measure -e page-faults -o $side -- "$@"
	done
}

# rebuilt RESULT COMMAND...: only the latest build's runs are compared.
rebuilt() {
	expect 0 ezpm measure -n 4 -e page-faults -o new -- "${@:2}"
	gate "$1" "${limit[@]}" base new
	gives '[.rows[].new_runs] | unique' '[4]'
	rm -r base new
}

in_turns ./faults 1000
gate passed "${limit[@]}" base new
library 500
rebuilt regressed ./faults 1000

mkdir scripts
echo '. scripts/module.sh; ./faults $pages' >scripts/main.sh
echo pages=1000 >scripts/module.sh
in_turns sh scripts/main.sh
gate passed "${limit[@]}" base new
echo pages=2000 >scripts/module.sh
# The base's runs no longer took turns with the new side's.
rebuilt cannot-judge sh scripts/main.sh
