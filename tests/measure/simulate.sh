#!/bin/bash
# ezpm measure --simulate: exact counts from one pass, and times from another.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the launcher's variables
. "${srcdir:?}/tests/measure/common.bash"
build_work

measure 0 --simulate --json ./marked add 1000 begin a add 50000 burn 20 end a
says err 'will run 2 times'
equal "$(median FP_OPS_RETIRED a)" 50000
equal "$(median FP_OPS_RETIRED)" 51000
between "native time" "$(median task-clock a)" 20000000 40000000
between "FLOP/s times the time" $(($(median FLOP/s a) * $(median wall-clock a) / 1000000000)) 49900 50000
json '.notes == []'

# No time, no native pass.
measure 0 --simulate --json -e FP_OPS_RETIRED,cycles --caches 4k,64K,1M sh -c 'echo ran >>log; ./work add 700'
times_run 1
equal "$(median FP_OPS_RETIRED)" 700
json '[.rows[] | select(.event == "cycles").flags] == [["modelled"]]'
expect 0 ezpm report --json
json '.job.simulated == "4K,64K,1M"'

measure 0 --simulate --json --ratio mine=FP_OPS_RETIRED/page-faults \
	--launcher "sh -c 'for r in 0 1; do PMI_RANK=\$r PMI_SIZE=2 \"\$@\"; done' sh" ./work add 9000
equal "$(median FP_OPS_RETIRED)" 18000
expect 0 ezpm report --all-jobs --json
equal "$(median mine)" $((18000 / $(median page-faults)))

measure 0 --simulate --functions --json ./work add 4000
equal "$(median FP_OPS_RETIRED add)" 4000
expect 0 ezpm report --roofline
says out '1 thread'

measure 7 --simulate sh -c 'exit 7'
says err 'simulated run 1 failed with status 7'
measure 1 --simulate sh -c 'echo ran >>log; [ "$(wc -l <log)" = 1 ]'
says err 'failed in the native pass'
for bad in --functions '--caches 32K,1M,32M' '--simulate --caches 1' '--simulate -e r00c0' '--simulate -e instrutions'; do
	# shellcheck disable=SC2086 # options and their values
	measure 2 $bad "${logged[@]}"
	[ ! -e log ] || fail "$bad ran the program"
done

# No PMU counts bytes, and simulation is only offered.
measure 1 -e BYTES_LOADED "${logged[@]}"
says err --simulate
measure 0 -e @roofline "${logged[@]}"
says err "add --simulate"
