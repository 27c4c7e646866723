#!/bin/bash
# The events of -e are counted with each set, and never at the program's cost.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

echo "The program sees only its own events, and the recorder's work is in no count."
expect 42 "$counting" faults
mv out alone
record 42 -e 'minor-faults, steps::seven' -e FAULTS,steps::seven "$counting" faults
diff alone out
equal "$(query '[total("page-faults", "minor-faults", "steps::seven"), .[].dropped]')" '[166,166,42,[]]'

echo "-e overrides the variable."
EZPM_RECORD_EVENTS=$' steps::seven\r' record 42 "$counting" faults
equal "$(query 'total("steps::seven")')" 42
EZPM_RECORD_EVENTS=steps::seven record 42 -e cs "$counting" faults
equal "$(query '[.[].events[].name]')" '["page-faults","context-switches","major-faults"]'

echo "An extra that fails leaves the program's counts alone."
record 0 -e steps::frail "$counting" frail-extra
equal "$(cat err)" ""
equal "$(query '[total("page-faults", "steps::frail"), (rows | .cause // empty | test("told to fail"))]')" \
	'[3,1,true]'

echo "The program gets the breakpoints that it asks for, and the extras what is left."
expect 0 "$counting" breakpoints
mv out alone
record 0 -e mem:0x1000/8:w,minor-faults "$counting" breakpoints
diff alone out
equal "$(query '[rows | select(.event == "mem:0x1000/8:w") | [.region[:5], .intervals]]')" '[["first",2]]'
equal "$(query '[total("minor-faults"), .[].dropped[].name]')" '[4,"mem:0x1000/8:w"]'
says run/*.ezpm "no counter is left"

echo "So it is with descriptors. The totals are written even if none is left."
record 0 -e perf::page-faults "$counting" few-descriptors
equal "$(query '[total("page-faults"), .[].finished, .[].dropped[].name]')" '[3,true,"perf::page-faults"]'
says run/*.ezpm "ulimit -n"

echo "An event that this machine cannot count is dropped."
foreign=software/config=999/
record 42 -e "$foreign,steps::seven" "$counting" faults
equal "$(query '[total("steps::seven"), .[].dropped[].name]')" "[42,\"$foreign\"]"

echo "They count even where the program has no set, and its calls fail as before."
record 0 -e steps::seven "$counting" failures
equal "$(query '[rows | select(.region == "second") | [.kind, .intervals, .total]]')" '[["exact",3,21]]'
