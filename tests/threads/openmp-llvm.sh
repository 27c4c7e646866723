#!/bin/bash
. "${srcdir:?}/tests/support/lib.sh"
clang -fopenmp -xc - <<<'#include <omp.h>
int main(void) { return !omp_get_max_threads(); }' || skip 'needs clang and libomp-dev'
build_c clang openmp -fopenmp "$srcdir/tests/threads/openmp.c"
has_line 'libomp' "$(ldd openmp)"
OMP_WAIT_POLICY=passive ./openmp
