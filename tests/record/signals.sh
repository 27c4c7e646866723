#!/bin/bash
# ezpm record is the parent: it passes signals on, and ends as the program did.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

mkfifo ready

echo "A signal to the command reaches the program, whose status is returned and stored."
for signal in TERM HUP USR1; do
	rm -rf run
	"$ezpm" record -o run --whole-run bash -c \
		"trap 'exit 7' $signal; echo >ready; while :; do sleep 0.05; done" &
	read -r _ <ready
	equal "$(query '.[] | [.status, .finished]')" '[null,false]'
	kill -$signal $!
	wait $! || status=$?
	equal "$status $(query '.[] | [.status, .finished]')" "7 [7,true]"
done

echo "If a signal kills the program, the same one ends the command."
need python3
# shellcheck disable=SC2016 # for the inner shell
equal "$(python3 -c 'import subprocess, sys; print(subprocess.call(sys.argv[1:]))' \
	"$ezpm" record -o killed --whole-run sh -c 'kill -USR2 $$')" "-$(kill -l USR2)"
equal "$(folder=killed query '.[] | [.status, .finished, .ended]')" "[$((128 + $(kill -l USR2))),false,true]"

echo "SIGKILL takes the program along."
# shellcheck disable=SC2016
"$ezpm" record -o gone --whole-run sh -c 'echo $$ >ready; exec sleep 100' &
read -r program <ready
kill -KILL $!
eventually "" sh -c "grep -s '^State:.[^Z]' /proc/$program/status"

echo "The program inherits what was ignored, and a status comes back even if SIGCHLD is."
show() {
	bash -c 'trap "" CHLD HUP; exec "$@"' - "$@" grep '^Sig[IB]' /proc/self/status
}
equal "$(show "$ezpm" record -o run --whole-run)" "$(show)"

echo "A status is stored without --whole-run too."
record 3 sh -c 'exit 3'
equal "$(query 'map([.placeholder, .status])')" '[[true,3]]'
record 42 "$counting" faults
equal "$(query 'map([.placeholder, .status])')" '[[false,42]]'

echo "A worker that is killed inside a region is unfinished, and one that calls _exit is not."
record 0 "$builddir/tests/record/marked" workers
equal "$(query 'sort_by(.started) | map(.finished)')" '[true,false]'
