#!/bin/bash
# @topdown under a real PMU driver. Each emulated event counts a fixed share of the cycles.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# shares_are PERCENTS [LAUNCHER...]: retiring, bad speculation, front end, back end, SMT, memory, core.
shares_are() {
	local wanted=$1
	shift
	expect 0 "$@" ezpm measure --json -e @topdown -- bash -c :
	json "[(\"retiring\", \"bad-speculation\", \"front-end-bound\", \"back-end-bound\",
		\"smt-contention\", \"memory-bound\", \"core-bound\") as \$share |
		[.rows[] | select(.event == \$share) | select(.flags == []) | .median * 100][0]] | [., [$wanted]] | transpose |
		all(. == [null, null] or (.[0] - .[1] | fabs < 0.1))"
}

case $EZPM_TEST_CPU in
sapphirerapids)
	shares_are 30,20,10,40,null,25,15
	prints 0 '*25% memory-bound*' ezpm report
	;;
icelake) shares_are 30,15,10,45,null,22.8,22.2 ;;
zen4) shares_are 30,5,10,40,15,30,10 ;;
zen5) shares_are 22.5,3.75,7.5,30,36.25,22.5,7.5 ;;
alderlake)
	shares_are 30,20,10,40,null,25,15 taskset 1
	shares_are 30,20,10,40,null,null,null taskset 2
	shares_are 30,20,10,40,null,null,null
	;;
cloud)
	# The hypervisor drops the back end's event, which bad speculation must not take up unmarked.
	expect 0 ezpm measure --json -e @topdown -- bash -c :
	json 'all(.rows[] | select(.event == "bad-speculation"); .flags != [])'
	cat out err >both
	shows both 'do not add up|left out .*TOPDOWN_BACK_END'
	;;
*) prints 0 '*left out TOPDOWN_SLOTS: no true count on*' ezpm measure -e @topdown -- bash -c : ;;
esac
