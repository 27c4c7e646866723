#!/bin/bash
# A program enters new namespaces and changes its root, before or after an exec.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

unshare -Urnpf --mount-proc true 2>/dev/null || skip "this user cannot make namespaces"
export ASAN_OPTIONS=detect_leaks=0 # the leak checker needs the first /proc

mkdir empty
record 0 "$process" confine namespaces empty
equal "$(intervals)" 2
record 0 unshare -Urnpf --mount-proc "$counting" repeat 3 page-faults
equal "$(intervals) $(query length)" "3 1"

echo "ezpm record is the first process of a namespace."
expect 0 "$process" alone
mv out alone
expect 0 unshare -Urpf --mount-proc "$ezpm" record -o first "$process" alone
diff alone out

echo "A full file system for the totals costs intervals, and raises no SIGBUS."
rm -rf run
# shellcheck disable=SC2016 # for the inner shell
expect 0 unshare -Urm sh -c 'mount -t tmpfs -o size=256k none /dev/shm && exec "$@"' - \
	"$ezpm" record -o run -e wall-clock "$builddir/tests/record/marked" many-paths
equal "$(query '.[] | [.finished, .unrecorded > 0, (.threads[0].region_tallies | length > 0)]')" '[true,true,true]'
