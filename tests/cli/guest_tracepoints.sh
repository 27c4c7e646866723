#!/bin/sh
# Tracepoints are listed on request, and one trial stands for all.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

[ -d /sys/kernel/tracing/events ] || mount -t tracefs nodev /sys/kernel/tracing
expect 1 ezpm list sched:sched_wak
expect 0 ezpm list --names --tracepoints sched:sched_wak --with cycles
says out sched:sched_wakeup
"$builddir/tests/cli/accepted" cycles <out >accepted
diff out accepted || fail "the library refuses a tracepoint"
