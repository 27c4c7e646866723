#!/bin/sh
# Hardware events under ezpm record, with a PMU of six counters that counts instructions exactly.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
hardware=${builddir:?}/tests/record/hardware

# PATTERN: it must be in each process's file.
in_each() {
	for file in run/*.ezpm; do
		grep -Eq "$1" "$file" || fail "no $1 in $(cat "$file")"
	done
}

record_anew() {
	rm -rf run
	ezpm record -o run "$@" >out
}

for events in "instructions cycles" "instructions cycles r10008 r20008 r30008"; do
	# shellcheck disable=SC2086 # several events
	"$hardware" cost $events >plain && record_anew "$hardware" cost $events
	read -r plain_cost plain_count <plain
	read -r cost count <out
	between "instructions added to an interval of $events" $((cost - plain_cost)) 1 150
	between "of those, in the program's count" $((count - plain_count)) 0 22
done

plain_count=$("$hardware" spin 100000 instructions | sort -n | head -n 1)

echo "Extras that fit are counted; the others are dropped; the program's counts stay."
six="instructions r10008 r20008 r30008 r40008 r50008"
record_anew -e cycles,INSTRUCTIONS_RETIRED,r10008,r20008,r30008,r40008,r50008,r60008 \
	"$hardware" spin 100000 instructions
# With or without the recorder, a reading now and then takes a slower way.
between "the program's lowest count" "$(sort -n out | head -n 1)" "$plain_count" $((plain_count + 22))
between "its highest" "$(sort -n out | tail -n 1)" "$plain_count" $((plain_count + 500))
in_each '"exact":\[(\[[0-9],[0-9]{6},20[0-9]{4},20[0-9]{4}\],?){8}\]'
in_each '"name":"cycles"[^}]*"meaning":"cycles"'
in_each '"name":"INSTRUCTIONS_RETIRED"[^}]*"meaning":"instructions"'
in_each '"name":"r60008","cause"'
in_each 'no counter is left'

echo "This PMU opens loads and never counts them. They are dropped, and read no false 0."
record_anew -e LOADS_RETIRED "$hardware" spin 1000 instructions
in_each '"name":"LOADS_RETIRED","cause"'
in_each 'counted 0 for a test loop'

echo "A program that takes all counters keeps them."
# shellcheck disable=SC2086
record_anew -e r60008,task-clock "$hardware" spin 100000 $six
between "intervals that the program counted" "$(grep -c '^200...$' out)" 3 3
in_each '"exact":\[(\[[0-9,]*\],?){7}\]'
in_each '"name":"r60008","cause"'

echo "With estimates allowed, extras still cause none."
export EZPM_MULTIPLEX=1
# shellcheck disable=SC2086
record_anew -e r60008 "$hardware" spin 100000 $six
between "files with estimates" "$(grep -l estimated run/* | wc -l)" 0 0
in_each '"name":"r60008","cause"'

echo "A set that takes turns is marked, and shares the counters with no extra."
# shellcheck disable=SC2086
record_anew -e r70008,task-clock "$hardware" spin 15000000 $six r60008
in_each '"exact":\[\[[0-9,]*\]\],"estimated":\[(\[[0-9,]*\],?){7}\]'
in_each 'already take turns'
