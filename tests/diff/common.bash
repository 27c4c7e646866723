# How the tests of ezpm diff make up recordings.
# shellcheck source=../report/common.bash
. "${srcdir:?}/tests/report/common.bash"

# runs FOLDER FILTER COUNT...: a run for each count of the event e, in the regions a and b.
# b always counts 500. The filter finds the count in $count, and the run's number in $number.
runs() {
	local count number=0
	rm -rf "$1"
	for count in "${@:3}"; do
		number=$((number + 1))
		recording "$1/$number.ezpm" "$count as \$count | $number as \$number
			| .job = \"j$number\" | .started += $number | .cpu = \"one\"
			| .build_id = \"ab\" | .build = \"1\" | .threads[0].tallies = []
			| .regions = [{name: (\"a\", \"b\"), parent: null, kind: \"tag\"}]
			| .threads[0].region_tallies = [tally(0; [$count]), tally(1; [500])
				| .region = .site | del(.site)] | $2"
	done
}

# Filters for runs. With the first, e counts instructions, so that one run is enough.
# shellcheck disable=SC2034
repeats='.events[0].meaning = "instructions"' timed='.events[0].unit = "ns"'
# shellcheck disable=SC2034
tally='.threads[0].region_tallies[0]'

compare() {
	expect "$1" ezpm diff "${@:2}"
}

# gate RESULT ARGUMENT...: the first gate has that result.
gate() {
	compare "$([[ $1 == passed ]] && echo 0 || echo 1)" --json "${@:2}"
	gives '.gates[0].result' "\"$1\""
}
