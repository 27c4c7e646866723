#!/bin/bash
# The whole run of five real programs, against perf stat.
# shellcheck source=common.bash
. "${srcdir:?}/tests/measure/common.bash"
PATH=/usr/bin:$PATH # before BusyBox

seq 10000 >numbers
printf '%s\n' 'all: a b c d' 'a b c d: ; @sort -r numbers >/dev/null' >Makefile

# COMMAND...: with fixed addresses, since random ones change the faults. Times are only shown.
agrees() {
	local event theirs
	"$@" >/dev/null
	/usr/bin/time -o timed -f '%e s elapsed, %U s user, %S s system' "$@" >/dev/null
	setarch -R perf stat -x, -o counted -e instructions:u,page-faults,task-clock -- "$@" >/dev/null
	expect 0 setarch -R ezpm measure --json \
		-e instructions,page-faults,wall-clock,task-clock -- "$@" </dev/null
	echo "$1: wall-clock $(median wall-clock), task-clock $(median task-clock); time: $(<timed)"
	for event in instructions page-faults; do
		theirs=$(awk -F, "/$event/ { print \$1 }" counted)
		echo "  $event: $(median $event); perf stat: $theirs"
		between "$event of $1" "$(median $event)" \
			$((theirs * 98 / 100)) $((theirs * 102 / 100))
	done
}

agrees gzip -9kf numbers
agrees xz -1kf -T2 numbers # in one block, or its memory would depend on the scheduler
# shellcheck disable=SC2016 # Perl's variables
agrees perl -ne '$seen{$_ % 1000} .= $_' numbers
agrees make -sj2
agrees bash -c 'sleep 0.1; sort -r numbers | md5sum >sum; exec jq -s add numbers >total'
