#!/bin/bash
# check against the CPU's breakpoint registers, of which x86 has four.
# shellcheck source=common.sh
. "${srcdir:?}/tests/cli/common.sh"

need_breakpoints
watch() { printf 'mem:%#x/8:w\n' $(seq 4096 8 $((4088 + 8 * $1))); }

slots=1
mapfile -t events < <(watch 40)
while [[ -n $("$builddir/tests/cli/accepted" "${events[@]:0:slots}" <<<"${events[slots]}") ]]; do
	slots=$((slots + 1))
done
[[ $(uname -m) != x86_64 || $slots == 4 ]] || fail "the library found $slots registers"

events=("${events[@]:0:2*slots+1}")
expect 0 ezpm check "${events[@]:0:slots}" task-clock perf::page-faults
expect 1 ezpm check "${events[@]:0:slots+1}"
says out "${events[slots]}: it does not fit"
says out "breakpoint registers"
says out "pass 2: ${events[slots]}"
expect 1 ezpm check --json "${events[@]}" task-clock
json "[.passes[] | length] == [$slots + 1, $slots, 1]"

agrees_with_library "${events[@]:0:slots}"
expect 1 ezpm list --with "${events[@]:0:slots+1}"
says err "breakpoint registers"
