#!/bin/bash
# The whole run on a PMU: inherited counters are exact, or give way and say so.
# Its arguments, if any, are events that take all of the counters.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
hardware=${builddir:?}/tests/record/hardware

record_anew() {
	rm -rf run
	expect 0 ezpm record -o run --whole-run "$@"
}

launch() {
	jq -c "$1" run/launch.*
}

echo "Three loops of two instructions a turn, one of them in a child."
record_anew --no-regions -e instructions "$hardware" spin 1000 task-clock
little=$(launch '.threads[0].region_tallies[0].exact[0][1]')
record_anew --no-regions -e instructions "$hardware" spin 1001000 task-clock
between "instructions added" $(($(launch '.threads[0].region_tallies[0].exact[0][1]') - little)) 5950000 6050000

echo "Beside regions the counts are right, or missing: some PMUs have counters that read 0."
record_anew -e "instructions,$([[ $(uname -m) == x86_64 ]] && echo branches,r10c0 || echo r10008)" "$hardware" region-loop
equal "$(launch '.crowded or all(.threads[0].region_tallies[0].exact[]; .[1] > 1000000)')" true

(($# > 0)) || exit 0

echo "The program keeps all the counters that it has alone, and the whole run then has no count."
read -ra most <<<"$*"
record_anew -e "${most[0]}" "$hardware" spin 100000 "${most[@]}"
equal "$(launch '[.crowded, (.threads[0].region_tallies[0] | .exact, (.failed | length))]')" '[true,[],1]'

echo "So it is beside regions, and --no-regions then gives the counts."
all=$(IFS=, && echo "${most[*]}")
record_anew -e "$all" "$hardware" region-loop
equal "$(launch .crowded) $(jq -c '[.dropped, (.threads[0].region_tallies[0].exact | length)]' run/[!l]*)" \
	"true [[],${#most[@]}]"
record_anew --no-regions -e "$all" "$hardware" region-loop
equal "$(launch '[.crowded, (.threads[0].region_tallies[0].exact | length)]')" "[false,${#most[@]}]"
