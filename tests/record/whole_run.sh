#!/bin/bash
# The parent counts all from exec to exit, whatever the program is, and whether or not perf may be used.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

$CC -O2 -D_GNU_SOURCE "$srcdir/tests/record/unmarked.c" -o dynamic
$CC -O2 -D_GNU_SOURCE -static "$srcdir/tests/record/unmarked.c" -o static
events=wall-clock,task-clock,page-faults,user-time,system-time,Peak-Memory
page=$(getconf PAGESIZE)

for way in "" "./static without-perf"; do
	# COMMAND...
	count() {
		rm -rf run
		# shellcheck disable=SC2086 # words, or none
		expect 0 $way "$ezpm" record -o run --whole-run -e $events "$@"
	}
	echo "Constructors, static programs, exec and killed children all count${way:+, with perf denied}."
	EARLY_FAULTS=1000 count ./dynamic fault 2000
	between faults "$(whole_run page-faults)" 3000 3200
	between "peak memory" "$(whole_run peak-memory)" $((3000 * page)) $((3000 * page + 100000000))
	count ./static fault 1000 killed-child 2000 exec ./dynamic fault 4000 exec env -i ./static fault 8000
	between faults "$(whole_run page-faults)" 15000 15500
	equal "$(query 'map([.outside, .finished, .status, .incomplete, .dropped])')" '[[true,true,0,[],[]]]'

	count sh -c './static burn 60 & ./dynamic burn 40; wait; sleep 0.1; exec sleep 0.1'
	cpu=$(($(whole_run user-time) + $(whole_run system-time)))
	between "user and system time" $cpu 99000000 200000000
	between task-clock "$(whole_run task-clock)" $cpu "$((2 * $(whole_run wall-clock)))"
	between wall-clock "$(whole_run wall-clock)" 260000000 600000000000

	echo "So does an orphan that ends in time."
	count sh -c '(./static fault 5000 &) | cat; sleep 0.2'
	between faults "$(whole_run page-faults)" 5000 6000
done

echo "The self count leaves out the outermost regions, of all threads and processes."
stores=mem:0x20000000/8:w
record 0 --whole-run -e $stores,user-time "$builddir/tests/record/marked" threads
equal "$(whole_run $stores) $(whole_run $stores 4) $(whole_run user-time 4)" "6311 1300 null"
equal "$(query 'map(.job) | [length, (unique | length)]')" '[2,1]'

echo "An event of the whole node is read often enough, and one of a thread is dropped."
record 0 --whole-run -e steps::brief,steps::seven sleep 2.2
between "readings" $(($(whole_run steps::brief) / 8)) 3 20
equal "$(query '[.[].dropped[] | .name, .conflict]')" '["steps::seven",false]'

echo "The bytes are those of the program and its children, and none of ours."
EZPM_SOURCE_PATH=$builddir/src/plugins record 0 --whole-run -e io::bytes-written,io::bytes-read \
	sh -c 'head -c 3000000 /dev/zero | cat >/dev/null'
equal "$(whole_run io::bytes-written)" 6000000
between "bytes read" "$(whole_run io::bytes-read)" 6000000 6100000
