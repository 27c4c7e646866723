#!/bin/bash
# The marks from C, C++ and Fortran, and LIKWID's: silent alone, and counted when recorded.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
here=$srcdir/tests/regions
need jq

# linking LIBRARY COMMAND...: the library goes last, since a sanitizer's runtime must come first.
linking() {
	"${@:2}" "$1"
}

# record_and_report PROGRAM: leaves what it printed in $printed and the report in out.
record_and_report() {
	rm -rf run
	printed=$(ezpm record -o run -e page-faults,wall-clock -- "$@")
	expect 0 ezpm report --json run
}

# has_faults REGION FIELD THOUSANDS: the first touch of code, and a sanitizer, add a few.
has_faults() {
	between "$1 $2" "$(jq --arg region "$1" \
		".rows[] | select(.region == \$region and .event == \"page-faults\").$2" out)" \
		"${3}000" "${3}300"
}

check_marks() {
	prints 0 '0 0 0' ./a.out
	record_and_report ./a.out
	equal "$printed" '0 -1 -9'
	has_faults solve total 3
	has_faults solve self 1
	has_faults solve/sweep total 2
}

check_markers() {
	prints 0 '0 0 0 0' ./a.out
	record_and_report ./a.out
	equal "$printed" '2 2 3 1'
	has_faults first total 3
	has_faults second total 9
}

build_c "linking -lezpm-regions $CC" a.out "$here/marks.c"
check_marks

likwid=("-I$srcdir/src/regions/likwid" -DLIKWID_PERFMON)
build_c "linking -lezpm-likwid $CC" a.out "${likwid[@]}" "$here/markers.c"
check_markers
# The time needs no wall-clock among the events, and a last reset does not undo that regions ran.
equal "$(ezpm record -o reset -e page-faults -- ./a.out reset)" '1 2 3 1'
expect 1 ezpm report reset # as for any run without counts
lacks out completed
says out reset
build_c "$CC" a.out "${likwid[0]}" "$here/markers.c"
prints 0 '4 -1 0 0' ./a.out

need c++ g++
build_c 'linking -lezpm-regions c++ -std=c++11 -Wall -Wextra -Werror' a.out "$here/guard.cpp"
prints 0 '' ./a.out
record_and_report ./a.out
has_faults solve total 6
has_faults 'solve/a sweep with a long name, 0' total 2
has_faults solve/handler total 3
json '[.rows[].region] | unique | length == 3'

[[ -e $builddir/fortran/ezpm_regions.mod ]] || skip "this build has no Fortran"
$CC -O2 -D_GNU_SOURCE -c "$here/touch.c"
for flag in "-I$builddir/fortran" '-DRESULTS=integer(4)' '-DRESULTS=integer(8)'; do
	# shellcheck disable=SC2086 # a compiler may come with flags
	with_ezpm linking -lezpm-regions $FC -O2 "$flag" "$here/marks.F90" touch.o
	check_marks
done
# shellcheck disable=SC2086
with_ezpm linking -lezpm-likwid $FC -O2 "-I$builddir/src/regions/likwid" \
	"$here/markers.f90" touch.o
check_markers

[[ -e $builddir/.libs/libezpm-regions.a ]] || skip "this build has no static libraries"
build_c "$CC" a.out "$here/marks.c" "$builddir/.libs/libezpm-regions.a"
check_marks
