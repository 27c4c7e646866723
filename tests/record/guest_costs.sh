#!/bin/bash
# What recording costs in instructions, and that it leaves the program's counts alone.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
hardware=${builddir:?}/tests/record/hardware

alone=$("$hardware" allocate)
between "an allocating loop of $alone, recorded" "$(ezpm record "$hardware" allocate)" \
	$((alone - alone / 1000)) $((alone + alone / 1000))

read -r plain_cost plain_count < <("$hardware" cost instructions cycles)
read -r cost count <<<"$(ezpm record "$hardware" cost instructions cycles)"
between "added to an interval" $((cost - plain_cost)) 1 150
between "of those, in the program's count" $((count - plain_count)) 0 12

between "a region, not recorded" "$("$hardware" region-cost)" 1 25
between "with two hardware events" "$(ezpm record -o two -e instructions,cycles "$hardware" region-cost)" 100 350
between "with a name that was built at run time" "$(ezpm record -e instructions,cycles "$hardware" region-cost built)" 100 500
between "what an empty region reads" "$(jq '.threads[0].region_tallies[0].exact[0][2]' two/*)" 1 200
if ((EUID == 0)); then
	between "in the kernel" "$(ezpm record -e instructions,cycles "$hardware" region-cost kernel)" 0 10
fi

between "with the default events" "$(ezpm record -o default "$hardware" region-cost)" 100 1500
equal "$(jq -c '[.events[].name, .dropped[]]' default/*)" '["wall-clock","task-clock","instructions","cycles"]'

# 'OPTIONS' [ARGUMENT]: what the first pass of ezpm measure prints.
measured() {
	# shellcheck disable=SC2086 # there may be none
	ezpm measure -n 1 -e instructions,cycles $1 -- "$hardware" region-cost "${@:2}" 2>&1 </dev/null |
		grep -Ex '[0-9]+' | sed -n 1p
}
between "a region under ezpm measure" "$(measured "")" 100 350
between "with --all-threads" "$(measured --all-threads)" 100 2200
if ((EUID == 0)); then
	between "in the kernel, under ezpm measure" "$(measured "" kernel)" 0 10
	between "with --all-threads" "$(measured --all-threads kernel)" 0 10
fi

ezpm record -o refused -e instructions "$hardware" refused
between "what an interval reads whose calls fail" "$(jq '.threads[0].tallies[0].exact[0][2]' refused/*)" 1 700
