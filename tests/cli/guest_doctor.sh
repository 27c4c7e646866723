#!/bin/sh
# doctor under a real PMU driver, in each of the guest's modes.
# shellcheck source=common.sh
. "${srcdir:?}/tests/cli/common.sh"

expect 0 ezpm doctor
says out "counts are within 1%"
if [ "$EZPM_TEST_GUEST" = hybrid ]; then
	says out "armv8_cortex_a53 runs 6 general counters"
	says out "armv8_cortex_a57 runs 6 general counters"
	says out "Known work on armv8_cortex_a53"
	says out "Known work on armv8_cortex_a57"
	agrees_with_library cycles
	says out armv8_cortex_a53/inst_retired/
	exit
fi
says out "runs 6 general counters"
says out "add_double_128 10.00"
if [ "$(cat /proc/sys/kernel/perf_user_access)" = 1 ]; then
	says out "User-space reads allowed"
else
	says out "sysctl kernel.perf_user_access=1"
fi
[ "$(id -u)" = 0 ] || says out "perf access user mode only"
