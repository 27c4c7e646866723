# shellcheck shell=bash
# Asks 'ezpm explain' about the CPU model in $cpu, or about this machine if that is empty.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
export HOME=$scratch
unset XDG_CONFIG_HOME
cpu=''

# encodes NAME TERMS [NAME TERMS]...: each term is [PMU:][WEIGHT*][TYPE/]CONFIG[/CONFIG1], where the
# PMU is given only for a hybrid CPU's, and the type only for a generic event.
encodes() {
	local names=() wanted=()
	while (($#)); do
		names+=("$1") wanted+=("$1 = $2")
		shift 2
	done
	expect 0 ezpm explain --json ${cpu:+--cpu "$cpu"} "${names[@]}"
	jq -r '.events[] | .name + " = " + ([.encodings[] |
		(.pmu // "" | if startswith("cpu_") then .[4:] + ":" else "" end) +
		(if .weight == 1 then "" else "\(.weight)*" end) +
		(if .type | IN("0x0", "0x3") then .type[2:] + "/" else "" end) + .config +
		(if .config1 == "0x0" then "" else "/" + .config1 end)] | join(" "))' out >got
	printf '%s\n' "${wanted[@]}" | diff - got || fail "wrong encodings on ${cpu:-this machine}"
}

# refuses CODE NAME WORDS [NAME WORDS]...: CODE is without EZPM_ERR_.
refuses() {
	local code=EZPM_ERR_$1 names=() words=() index=0 line
	shift
	while (($#)); do
		names+=("$1") words+=("$2")
		shift 2
	done
	ezpm explain --json ${cpu:+--cpu "$cpu"} "${names[@]}" >out || :
	while read -r line; do
		[[ $line == "$code "*"${words[index]}"* ]] ||
			fail "${names[index]} gives '$line', not $code with '${words[index]}'"
		index=$((index + 1))
	done < <(jq -r '.events[].error | "\(.code) \(.message)"' out)
	equal $index ${#names[@]}
}
