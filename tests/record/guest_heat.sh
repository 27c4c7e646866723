#!/bin/bash
# examples/heat.f90 at -O3, under Open MPI and OpenMP: each FLOP is in its place in the tree.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
hostname guest # Open MPI refuses the kernel's "(none)"
use_local_mpi
export OMP_NUM_THREADS=3

expect 0 mpirun -n 2 ezpm record --all-threads -e FP_OPS_RETIRED -- "${builddir:?}/tests/record/heat"
expect 0 ezpm report --strict --json
all=$((2 * 10 * 48000)) # ranks, steps and cells
equal "$(jq -c '[.rows[] | select(.event == "FP_OPS_RETIRED") | [.region, .total, .self]] | sort' out)" \
	"$(jq -c . <<END
[["solve", $((5 * all)), 0], ["solve/advance", $((5 * all)), 0], ["solve/advance/cool", $all, $all],
 ["solve/advance/diffuse", $((4 * all)), $((4 * all))], ["solve/exchange", 0, 0]]
END
)"
expect 0 ezpm report --json --by thread
json "[.rows[] | select(.region == \"solve/advance/diffuse\" and .total > 0).total] == [range(6) | $((4 * all / 6))]"
