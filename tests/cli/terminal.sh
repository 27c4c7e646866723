#!/bin/bash
# There is colour only on a terminal, and no line is wider than that.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need script bsdutils

on_terminal() {
	TERM=xterm script -qec "stty cols 80; $1" /dev/null </dev/null >out || true
}
while IFS=: read -r command text; do
	on_terminal "ezpm $command"
	says out "$text"
	says out $'\e['
	on_terminal "NO_COLOR=1 LC_ALL=C ezpm $command 2>err"
	says out "$text"
	lacks out $'\e['
	! tr -d '\r' <out | grep '.\{81\}' || fail "$command is wider than the terminal"
	# shellcheck disable=SC2086
	TERM=xterm ezpm $command >out </dev/null || true
	says out "$text"
	lacks out $'\e['
done <<'END'
doctor:perf access
list --all:task-clock
list --cpu skx:CPU_CYCLES
test-source absent.so:FAILED
check cs:Yes
explain cs:context-switches
END
