#!/bin/bash
# import-events on lists in the form of Intel's perfmon, on flawed lists, and on files in its way.
# shellcheck source=common.sh
. "${srcdir:?}/tests/import_events/common.sh"

mkdir -p perfmon/NEW/events
printf '\xef\xbb\xbf' >perfmon/mapfile.csv
printf '%s\r\n' 'Family-model,Version,Filename,EventType,Core Type,Native Model ID,Core Role Name' \
	'GenuineIntel-18-9,V1,/NEW/events/small.json,hybridcore,0x20,0x000005,Atom' \
	'GenuineIntel-18-9,V1,/NEW/events/large.json,hybridcore,0x40,0x000005,Core' \
	'GenuineIntel-18-9,V1,/NEW/events/uncore.json,uncore,,,' >>perfmon/mapfile.csv
echo '{"Header": {}, "Events": [{"EventName": "A.B", "EventCode": "0xC4", "UMask": "0x7e"}]}' \
	>perfmon/NEW/events/small.json
cat >perfmon/NEW/events/large.json <<'END'
{"Header": {}, "Events": [
 {"EventName": "A.B", "EventCode": "0xc4", "UMask": "0x11", "UMaskExt": "0x01", "Counter": "0,1,2,3",
  "MSRIndex": "0x00", "MSRValue": "0x00", "BriefDescription": "One\n[intel]\u001b[2J two"},
 {"EventName": "STALLS", "EventCode": "0xc2", "UMask": "0x02", "CounterMask": "12", "Invert": "1",
  "EdgeDetect": "1", "Equal": "1", "Counter": "0,1,2,3,4,5,6,7"},
 {"EventName": "OCR.X", "EventCode": "0x2A, 0x2B", "UMask": "0x01", "MSRIndex": "0x1a6,0x1a7",
  "MSRValue": "0xFE7F8000001"},
 {"EventName": "INST_RETIRED.ANY", "EventCode": "0x00", "UMask": "0x01", "Counter": "Fixed counter 0"},
 {"EventName": "TOO_WIDE", "EventCode": "0x1c4"},
 {"EventName": "NO_NUMBER", "EventCode": "0xc4", "UMask": "many"},
 {"EventName": "NO_CODE"},
 {"EventName": "BR_INST_RETIRED.COND_TAKEN_FWD", "EventCode": "0xc4"},
 {"EventName": "BAD\nNAME = r1", "EventCode": "0x01"}, 7]}
END
expect 0 ezpm import-events --cpu genuineintel-18-9 perfmon
file=$XDG_CONFIG_HOME/ezpm/intel-18-9.events
equal "$(grep -v '^#\|^$' "$file")" '[intel family=18 model=0x9]
a.b = config=0x100000011c4,counters=0xf ; One [intel] [2J two
stalls = config=0x100c8402c2
ocr.x = config=0x12a,config1=0xfe7f8000001
inst_retired.any = config=0xc0
[intel family=18 model=0x9 core=efficiency]
a.b = config=0x7ec4'
says out "4 events for P-cores, and 1 for E-cores"
says out "not understood: too_wide, no_number, no_code"
says out "the code of all branches: br_inst_retired.cond_taken_fwd"
says out 'cannot hold the name: bad\x0aname = r1'

# A second import replaces the first. A failed one does not, and neither touches a user's file.
expect 0 ezpm import-events --cpu GenuineIntel-18-9 perfmon
cp "$file" before
echo '{"Events": [' >perfmon/NEW/events/small.json
expect 1 ezpm import-events --cpu GenuineIntel-18-9 perfmon
shows err 'small.json:[0-9]+: not JSON'
cmp before "$file"
echo '[]' >perfmon/NEW/events/small.json
echo mine >own.events
expect 1 ezpm import-events --cpu GenuineIntel-18-9 perfmon -o own.events
equal "$(cat own.events)" mine
expect 1 ezpm import-events --cpu GenuineIntel-18-9 perfmon -o nowhere/x.events
says err "cannot write nowhere/x.events"
rm perfmon/NEW/events/large.json
expect 1 ezpm import-events --cpu GenuineIntel-18-9 perfmon
says err "cannot read perfmon/NEW/events/large.json"
equal "$(ls "$XDG_CONFIG_HOME/ezpm")" intel-18-9.events

# An old kernel's patterns give Zen 4 the list of Zen 3, and Alder Lake-N that of a hybrid.
mkdir -p old/arch/x86/{zen,lake}
printf '%s\n' 'AuthenticAMD-25-[[:xdigit:]]+,v1,zen,core' 'GenuineIntel-6-(97|BE),v1,lake,core' \
	>old/arch/x86/mapfile.csv
echo '[{"EventName": "wide", "EventCode": "0x18e", "UMask": "0x1f"}]' >old/arch/x86/zen/a.json
echo '[{"EventName": "x", "EventCode": "1", "Unit": "cpu_core"},
	{"EventName": "x", "EventCode": "2", "Unit": "cpu_atom"}]' >old/arch/x86/lake/a.json
expect 0 ezpm import-events --cpu amd64_fam19h_zen3 old -o -
says out '[amd family=25 model=0x0-0xf,0x20-0x5f] wide = config=0x100001f8e'
expect 1 ezpm import-events --cpu amd64_fam19h_zen4 old -o -
says err "has no list for this CPU"
expect 0 ezpm import-events --cpu adl_n old/arch/x86 -o -
equal "$(definitions out)" "P x 0x2 0x0"

expect 1 ezpm import-events --cpu skx absent
says err "cannot read absent"
expect 1 ezpm import-events --cpu arm_n1 old
says err "no mapfile.csv for arm64"
expect 2 ezpm import-events
expect 2 ezpm import-events --from-perf old
expect 2 ezpm import-events --cpu nonesuch old

# A pattern for a whole family gives Zen 6 the list of Zen 5.
mkdir -p family/zen5
echo 'AuthenticAMD-26-[[:xdigit:]]+,v1,zen5,core' >family/mapfile.csv
echo '[{"EventName": "ex_ret_cond", "EventCode": "0xd1"}]' >family/zen5/core.json
expect 0 ezpm import-events --cpu AuthenticAMD-26-2 family -o -
expect 1 ezpm import-events --cpu AuthenticAMD-26-50 family -o -
says err "has no list for this CPU"
expect 1 ezpm import-events --cpu AuthenticAMD-26-2 family/zen5/core.json -o -
says err "has no mapfile.csv"
