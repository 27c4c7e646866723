#!/bin/bash
. "${srcdir:?}/tests/support/lib.sh"
need gcc gcc
build_c gcc openmp -fopenmp "$srcdir/tests/threads/openmp.c"
has_line 'libgomp' "$(ldd openmp)"
OMP_WAIT_POLICY=passive ./openmp
