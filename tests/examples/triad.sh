#!/bin/bash
. "${srcdir:?}/tests/examples/examples.bash"

# shellcheck disable=SC2086 # a compiler may come with flags
with_ezpm ${FC:?} -O2 "-I${builddir:?}/fortran" "$srcdir/examples/triad.f90" small_pages.o
output=$(./a.out)
faults_for 16 'pass 1: page-faults' "$output"
faults_for 0 'pass 3: page-faults' "$output"
has_line '^pass 3: .*task-clock [1-9]' "$output"
has_line 'mean of a: 2.00$' "$output"
