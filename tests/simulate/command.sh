#!/bin/bash
# ezpm simulate passes on all that is the program's, and nothing of Valgrind's.
# shellcheck source=../support/lib.sh disable=SC2016
. "${srcdir:?}/tests/support/lib.sh"
unset OMP_WAIT_POLICY GOMP_SPINCOUNT KMP_BLOCKTIME

echo "Input, output, arguments and the exit status"
expect 7 ezpm simulate sh -c 'cat; printf "[%s]" "$@" >&2; exit 7' sh --help 'a b' '' <<<input
equal "$(<out) $(<err)" 'input [--help][a b][]'

echo "Signals"
expect 143 ezpm simulate sh -c 'kill -TERM $$'
(ulimit -c 0 && expect 139 ezpm simulate sh -c 'kill -SEGV $$')
! grep -i valgrind err || fail "Valgrind spoke"
ezpm simulate sh -c 'trap "exit 9" USR1; echo ready >state; while :; do sleep 0.1; done' &
eventually ready cat state
kill -USR1 $!
status=0 && wait $! || status=$?
equal $status 9

echo "The user's settings for Valgrind's own tools"
echo --leak-check=full >.valgrindrc
prints 0 '' env HOME="$PWD" VALGRIND_OPTS=--track-origins=yes ezpm simulate true

echo "OpenMP's threads sleep while they wait, unless the user has chosen."
prints 0 passive ezpm simulate printenv OMP_WAIT_POLICY
prints 0 active env OMP_WAIT_POLICY=active ezpm simulate printenv OMP_WAIT_POLICY
prints 1 '' env GOMP_SPINCOUNT=100 ezpm simulate printenv OMP_WAIT_POLICY

echo "The stack is as large as its limit."
$CC -x c -o deep - <<<'int main(void) { volatile char big[40 << 20]; for (int i = sizeof(big); --i;) big[i] = 1; }'
(ulimit -Ss 65536 && prints 0 '' ezpm simulate ./deep)

echo "Bad input"
prints 2 '*name the program*' ezpm simulate
prints 127 'ezpm simulate: *no-such-program*' ezpm simulate no-such-program
prints 126 'ezpm simulate: *.valgrindrc*' ezpm simulate ./.valgrindrc
prints 1 '*simulated already*' ezpm simulate ezpm simulate true
for sizes in '' 32K 32K,1M 32K,1M,32M,1G 32,1M,32M 32K,1M,2G 32X,1M,32M -32K,1M,32M nan,1M,32M; do
	prints 2 '*three sizes*' ezpm simulate --caches "$sizes" true
done
prints 2 '*smallest size first*' ezpm simulate --caches 1M,32K,32M true

echo "doctor checks the simulator."
ezpm doctor --json >out || :
json '.simulator.known_work | length > 40 and all(.ok)'
json '[.simulator.known_work[] | select(.event | startswith("FP_")) | .counted == .expected] | all'
json 'any(.findings[]; .topic == "Simulator" and .status == "ok")'
