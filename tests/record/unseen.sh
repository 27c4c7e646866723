#!/bin/bash
# The program sees no sign of the recording, and nothing that it does to itself loses a total.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

# As the report has them at once.
intervals() {
	"$ezpm" report --json run 2>/dev/null |
		jq '[.rows[] | select(.event == "page-faults").intervals] | add'
}

# FOLDER: how many collectors write there.
collectors() {
	grep -lsxzF "_EZPM_RECORDER_FOLDER=$scratch/$1" /proc/[0-9]*/environ | wc -l || :
}

echo "It has no further thread, child or descriptor, even if it adopts orphans."
expect 0 "$process" alone
mv out alone
for options in "" --whole-run; do
	record 0 $options "$process" alone
	diff alone out
done
expect 0 "$process" adopt "$ezpm" record -o run "$process" alone
diff alone out
eventually 0 collectors run

echo "It closes all descriptors, lowers its limits and forks before its first call."
record 0 "$process" confine
equal "$(intervals) $(cat err)" "2 "

echo "A limit that leaves no room for totals does not stop it."
(ulimit -f 1 && expect 42 "$ezpm" record -o small "$counting" faults)
says err "nothing is recorded"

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
record 0 sh -c '(read -r _ <later; exec "$0" repeat 3 page-faults) >/dev/null 2>&1 &' "$counting"
echo >later
eventually 3 intervals
eventually 0 collectors run

echo "A killed collector is reported, and does not hold the program up."
mkfifo orders
"$ezpm" record -o orphan "$counting" obey <orders 2>err &
exec 3>orders
folder=orphan eventually false query '.[].placeholder'
for environment in $(grep -lsxzF "_EZPM_RECORDER_FOLDER=$scratch/orphan" /proc/[0-9]*/environ || :); do
	[[ $(cat "${environment%/*}/comm") != ezpm-collector ]] || kill -KILL "${environment//[^0-9]/}"
done
exec 3>&-
wait $!
says err "ezpm-collector was killed"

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
$CC -std=gnu11 -w -g handle.c -o handle -ldl
record 0 ./handle "$builddir/.libs/libezpm.so"
rm handle
equal "$(intervals) $(query 'first(rows).region')" '1 "main"'
expect 0 "$ezpm" report run
says out "handle.c:10"

if unshare -Urnpf true 2>/dev/null; then
	export ASAN_OPTIONS=detect_leaks=0 # the leak checker needs the first /proc
	echo "It enters new namespaces and changes its root, before or after an exec."
	mkdir empty
	record 0 "$process" confine namespaces empty
	equal "$(intervals)" 2
	record 0 unshare -Urnpf --mount-proc "$counting" repeat 3 page-faults
	equal "$(intervals) $(query length)" "3 1"
	expect 0 unshare -Urpf --mount-proc "$ezpm" record -o first "$process" alone
	diff alone out
fi
if ((EUID == 0)); then
	echo "It drops root."
	record 0 "$process" confine nobody
	equal "$(intervals)" 2
fi
