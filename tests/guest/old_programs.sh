#!/bin/bash
# Programs written for the Itanium library print true counts, and read them with rdpmc.
#   old_programs.sh both|c   those that fit this CPU
#   old_programs.sh advice   on Skylake with the watchdog on, neither fits, and each cure must work
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

taskset -p 1 $$ >/dev/null # only a P-core counts FLOPs

run() {
	expect 0 "$builddir/tests/guest/$1"
	equal "$(wc -l <out)" 10
}

# near WHAT COUNT TRUTH: within $percent, and what the calls add.
near() {
	between "$1" "$2" $(($3 - $3 * percent / 100)) $(($3 + $3 * percent / 100 + 1000))
}

check_two_events() {
	run two_events
	while read -r additions cycles flops; do
		equal "$flops" "$additions"
		between cycles "$cycles" $((additions * 5 + 1)) $((additions * 20 + 50000))
	done <out
}

check_four_events() {
	run four_events
	while read -r elements cycles flops loads stores; do
		((percent > 0)) || equal "$flops" $((2 * elements))
		near FLOPs "$flops" $((2 * elements))
		near loads "$loads" $((3 * elements))
		near stores "$stores" "$elements"
		between cycles "$cycles" $((6 * elements)) $((30 * elements))
	done <out
}

# The kernel adds a child's read calls to its parent's.
read_calls_of() (
	"$builddir/tests/guest/$1" >/dev/null
	awk '$1 == "syscr:" { print $2 }' /proc/$BASHPID/io
	:
)

check_rdpmc() {
	between "read calls that rdpmc saves" \
		$(($(EZPM_USER_READ=0 read_calls_of "$1") - $(read_calls_of "$1"))) 15 1000
}

check_refused() {
	run "$1"
	equal "$(grep -c -- ' -1 -1' out)" 10
	equal "$(wc -l <err)" 1
	cat err
}

# Runs the command that the message in err refers to.
paste_command() {
	expect 1 eval "$(sed -n 's/.*For more, run: //p' err)"
	tr -s ' \n' ' ' <out >joined
}

percent=0
case $1 in
both | c)
	check_two_events
	check_rdpmc two_events
	[[ $1 == c ]] && exit
	check_four_events
	check_rdpmc four_events
	;;
advice)
	check_refused two_events
	says err 'kernel.nmi_watchdog=0'
	lacks err EZPM_MULTIPLEX
	paste_command
	says joined 'needs 5 general counters, and this CPU has 4'
	says joined 'kernel.nmi_watchdog=0'
	lacks joined EZPM_MULTIPLEX
	check_refused four_events
	lacks err 'kernel.nmi_watchdog=0'
	paste_command
	says joined 'needs 6 general counters, and this CPU has 4'
	lacks joined 'kernel.nmi_watchdog=0'

	sysctl -qw kernel.nmi_watchdog=0
	check_two_events
	check_refused four_events
	;;
*) fail "unknown case $1" ;;
esac
