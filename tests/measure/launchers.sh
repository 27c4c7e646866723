#!/bin/bash
# A launch is counted whole, or refused.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the launchers' variables
. "${srcdir:?}/tests/measure/common.bash"
need mpirun openmpi-bin
need mpicc libopenmpi-dev
use_local_mpi
build_work

# script NAME TEXT
script() {
	printf '#!/bin/sh\n%s\n' "$2" >"$1"
	chmod +x "$1"
}

script unknown '"$@" & "$@" & "$@"; wait'
measure 0 --json -n 2 -e page-faults --launcher ./unknown ./marked begin a fault 1000 end a
between "three processes" "$(median page-faults a)" 3000 3300
json '[.rows[].runs] | unique == [2]'

measure 1 --launcher 'mpirun -n 1' ./work : -n 1 ./work
says err 'only 1 of the 2 ranks left a recording'
script steps '"$@" && mpirun -n 1 "$@"'
measure 1 --launcher ./steps ./work
says err 'in several steps'

script careless '"$@"; true'
measure 5 --launcher ./careless sh -c 'exit 5'
mkfifo started ended
script hasty '"$@" >/dev/null 2>&1 & cat started'
measure 1 --launcher ./hasty sh -c ': >started; cat ended'
: >ended
says err 'before the program had ended'

script job './marked begin serial fault 20000 end serial && mpirun -n 2 ./marked begin rank fault 10000 end rank'
measure 0 --json -e page-faults ./job
between "the serial step" "$(median page-faults serial)" 20000 20300
between "the ranks" "$(median page-faults rank)" 20000 20300
between "the script" "$(median page-faults)" 40000 100000

cat >wait.c <<'END'
#include <mpi.h>
int main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); return MPI_Finalize(); }
END
mpicc wait.c -o wait
measure 0 --json -e task-clock,page-faults --launcher 'mpirun -n 2' ./wait
json '[.rows[] | [.event, .flags]] == [["task-clock", ["spinning"]], ["page-faults", []]]'
says err 'MPI ranks spin'

# Without mpirun, the library starts a daemon of its own.
measure 0 ./wait
expect 0 ezpm report --strict
