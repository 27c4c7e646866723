#!/bin/bash
# A real MPI + OpenMP job in Fortran, with a known imbalance, from mpirun to the report.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

need mpifort libopenmpi-dev
source=$srcdir/tests/record/imbalance.f90
mpifort -O2 -g -fopenmp "$srcdir/fortran/ezpm.f90" "$source" -o imbalance \
	"-L$builddir/.libs" -lezpm "-Wl,-z,now,-rpath,$builddir/.libs"
use_local_mpi
export ASAN_OPTIONS=verify_asan_link_order=0:detect_leaks=0 # if libezpm has sanitizers, and the program none

# MARK FILTER OPTION...: applies the filter to the page faults of the line with that mark.
faults() {
	"$ezpm" report --json "${@:3}" run |
		jq -c --arg region "imbalance.f90:$(grep -n "! $1\$" "$source" | cut -d: -f1)" \
			'[.rows[] | select(.region == $region and .event == "page-faults")] | '"$2"
}

expect 0 "${MPIRUN:?}" -n 3 "$ezpm" record -o run -e task-clock,steps::seven -- ./imbalance </dev/null
equal "$(query '[(map(.rank) | sort), (map(.ranks, .finished, .job_certain) | unique), (map(.job) | unique | length)]')" \
	'[[0,1,2],[true,3],1]'
equal "$(faults uneven 'map([.rank, .thread, .total]) | sort' --by thread)" \
	'[[0,0,100],[0,1,200],[1,0,200],[1,1,400],[2,0,300],[2,1,600]]'
equal "$(faults uneven '.[] | [.total, .minimum_rank, .minimum_thread, .maximum_rank, .maximum_thread, .imbalance]')" \
	'[1800,0,0,2,1,1]'
equal "$(faults even '.[] | [.total, .imbalance]')" '[300,0]'
equal "$(query 'total("steps::seven")')" 84

echo "A second job in the folder is kept apart. This one has mpirun inside ezpm record."
expect 0 "$ezpm" record -o run "$MPIRUN" -n 2 ./imbalance </dev/null
equal "$(query 'group_by(.job) | map(map(.rank) | sort) | sort')" '[[0,1],[0,1,2]]'
equal "$(faults uneven '.[].total')" 900
