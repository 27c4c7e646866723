# shellcheck shell=bash
. "${srcdir:?}/tests/support/lib.sh"
${CC:?} -c "$srcdir/tests/examples/small_pages.c"

# example NAME FLAG...
example() {
	build_c "${compiler:-$CC}" "$1" -Wall -Wextra "${@:2}" "$srcdir/examples/$1.c" small_pages.o
}

# faults_for MIB LABEL TEXT: after the label stand the faults for that much fresh memory.
# An array's first page may be in use already, and a few more faults bring the code in.
faults_for() {
	local pages=$(($1 * 1024 * 1024 / $(getconf PAGESIZE)))
	[[ $3 =~ $2\ ([0-9]+) ]] || fail "no '$2' in: $3"
	((BASH_REMATCH[1] >= pages - 4 && BASH_REMATCH[1] <= pages + 12)) ||
		fail "'$2' should be about $pages in: $3"
}

# The examples' second event, with or without a PMU.
cost='(CPU_CYCLES|task-clock)'

# counted TEXT
counted() {
	has_line "$cost.* [1-9][0-9]{3,11}\$" "$1"
}
