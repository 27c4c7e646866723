#!/bin/bash
# The simulator says why a program could not run, and is otherwise silent.
# shellcheck source=common.sh
. "${srcdir:?}/tests/simulator/common.sh"
illegal=$builddir/tests/simulator/illegal
ulimit -c 0

advice='an AVX-512 instruction*-mno-avx512f*'
[[ $(uname -m) == x86_64 ]] || advice='an SVE instruction*+nosve*'

prints 132 "ezpm: kernel in */illegal has $advice" ezpm simulate -- "$illegal" vector none
prints 132 "ezpm: kernel in */illegal has $advice" ezpm simulate -- "$illegal" mask raise
prints 4 "ezpm: kernel in */illegal has $advice" ezpm simulate -- "$illegal" vector exit
prints 132 'ezpm: * an instruction that Valgrind cannot run*-march=*' ezpm simulate -- "$illegal" other none

echo "Code that does not run, a probe, and a trap are the program's own business."
prints 0 '' ezpm simulate -- "$illegal" none none
prints 7 '' ezpm simulate -- "$illegal" vector recover
prints 132 '' ezpm simulate -- "$illegal" meant none

echo "Valgrind's own failures are told: a panic, and an error that it exits for."
prints 1 'ezpm: Valgrind*cannot go on*number of threads*' \
	with_totals --max-threads=3 "$builddir/tests/simulator/processes"
prints 1 'ezpm: Valgrind*cannot go on*cannot create /no/such/*' with_totals --totals=/no/such "$illegal"
prints 1 '*--caches=32K*' with_totals --caches=32K true
