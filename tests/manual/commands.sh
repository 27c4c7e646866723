#!/bin/bash
# Runs the commands of the tutorial and then of the README, as the pages have them.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need patch
ln -s "$srcdir/examples" .

# shellcheck disable=SC2317 # the pages call these
pkg-config() { echo "-I$srcdir/include -l${*: -1}"; }
# shellcheck disable=SC2086,SC2317 # a compiler may come with flags
cc() { with_ezpm command ${CC:?} "$@"; }

# Leaves out what varies between runs: numbers, their units, and the findings of ezpm diff.
words() {
	sed -E 's/[^ ]*[0-9][^ ]*( (ns|us|ms|s|k|M|G)\b)?//g; s/\b(higher|lower|noise|the same|too few runs)\b//' |
		tr -s ' ' | sed 's/^ //; s/ $//'
}

# A line is a command after "$ ", a gap if it is "...", and otherwise some of the command's output.
run_console() {
	local line
	while IFS= read -r line; do
		if [[ $line == '$ '* ]]; then
			expect 0 eval "${line#'$ '}" </dev/null
			cat err out | tee -a transcript | words >printed
		elif [[ -n $line && $line != ... ]]; then
			grep -qxF -e "$(words <<<"$line")" printed || fail "the page shows '$line'"
		fi
	done
}

# run_page FILE KIND...: runs the blocks of these kinds.
run_page() {
	local line kind='' block=''
	while IFS= read -r line; do
		case $line in
		'```'?*) kind=${line#'```'} block='' ;;
		'```')
			[[ " ${*:2} " == *" $kind "* ]] || kind=''
			case $kind in
			sh) eval "$block" </dev/null ;;
			diff) patch covariance.c <<<"--- covariance.c"$'\n'"+++ covariance.c"$'\n'"${block%$'\n'}" ;;
			console) run_console <<<"$block" ;;
			esac
			;;
		*) block+=$line$'\n' ;;
		esac
	done <"$srcdir/$1"
}

run_page docs/tutorial.md sh diff console
# Lines are compared without their numbers, and the pages' text relies on these.
equal "$(grep '^covariance of' transcript | sort -u)" 'covariance of sensors 0 and 1: 16.023959'
shows transcript '32.8 M [^a-z]* multiply'
says roofline.svg '>multiply</text>'
# The tables round. The region and the function each have just the FLOPs that the tutorial works out.
says "$srcdir/docs/tutorial.md" 'makes 32,768,000 FLOPs'
expect 0 ezpm report --json --job 1
json '[.rows[] | select(.region == "multiply" and .event == "FP_OPS_RETIRED").total] == [32768000, 32768000]'
run_page README.md console
cat transcript
says transcript '2000000 FLOPs in'
diff <(awk '/^```$/ && shown { exit } shown; /^```c$/ { shown = 1 }' "$srcdir/README.md") examples/first.c
