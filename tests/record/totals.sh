#!/bin/bash
# What is recorded for each thread, call site and event.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

echo "The program sees what it would have seen, and totals outlast its sets."
expect 42 "$counting" faults
mv out alone
record 42 "$counting" faults
diff alone out
equal "$(cat err)" ""
equal "$(query '[rows | select(.event == "page-faults") | [.region[:5], .intervals, .total, .min, .max]]')" \
	'[["first",3,60,10,30],["first",1,5,5,5],["secon",1,100,100,100],["secon",1,1,1,1]]'
equal "$(query '.[] | [.finished, .unrecorded, .threads[0].thread, .threads[0].tid == .pid]')" \
	'[true,0,0,true]'
equal "$(query '.[].host')" "\"$(uname -n)\""
says <(readelf -n "$counting") "Build ID: $(query '.[].modules[0].build_id' | tr -d '"')"

echo "The program is named rightly when the dynamic linker starts it."
# The leak checker cannot then see what the dynamic linker holds.
ASAN_OPTIONS=detect_leaks=0 record 42 "$(readelf -l "$counting" | sed -n 's/.*interpreter: \(.*\)]/\1/p')" "$counting" faults
equal "$(query '.[].modules[].path')" "\"$(realpath "$counting")\""

echo "The checksum is the one that gzip computes, in the stored sample too."
for file in run/*.ezpm "$srcdir"/tests/record/sample/*.ezpm; do
	read -r a b c d _ < <(head -c -20 "$file" | gzip | tail -c 8 | od -An -tx1)
	equal "$(tail -c 20 "$file")" "\"crc32\":\"$d$c$b$a\"}"
done
echo "Every member of release 1.0.0 is still there, and those of the process are in their order."
released=$(folder=$srcdir/tests/record/sample query '.[] | keys_unsorted')
equal "$(query ".[] | keys_unsorted | [.[:17] == $released""[:17], $released - .]")" '[true,[]]'

echo "Threads that have exited keep their totals."
record 0 "$counting" threads 3
equal "$(query '[rows | select(.event == "page-faults") | [.thread, .total]]')" '[[1,1],[2,2],[3,3]]'
record 0 -e steps::seven "$counting" threads 1100
equal "$(query '[total("page-faults"), total("steps::seven"), (.[].threads | length, (map(.shared_by) | add, max))]')" \
	'[1650,7700,1024,1100,2]'

echo "Failed intervals are kept apart, with their causes."
record 0 "$counting" failures
equal "$(query '[rows | [.event, .kind, .intervals]]')" \
	'[["steps::frail","exact",2],["steps::frail","failed",2],["steps::seven","failed",1],["steps::seven","failed",1]]'
equal "$(query '[.[].threads[].tallies[] | select(.cause).intervals]')" '[1,2,2,1,1]'
query '.[].causes' >causes
for cause in ezpm_initialize page-fults 'told to fail' 'do not nest' ezpm_set_events; do
	says causes "$cause"
done
record 0 "$counting" lookup-after-failure
equal "$(query '[rows | .cause | test("told to fail")]')" '[true]'

echo "Totals do not overflow, memory does not grow, and odd names stay text."
record 0 "$counting" repeat 100000 steps::huge 'steps::"%'\\ steps::node task-clock
equal "$(query 'first(rows) | [.total, .min]')" '["922337203685477580900000","9223372036854775809"]'
equal "$(query '.[].events[1:] | map([.name, .unit, .node_wide, .meaning])')" \
	'[["steps::\"%25\\",null,false,null],["steps::node",null,true,null],["task-clock","ns",false,"task-clock"]]'

echo "--caller-depth tells a helper's callers apart."
record 0 "$counting" wrapped
equal "$(query '[rows | [.region, .intervals]]')" '[["helper",2]]'
record 0 --caller-depth 1 "$counting" wrapped
equal "$(query '[rows | [.region, .intervals]]')" '[["wrapped",1],["wrapped",1]]'

echo "A library that takes another's address is not taken for it."
cp "$builddir/tests/record/library.so" one.so
cp one.so $'tw\xff.so'
record 0 "$counting" libraries ./one.so $'./tw\xff.so' ./one.so
here=$(pwd -P)
equal "$(query '.[] | [.modules[].path, .threads[].tallies[].intervals]')" \
	"[\"$here/one.so\",\"$here/tw%FF.so\",2,1]"
