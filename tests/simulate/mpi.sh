#!/bin/bash
# Each MPI rank counts its own FLOPs under the simulator.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need "${MPIRUN:-mpirun}" openmpi-bin
${MPICC:-mpicc} -E -x c - <<<'#include <mpi.h>' >/dev/null || skip "needs mpi.h, from the package libopenmpi-dev"
use_local_mpi

cat >ranks.c <<'END'
#include <ezpm.h>
#include <mpi.h>
#include <stdio.h>
int main(void)
{
	volatile double sum = 0;
	unsigned long own, all[2];
	int rank;
	MPI_Init(NULL, NULL);
	MPI_Comm_rank(MPI_COMM_WORLD, &rank);
	ezpm_initialize();
	ezpm_set_events((int[]){ezpm_lookup("PAPI_FP_OPS")}, 1);
	ezpm_begin();
	for (int i = 0; i < (rank + 1) * 5000; i++)
		sum += 1;
	ezpm_end(&own);
	MPI_Gather(&own, 1, MPI_UNSIGNED_LONG, all, 1, MPI_UNSIGNED_LONG, 0, MPI_COMM_WORLD);
	if (rank == 0)
		printf("%lu %lu\n", all[0], all[1]);
	return MPI_Finalize();
}
END
build_c "${MPICC:-mpicc}" ranks ranks.c
expect 0 "${MPIRUN:-mpirun}" -n 2 ezpm simulate ./ranks
equal "$(<out)" '5000 10000'
