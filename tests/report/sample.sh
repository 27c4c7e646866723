#!/bin/bash
# Files of version 1 stay readable.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# ezpm record wrote these for tests/record/imbalance.f90, under Open MPI and without a PMU. Only
# the host's name, the program's folder and the checksum were changed.
report 0 "$srcdir/tests/report/sample" --details
sed '/^Note/,$d' out | diff -u - <(
	cat <<'END'
imbalance: 2 ranks, 4 threads, 1 host, started 2026-12-25 20:26:03

page-faults, and its share of all regions:
SHARE  TOTAL  IMBALANCE  net::lo.bytes-sent ^  REGION
  82%    900        78%                   0 B  MAIN__._omp_fn.0+0x190
  18%    200         0%                   0 B  MAIN__._omp_fn.0+0x1d2

MAIN__._omp_fn.0+0x190: 4 intervals in 4 threads
EVENT                 TOTAL  MEAN  MIN  AT     MAX  AT     IMBALANCE
page-faults             900   225  100  r0.t0  400  r1.t1   78% ███▉
net::lo.bytes-sent ^    0 B   0 B  0 B  r0.t0  0 B  r0.t0     -

MAIN__._omp_fn.0+0x1d2: 4 intervals in 4 threads
EVENT                 TOTAL  MEAN  MIN  AT     MAX  AT     IMBALANCE
page-faults             200    50   50  r0.t0   50  r0.t0    0%
net::lo.bytes-sent ^    0 B   0 B  0 B  r0.t0  0 B  r0.t0     -

^ node-wide: the largest total of each host stands for that host
END
)
shows out 'cycles was dropped in 2 processes.*/opt/sample/imbalance is not there'
report 0 "$srcdir/tests/report/sample" --json --by thread
gives '[row("page-faults").total]' '[100,200,200,400,50,50,50,50]'

# The documentation names every field, in the order of the columns.
report 0 "$srcdir/tests/report/sample" --csv
# shellcheck disable=SC2016
documented=$(sed -n '/^| Field |/,/^$/s/^| \(`[^|]*\) |.*/\1/p' "$srcdir/docs/formats.md" |
	tr -d '` ' | paste -sd,)
[[ $(head -n 1 out) == "$documented" ]] || fail "docs/formats.md has $documented"

# The example that goes with the format's description.
report 0 "$srcdir/tests/record/sample" --json
gives '[row("cycles"), row("task-clock") | [.total, .estimated, .failed]]' \
	'[[5000,0,1],[800,2,1],[2100,0,1],["18446744073709551816",0,0]]'
gives '[row("IPC").mean]' '[1.8]'
