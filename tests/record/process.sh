#!/bin/bash
# However a process forks, ends or is killed, it behaves as before and its totals are there.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

# These take seconds, so they run beside the rest.
"$ezpm" record -o hung "$process" hang &
hung=$!
"$ezpm" record -o busy nice "$counting" repeat 1000000000000 steps::seven steps::a-b &
busy=$!
mkfifo order
"$ezpm" record -o late "$builddir/tests/record/marked" late-misuse <>order &
late=$!

echo "A forked child has its own file and starts from nothing."
record 0 -e steps::seven "$process" forks
equal "$(query 'sort_by(.started) | map([.] | [(total("page-faults") / 100 | floor), total("steps::seven"), .[].finished])')" \
	'[[40,14,true],[20,7,true]]'
equal "$(query 'sort_by(.started) | [.[0].pid == .[1].parent, .[0].job == .[1].job]')" '[true,true]'

echo "So has a program that takes its place."
record 42 "$process" replace "$counting" faults
equal "$(query 'sort_by(.started) | [map([.] | total("page-faults"), .[].finished), .[0].pid == .[1].pid]')" \
	'[[11,true,166,true],true]'

for how in _exit _Exit quick_exit execl execle execlp execv execvp fexecve; do
	echo "It ends with $how."
	record 9 "$process" leave $how
	equal "$(query '[total("page-faults"), .[].finished]')" '[7,true]'
done

echo "It exits from a signal handler, amid intervals."
record "$(kill -l ALRM)" "$process" leave handler
equal "$(query '.[].finished')" true

echo "A destructor's interval counts."
record 0 "$process" leave destructor
equal "$(query '[rows.intervals]')" '[2]'

echo "It ends with its last thread."
record 0 "$process" leave pthread_exit
equal "$(cat out)" "last words"
equal "$(query '[rows.thread, .[].finished]')" '[0,1,true]'

echo "A signal kills it, after an exec that failed."
record $((128 + $(kill -l TERM))) "$process" leave terminated
equal "$(query '[total("page-faults"), .[].finished]')" '[7,false]'

echo "Even one that is killed at once leaves its file."
for _ in {1..5}; do
	record $((128 + $(kill -l KILL))) "$process" crash
	equal "$(query '.[].finished')" false
done

echo "A thread with a small stack counts all events, and does not overflow."
record 0 -e perf::page-faults "$process" small-stack
equal "$(query '[(rows | .event, .intervals), .[].dropped]')" '["page-faults",1,"perf::page-faults",1,[]]'

echo "A child that is forked while another thread loads libraries does not hang."
record 0 "$process" fork-while-loading "$builddir/tests/record/library.so"
equal "$(query '[length, ([rows.intervals] | add), (map(.finished) | all)]')" '[101,100,true]'

echo "Its signals and descriptors are its own."
expect 0 "$process" signals
mv out alone
record 0 "$process" signals
diff alone out

echo "The program's limit on a file's size is not the recording's."
record 0 "$process" full-disk
equal "$(cat err) $(query '[rows.intervals, .[].finished]')" " [1,true]"

echo "A folder that cannot be written fails the command, but leaves the program alone."
record 1 "$process" full-disk run
says err "the latest totals of process"
says err "the run is lost"

echo "A program that hangs is saved, and then left alone."
folder=hung eventually 5 query 'total("page-faults")'
written=$(stat -c '%i %y' hung/*)
folder=late eventually '"early"' query_regions 'first(regions).path'
echo >order

echo "A snapshot of a busy program is whole, and survives SIGKILL."
folder=busy eventually true query 'total("steps::seven") > 0'
kill -KILL $busy
folder=busy eventually true query '.[].ended'
equal "$(folder=busy query '[rows | .total / .intervals], .[].finished')" $'[7,3]\nfalse'

sleep 5.2
equal "$(stat -c '%i %y' hung/*)" "$written"
kill -KILL $hung
folder=hung eventually '[false,true]' query '[.[] | .finished, .ended]'

echo "A mark is saved even if nothing else has changed."
folder=late eventually '"late"' query_regions 'marks.name'
kill -KILL $late
