#!/bin/bash
# The bash completion, called as bash calls it.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# shellcheck source=../../src/cli/ezpm.bash
. "$srcdir/src/cli/ezpm.bash"
mkdir sources
cp "$builddir/tests/cli/bins.so" sources
export EZPM_SOURCE_PATH=$PWD/sources

# completes LINE WORDS: bash replaces only what follows the last blank, colon or equals sign.
completes() {
	COMP_LINE=$1 COMP_POINT=${#1} COMPREPLY=()
	_ezpm ezpm "${1##*[ :=]}" || true
	[[ ${COMPREPLY[*]} == "$2" ]] || fail "'$1' gave '${COMPREPLY[*]}'"
}
completes 'ezpm do' doctor
completes 'ezpm list --tr' --tracepoints
completes 'ezpm test-source --ti' --timeout
completes 'ezpm list --cpu arm_a6' arm_a64fx
completes 'ezpm explain --cpu=arm_a6' arm_a64fx
completes 'ezpm check WALL' wall-clock
completes 'ezpm check @fl' @flops
completes 'ezpm check cs,wall' cs,wall-clock
completes 'ezpm check bins::w10-' 'w10-1 w10-2 w10-3 w10-4'
completes 'ezpm check bins::w1-1,wall' w1-1,wall-clock
completes 'ezpm list --with cs wall' wall-clock
completes 'ezpm explain --cpu gnr FP_OPS_D' FP_OPS_DOUBLE
completes 'ezpm record -e wall' wall-clock
completes 'ezpm record -e cs -- ./app -e wall' ''
completes 'ezpm measure -n 3 --ratio a/b -e wall' wall-clock
completes 'ezpm simulate --ca' --caches
completes 'ezpm simulate ./app --ca' ''
completes 'ezpm report --by r' 'region rank'
completes 'ezpm doctor wall' ''
