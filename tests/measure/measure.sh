#!/bin/bash
# ezpm measure: passes, runs, input and failures. A plug-in with room for 10 stands in for a PMU.
# shellcheck source=../support/lib.sh
# shellcheck disable=SC2016 # the measured shells' variables
. "${srcdir:?}/tests/support/lib.sh"
need jq
mkdir sources
cp "$builddir/tests/cli/bins.so" sources
export EZPM_SOURCE_PATH=$PWD/sources

# measure STATUS ARGUMENT...: into a fresh folder. Each run of $logged adds a line to the file log.
logged=(bash -c 'echo ran >>log')
measure() {
	rm -rf ezpm-run log
	expect "$1" ezpm measure "${@:2}"
}
times_run() {
	equal "$(wc -l <log)" "$1"
}

measure 0 -- "${logged[@]}"
times_run 1
says out "(whole run)"
[ ! -s err ] || fail "one run needs no announcement"

build_c "$CC" marks "$srcdir/tests/regions/marks.c" -lezpm-regions
measure 0 --json -n 3 -e @os ./marks
says err "./marks will run 3 times"
json '.rows[] | select(.region == "solve/sweep" and .event == "page-faults")
	| .runs == 3 and .median >= 2000 and .median < 2300'
json '[.rows[].event] | contains(["CPU-use", "faults/s"])'
# The report is of this measurement alone, but the folder keeps both.
expect 0 ezpm measure --json -n 2 -e cs ./marks
json '[.rows[].runs] | unique == [2]'
equal "$(find ezpm-run -mindepth 1 | wc -l)" 5

# A set leaves out what cannot be counted, which on some machines is nothing.
measure 0 --json -e @Flops,@branch true
for event in FP_OPS_RETIRED BRANCH_MISSES; do
	if ezpm check $event >/dev/null; then
		json "[.rows[].event] | index(\"$event\")"
	else
		shows err "left out.* $event"
		lacks out $event
	fi
done

# Taken in this order, the events would fill four passes.
measure 0 --json -n 2 -e bins::w3-1,bins::w3-2,bins::w3-3,bins::w7-1,bins::w7-2,bins::w7-3 "${logged[@]}"
times_run 6
says err "will run 6 times (3 passes, 2 times each)"
json '[.rows[] | select(.runs == 2 and .flags == []).event] | unique | length == 6'

# Two passes would hold these, but not with the ratio's halves together.
measure 0 --json -e bins::w6-1,bins::w6-2 --ratio 'mine=bins::w4-1/bins::w4-2' "${logged[@]}"
times_run 3
json '[.rows[].event] | index("mine")'
measure 0 --ratio bins::w6-1/bins::w6-2 "${logged[@]}"
times_run 2
says err "there will be no bins::w6-1/bins::w6-2"

for ratio in 'none/a=1/u / cs' ' mine = cs / none/a=1/u '; do
	measure 2 --ratio "$ratio" true
	says err "measure: none/a=1/u: no such event"
done

measure 0 -n 2 --launcher "env 'GREETING=good day'" bash -c 'echo "$GREETING" >>log'
equal "$(<log)" $'good day\ngood day'
EZPM_MULTIPLEX=1 measure 0 bash -c 'echo "${EZPM_MULTIPLEX-unset}" >log'
equal "$(<log)" unset

# Each run reads the same input, however much of it the run before has taken.
seq 50000 >input
reader=(bash -c 'if [ -e log ]; then cksum >>log; else head -n 1 >log; fi')
wanted=$(echo 1 && cksum <input && cksum <input)
measure 0 -n 3 "${reader[@]}" <input
equal "$(<log)" "$wanted"
measure 0 -n 3 "${reader[@]}" < <(cat input)
equal "$(<log)" "$wanted"
says err "the piped input is saved"
mkfifo silent
measure 0 -n 2 "${logged[@]}" <>silent
times_run 2

# A run that fails or is interrupted ends it all, and stays out of the figures.
for ending in '7 exit 7' '143 kill -TERM $PPID; sleep 60 & wait' '137 kill -KILL $$'; do
	measure "${ending%% *}" --json -n 5 -e cs bash -c \
		'trap "kill \$!; exit 0" TERM; echo ran >>log; mapfile runs <log
		((${#runs[@]} < 3)) || { '"${ending#* }"'; }'
	times_run 3
	says err "what was done before is kept"
	json '[.rows[].runs] | unique == [2]'
	expect 0 ezpm report --all-jobs --json
	json '[.rows[].runs] | unique == [2]'
done

# A gate does not pass on the runs from before a failure.
measure 0 -e cs true
expect 127 ezpm measure -e cs ./missing
lacks err "ezpm report"
expect 1 ezpm diff --fail-above cs=1% ezpm-run ezpm-run
says out "failed or was interrupted"
expect 0 ezpm measure -e cs true
expect 0 ezpm diff --fail-above cs=1% ezpm-run ezpm-run

OMPI_COMM_WORLD_RANK=1 measure 2 true
says err --launcher
measure 127 --launcher no-such-launcher true
for bad in '-n 0' '-n 2x' '-e @nothing' '-e task-clok' '--ratio cs' '--ratio IPC=cs/faults' \
	'--ratio =cs/faults' '--launcher a|b' '--caller-depth 99' '--top x' '--json --csv'; do
	# shellcheck disable=SC2086 # an option and its value
	measure 2 $bad "${logged[@]}"
	[ ! -e log ] || fail "$bad ran the program"
done
