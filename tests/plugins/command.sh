#!/bin/bash
# ezpm test-source finds each kind of flaw, and the other commands show plug-ins' events.
# shellcheck source=common.sh
. "${srcdir:?}/tests/plugins/common.sh"
ezpm=$builddir/ezpm

for sound in "$builddir"/src/plugins/{io,net}.so "$built"/{sched,flawed}.so; do
	prints 0 'ok*ok*ok*ok*ok*ok*' "$ezpm" test-source "$sound"
done
mkdir -p powercap/intel-rapl:0
echo package-0 >powercap/intel-rapl:0/name
echo 262143328850 | tee powercap/intel-rapl:0/{energy_uj,max_energy_range_uj} >/dev/null
prints 0 '*1 event*' "$ezpm" test-source "$built/energy.so"

# The checks that failed, and what they said.
verdict() {
	FLAW=$1 "$ezpm" test-source --json "${@:2}" "$built/flawed.so" >verdict.json 2>/dev/null ||
		echo -n "$? "
	jq -j '[.passed, (.checks[] | select(.result == "failed") | .name), "-", .checks[].detail]
		| map(values | tostring) | join(" ")' verdict.json
}
while read -r flaw pattern; do
	prints 0 "$pattern" verdict "$flaw"
done <<'END'
chatty true - 2 events
wraps true - 2 events
one-at-a-time true - 2 events
half-forbidden true - *1 of 2 events cannot be counted*ask the keeper
repeated-name 1 false table - *is repeated
describe-crashes 1 false table - it crashed (Killed) in loading or describe
forbidden 1 false open - *no event can be counted here*
read-crashes 1 false open - *it crashed (Aborted) in read of ticks
read-exits 1 false open - *ended the process with status 0, in read of ticks
skips-value 1 false open - *no value for ticks
overruns 1 false open - *more values*
goes-back 1 false counts threads - *ticks went back from 49 to 0*
wraps-back 1 false counts threads fork - *ticks went back from 8 to 7*
shared-state 1 false threads - *after another thread's close*
thread-state 1 false threads - *second open and close in one thread*went back*
close-stops 1 false fork - *in the parent*
leaks 1 false descriptors - *left 5 descriptors open
describe-leaks 1 false descriptors - *each describe leaves*
no-cloexec 1 false descriptors - *O_CLOEXEC
END
prints 0 '1 false *it hung for 1 s in*' verdict read-hangs --timeout 1

cp "$built/flawed.so" mine.so
cp mine.so perf.so
cp mine.so mine.so.1
prints 0 'ok*' "$ezpm" test-source mine.so
prints 1 'FAILED*rename*skipped*' "$ezpm" test-source perf.so
prints 1 'FAILED*NAME.so*' "$ezpm" test-source mine.so.1
prints 1 'FAILED*absent.so*' "$ezpm" test-source absent.so
prints 2 '*name one*' "$ezpm" test-source
prints 2 '*--timeout*' "$ezpm" test-source --timeout 0 mine.so
prints 0 'Usage*' "$ezpm" test-source --help

export EZPM_SOURCE_PATH=$built
prints 0 '*sched::wait-time*' "$ezpm" list
prints 0 'Yes*' "$ezpm" check sched::wait-time task-clock
prints 0 '*Time spent ready*' "$ezpm" explain sched::wait-time
