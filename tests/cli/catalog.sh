#!/bin/bash
# list and explain: searching, categories, other CPUs and encodings.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

expect 0 ezpm list --names ' WALL-clock '
[[ $(cat out) == wall-clock ]] || fail "the search by name"
expect 0 ezpm list --names 'elapsed' 'time*ns'
[[ $(cat out) == wall-clock ]] || fail "the search by description"
expect 1 ezpm list no-such-thing
says out "No event matches"

expect 0 ezpm list --all --json
json 'all(.events[]; .error == null or (.error.code and .error.message != ""))'
json 'all(.events[] | select(.kind | IN("portable", "account", "perf"));
	.description != "" and (.description | contains("(null)") | not) and .category != "other")'
json '[.events[].name | ascii_downcase] | length == (unique | length)'
json '[.events[] | {(.name): .category}] | add |
	[.CPU_CYCLES, .FP_OPS_DOUBLE, .L1D_MISSES, ."branch-misses", ."task-clock"] ==
	["cycles", "floating point", "memory", "branches", "operating system"]'

expect 0 ezpm explain --json cs cycles:k mem:0x1000/8:w
json '.events[0] | .listed_as == "context-switches" and .error == null and .encodings == []'
json '.events[1].encodings[0] | .kernel and (.user | not)'
json '.events[2] | .kind == "breakpoint" and .encodings[0].config1 == "0x1000"'
expect 1 ezpm explain task-clok cs
says out "the nearest name is task-clock"
says out "context-switches"

# A model's name must be whole, though libpfm4 would take its beginning.
for model in sk amd64 '' ix86arch perf; do
	expect 2 ezpm list --cpu "$model"
	says err "unknown CPU model"
done
expect 2 ezpm list --cpu Zen3
says err "similar: amd64_fam19h_zen3"
expect 2 ezpm list --cpu skx --with cs
expect 0 ezpm list --cpus --json
mapfile -t models < <(jq -r '.cpus[] | "\(.name) \(.native)"' out)
((${#models[@]} > 20)) || fail "only these models are listed: ${models[*]}"
for model in "${models[@]}"; do
	expect 0 ezpm list --cpu "${model% *}" --json
	[[ $(grep -c -m 1 '"kind": "native"' out) == $([[ $model == *true ]] && echo 1 || echo 0) ]] ||
		fail "the native events of $model"
done

expect 0 ezpm explain --json --cpu ARM_A64FX FP_OPS_RETIRED
json '.events[0].formulas[0].formula == "4*FP_SCALE_OPS_SPEC + FP_FIXED_OPS_SPEC"'
expect 0 ezpm explain --json --cpu gnr FP_OPS_DOUBLE
json '[.events[0].encodings[] | [.weight, .type, .config]] ==
	[[1, "0x4", "0x1c7"], [2, "0x4", "0x4c7"], [4, "0x4", "0x10c7"], [8, "0x4", "0x40c7"]]'
expect 1 ezpm explain --cpu hsw FP_OPS_RETIRED
says out "no true count"
expect 1 ezpm list --cpu hsw FP_OPS_RETIRED
