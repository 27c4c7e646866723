#!/bin/bash
# PCP's own pminfo and pmval read a running program. They load the agent themselves: no daemon.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

# Installing the pcp package would start its daemons, so it is only unpacked.
find_clients() {
	local cache=${XDG_CACHE_HOME:-$HOME/.cache}/libezpm version
	root=
	command -v pminfo >/dev/null && return
	version=$(dpkg-query -Wf '${Version}' libpcp3) || skip "pminfo is not installed"
	root=$cache/pcp-$version
	[[ -d $root ]] && return
	apt-get download {pcp,libpcp-pmda3,libpcp-gui2}="$version" || skip "cannot download PCP's clients"
	mkdir -p "$cache"
	for package in *.deb; do
		dpkg -x "$package" "$root.$$"
	done
	mv -T "$root.$$" "$root" || rm -rf "$root.$$"
}

find_clients
agent=$(find "$root"/usr/lib*/pcp/pmdas/mmv -name pmda_mmv.so | head -n 1)
printf 'root {\nmmv 70:*:*\n}\n' >namespace

client() {
	env ${root:+"PATH=$root/usr/bin" "LD_LIBRARY_PATH=$root/usr/lib" "PCP_BINADM_DIR=$root/usr/lib/pcp/bin"} \
		"$1" -K clear -K "add,70,$agent,mmv_init" -n namespace "${@:2}"
}

info() {
	client pminfo -L "$@"
}

# METRIC: each instance's function and value, on one line.
values() {
	info -f "$1" | sed -En 's/.*or "([a-z]*)[^"]*"\] value/\1/p; s/^ *value //p' | xargs
}

export PCP_TMP_DIR=$PWD/pcp
record 1 --pcp touch started
says err "$PWD/pcp/mmv"
[[ ! -e started ]] || fail "the program was started"
mkdir -p pcp/mmv

echo "Only --pcp loads PCP, and its settings stay out of the program's environment."
mkfifo orders orders2 orders3
"$ezpm" record -o plain "$counting" obey <orders &
exec 3>orders
! grep libpcp /proc/{$!,"$(program_in plain)"}/maps || fail "PCP was loaded"
exec 3>&-
wait $!
record 0 --pcp env
equal "$(grep ^PCP_ out)" "$(env | grep ^PCP_)"

PMI_RANK=0 "$ezpm" record --pcp -o zero -e steps::a.b,steps::a-b "$counting" obey <orders &
first=$!
PMI_RANK=1 "$ezpm" record --pcp -o one "$counting" obey <orders2 &
second=$!
mkdir -p lost/mmv
PCP_TMP_DIR=$PWD/lost "$ezpm" record --pcp -o small "$counting" obey <orders3 2>full &
starved=$!
exec 3>orders 4>orders2 5>orders3
pid=$(program_in zero) other=$(program_in one)
own=mmv.ezpm.pid$pid

folder=small eventually false query '.[].placeholder'
rmdir lost/mmv
printf 'set faults\nfirst 1\n' >&5

echo "Two ranks publish known counts."
printf 'set page-faults\nfirst 100\nfirst 50\n' >&3
printf 'set faults\nsecond 9\n' >&4
eventually "first 150" values "$own.events.page_faults"
eventually "second 9" values "mmv.ezpm.pid$other.events.page_faults"
equal "$(values "$own.status.rank") $(values "mmv.ezpm.pid$other.status.rank")" "0 1"
equal "$(values "$own.events.steps_a_b"), $(values "$own.events.steps_a_b_2")" "first 4, first 6"
client pmval --local-PMDA -r -s 1 "$own.events.page_faults" >out
equal "$(tail -n 1 out | xargs)" 150
info -dtT "$own.events.steps_a_b" >out
for text in "Semantics: counter" "Units: byte" "steps::a.b, in bytes" "The total of steps::a.b"; do
	says out "$text"
done
id=$(info -m "$own.events.page_faults")

echo "New events and regions appear, and no total goes back meanwhile."
printf 'set task-clock minor-faults\nsecond 30\nset nonsense\nsecond 1\nthread 5\nthread 6\n' >&3
for _ in {1..1000}; do
	now=$(values "$own.events.page_faults")
	[[ $now == "first 161" ]] && break
	[[ $now =~ ^first\ 15[05]$ ]] || fail "page_faults went to '$now'"
done
equal "$now" "first 161"
equal "$(values "$own.events.minor_faults")" "second 30"
equal "$(values "$own.events.steps_node")" "first 5"
equal "$(values "$own.status.intervals")" "first 4 second 2"
equal "$(values "$own.status.failed")" "first 0 second 0" # the events of -e still counted
printf 'set nonsense\nfirst 1\n' >&4
eventually "second 0 first 1" values "mmv.ezpm.pid$other.status.failed"
equal "$(values "$own.status.estimated")" "first 0 second 0"
says <(info -d "$own.events.task_clock") "Units: nanosec"

echo "A folder that cannot be written is survived."
folder=small eventually 1 query 'total("page-faults")'
exec 5>&-
wait $starved
eventually 1 grep -c "could not publish" full

echo "A killed process leaves no metrics, and the others keep their ids."
kill -KILL "$other"
wait $second || :
! info mmv | grep "pid$other" || fail "stale metrics"
equal "$(info -m "$own.events.page_faults")" "$id"

echo "Neither leaves a file, and the next one clears away that of a collector that was killed."
exec 3>&-
wait $first
eventually "" ls -A pcp/mmv
touch "pcp/mmv/ezpm_$other"
"$ezpm" record --pcp -o hung "$process" hang &
eventually "ezpm_$(program_in hung)" ls -A pcp/mmv

echo "Estimates are marked, and what is beyond PCP's limit is counted."
"$builddir/tests/record/crowded" "$builddir/.libs/recorder-pcp.so" "$PWD/pcp/mmv" &
own=mmv.ezpm.pid$!
eventually 334 values "$own.status.unpublished"
info -f "$own.status.estimated" >out
equal "$(grep -c 'value 0' out) $(grep 'value 1' out | xargs)" '1665 inst [1 or a_twin#2] value 1'
equal "$(info -f "$own.events.e4k_odd" | grep -c 'value 3')" 1666
