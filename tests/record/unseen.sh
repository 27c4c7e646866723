#!/bin/bash
# The program sees no sign of the recording, and nothing that it does to itself loses a total.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

# PID: its children of that name.
collectors() {
	local child
	for child in $(<"/proc/$1/task/$1/children"); do
		[[ $(<"/proc/$child/comm") != ezpm-collector ]] || echo "$child"
	done
}

collectors_left() {
	local name count=0
	for name in $(grep -lsx ezpm-collector /proc/[0-9]*/comm || :); do
		[[ $(readlink "${name%comm}cwd") != "$(pwd -P)" ]] || count=$((count + 1))
	done
	echo $count
}

echo "It has no further thread, child or descriptor, even if it adopts orphans."
expect 0 "$process" alone
mv out alone
for options in "" --whole-run --all-threads; do
	record 0 $options "$process" alone
	diff alone out
done
expect 0 "$process" adopt "$ezpm" record -o run "$process" alone
diff alone out
eventually 0 collectors_left

echo "A process without marks runs none of our code, and leaves no file. There is no socket."
# shellcheck disable=SC2016 # for the inner shell
record 0 --whole-run sh -c 'cat /proc/$$/maps; echo "preload=$LD_PRELOAD."; ls -l /proc/$PPID/fd'
lacks out recorder.so
lacks out socket
says out "preload=."
equal "$(query length)" 1

echo "A child's own LD_PRELOAD does not hide its marks."
for options in "" --all-threads; do
	record 0 $options env LD_PRELOAD= "$counting" repeat 3 page-faults
	equal "$(intervals) $(query '.[].all_threads')" "3 false"
done

echo "The private folder is gone at the end, and so is one that an earlier launch has left."
record 0 --whole-run printenv _EZPM_RECORDER_TOTALS
private=$(dirname "$(<out)")
[[ ! -e $private ]] || fail "$private is left"
mkdir "$private" && touch "$private/totals" && touch -d '1 hour ago' "$private"
record 0 --whole-run true
[[ ! -e $private ]] || fail "an abandoned folder is left"

echo "It closes all descriptors, lowers its limits and forks before its first call."
record 0 "$process" confine
equal "$(intervals) $(cat err)" "2 "

echo "A limit that leaves no room for totals does not stop it."
(ulimit -f 1 && expect 42 "$ezpm" record -o small "$counting" faults)
says err "no region is recorded"

echo "A raw exit or a kill loses nothing, even if the report comes at once."
for how in exit_group killed; do
	rm -rf run
	"$ezpm" record -o run "$process" leave $how || :
	equal "$(intervals)" 1
	equal "$(query '.[].ended')" true
done
equal "$(query '.[].finished')" false

echo "A process that outlives the launched one is recorded."
mkfifo later
# shellcheck disable=SC2016 # for the inner shell
record 0 sh -c 'echo "$_EZPM_RECORDER_TOTALS"; (read -r _ <later; exec "$0" repeat 3 page-faults) >/dev/null 2>&1 &' "$counting"
echo >later
eventually 3 intervals
eventually gone sh -c "[ -e $(<out) ] || echo gone"
eventually 0 collectors_left

echo "It goes on while the parent and the collector are stopped."
mkfifo orders answers
# shellcheck disable=SC2016
"$ezpm" record -o stopped sh -c 'echo >answers; read -r _ <orders; "$0" repeat 3 cs; echo >answers' "$counting" &
read -r _ <answers
kill -STOP $! "$(collectors $!)"
echo >orders
timeout 60 cat answers
kill -CONT $! "$(collectors $!)"
wait $!
equal "$(folder=stopped query '[rows.intervals]')" '[3]'

echo "A killed collector is reported, and leaves the program running."
"$ezpm" record -o orphan "$counting" obey <orders 2>err &
exec 3>orders
program=$(program_in orphan)
kill -KILL "$(collectors $!)"
kill -0 "$program"
exec 3>&-
! wait $! || fail "the loss of the totals went unnoticed"
says err "ezpm-collector was killed"

echo "A process that cannot be reached marks the run."
# shellcheck disable=SC2016
record 0 --whole-run sh -c '_EZPM_RECORDER_TOTALS=/nowhere "$0" repeat 1 cs' "$counting"
says err "'counting' is not recorded"
equal "$(query '.[].incomplete | length') $(find run -type f | wc -l)" "1 1"
expect 1 "$ezpm" report --strict run

echo "Its report cannot kill it."
# shellcheck disable=SC2016
record 0 sh -c 'ulimit -f 0 && _EZPM_RECORDER=/nowhere exec "$0" repeat 1 cs >/dev/null' "$counting"

echo "A process with marks and without its environment marks the run, however it is started."
need python3
python=$(python3 -c 'import sys; print(sys.executable)')
for start in 'os.execvp("env", words)' 'subprocess.run(words)' 'os.system(shlex.join(words))' \
	'os.waitpid(os.posix_spawnp("env", words, os.environ), 0)' \
	'libc.popen.restype = ctypes.c_void_p
libc.pclose(ctypes.c_void_p(libc.popen(shlex.join(words).encode(), b"w")))'; do
	for clear in "" -i; do
		record 0 -e task-clock --whole-run "$python" -c "import ctypes, os, shlex, subprocess, sys
words = sys.argv[1:]; libc = ctypes.CDLL(None); $start" env $clear "$counting" repeat 1 cs
		[[ -z $clear ]] || says err "its environment was cleared"
		expect 0 "$ezpm" report --json run
		json "([.rows[].flags[]] | unique) == [${clear:+\"job-incomplete\"}]"
	done
done
echo "One without marks does not, nor one whose marks are not asked for."
record 0 --whole-run env -i true
equal "$(query '.[].incomplete')" '[]'
record 0 --whole-run "$ezpm" record -o inner --no-regions env -i "$counting" repeat 1 cs
equal "$(query '[.[].incomplete[]?]') $(folder=inner query '.[].incomplete')" '[] []'

echo "A file that cannot be written marks the run, even if others can."
"$ezpm" record -o blocked "$counting" obey <orders 2>err &
exec 3>orders
program_in blocked >/dev/null
mkdir "$(echo blocked/*.ezpm).tmp"
exec 3>&-
wait $!
equal "$(folder=blocked query 'map(.incomplete[]? | test("totals of process .* are lost"))')" '[true]'

echo "A run that records nothing says so, and is the folder's latest job."
record 0 "$counting" repeat 1 page-faults
expect 0 "$ezpm" record -o run true
says err "nothing was recorded"
equal "$(intervals) $(query 'map(select(.placeholder).command)')" 'null [["true"]]'

echo "Calls through a handle are recorded, with their callers' lines, which outlast a rebuild."
cat >handle.c <<'END'
#include <dlfcn.h>
#define CALL(name) ((int (*)())dlsym(library, #name))
int main(int argc, char **argv)
{
	void *library = dlopen(argv[argc - 1], RTLD_NOW | RTLD_LOCAL);
	unsigned long count;
	CALL(ezpm_initialize)();
	int id = CALL(ezpm_lookup)("page-faults");
	CALL(ezpm_set_events)(&id, 1);
	CALL(ezpm_begin)();
	return CALL(ezpm_end)(&count);
}
END
build_c "$CC" handle -O0 -std=gnu11 -w -g -Wl,--as-needed handle.c -ldl
readelf -d handle >needed
lacks needed libezpm.so
record 0 ./handle "$builddir/.libs/libezpm.so"
rm handle
equal "$(intervals) $(query 'first(rows).region')" '1 "main"'
expect 0 "$ezpm" report run
says out "handle.c:10"
