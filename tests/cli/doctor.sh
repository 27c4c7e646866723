#!/bin/bash
# doctor on this machine, whatever it has.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

if ezpm doctor --json >out; then
	json 'all(.findings[]; .status != "problem") and all(.core_types[]; .counters > 0)'
else
	json 'any(.findings[]; .status == "problem")'
fi
json 'all(.findings[]; (.status == "ok") == (.cure == null))'
json '.page_faults | .ok and .expected == 1000 and .counted >= 1000'
json ".paranoid == $(cat /proc/sys/kernel/perf_event_paranoid)"
json '.empty_intervals[-1].events == ["task-clock"]'
counts=false
[[ -z $(echo instructions | "$builddir/tests/cli/accepted") ]] || counts=true
json "any(.core_types[]; .counters > 0) == $counts"

(ulimit -Sn 100 && ezpm doctor --json >out) || true
json '.descriptor_limit == 100 and any(.findings[]; .topic == "Descriptors" and .status == "note")'
