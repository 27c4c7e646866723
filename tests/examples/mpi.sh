#!/bin/bash
. "${srcdir:?}/tests/examples/examples.bash"

use_local_mpi
compiler=${MPICC:?} example mpi
output=$(${MPIRUN:?} -n 3 ./mpi </dev/null)
faults_for 4 'page-faults over 3 ranks: min' "$output"
faults_for 8 'page-faults over 3 ranks: min [0-9]+, mean' "$output"
faults_for 12 'page-faults over 3 ranks: min [0-9]+, mean [0-9]+, max' "$output"
counted "$output"
