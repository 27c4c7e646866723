#!/bin/bash
# ezpm measure: passes, runs and failures. A plug-in with room for 10 stands in for a PMU.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the measured shells' variables
. "${srcdir:?}/tests/measure/common.bash"
mkdir sources
cp "$builddir/tests/cli/bins.so" sources
export EZPM_SOURCE_PATH=$PWD/sources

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
equal "$(find ezpm-run -mindepth 1 | wc -l)" 10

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

# Neither the preparation nor the warm-up is counted.
measure 0 --json -n 2 --warmup 1 --prepare 'echo prepared | tee -a log' "${logged[@]}"
equal "$(xargs <log)" 'prepared ran prepared ran prepared ran'
json '[.rows[].runs] | unique == [2]'
measure 3 --prepare 'exit 3' "${logged[@]}"
says err 'the command of --prepare failed'
[ ! -e log ] || fail "the program ran unprepared"
measure 4 --warmup 2 bash -c 'exit 4'
says err 'warm-up run 1 failed'

measure 0 --markdown --details --flat echo "the program's output"
says out '| wall-clock |'
lacks out "program's output"
says err "program's output"

# A run that fails or is interrupted ends it all, and stays out of the figures.
stop='read -r _ _ _ measure _ </proc/$PPID/stat; kill -TERM $measure; while :; do sleep 0.05; done'
for ending in '7 exit 7' "143 $stop" '137 kill -KILL $$'; do
	measure "${ending%% *}" --json -n 5 -e cs bash -c \
		'trap "exit 0" TERM; echo ran >>log; mapfile runs <log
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
expect 0 ezpm measure -n 4 -e cs true
expect 1 ezpm diff --fail-above cs=1% ezpm-run ezpm-run
says out "failed or was interrupted"
rm -r ezpm-run/unfinished-*
expect 0 ezpm diff --json ezpm-run ezpm-run
json '.rows | length > 0'
ezpm diff --fail-above cs=1% ezpm-run ezpm-run >out || equal $? 1
says out context-switches
lacks out "failed or was interrupted"

OMPI_COMM_WORLD_RANK=1 measure 2 true
says err --launcher
measure 127 --launcher no-such-launcher true
for bad in '-n 0' '-n 2x' '-e @nothing' '-e task-clok' '--ratio cs' '--ratio IPC=cs/faults' \
	'--ratio =cs/faults' '--launcher a|b' '--caller-depth 99' '--top x' '--json --csv' \
	'--csv --markdown' '--warmup -1'; do
	# shellcheck disable=SC2086 # an option and its value
	measure 2 $bad "${logged[@]}"
	[ ! -e log ] || fail "$bad ran the program"
done

echo "A program that is only an argument is not run, and neither is the linker that it names."
printf '#!/bin/sh\ntouch "%s/linker-ran"\n' "$PWD" >linker
chmod +x linker
$CC -x c -o argument "-Wl,--dynamic-linker=$PWD/linker" - <<<'int main(void) { return 0; }'
expect 0 ezpm measure -o argument-run -- test -x ./argument </dev/null
[[ ! -e linker-ran ]] || fail "the argument's linker ran"
