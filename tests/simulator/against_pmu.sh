#!/bin/bash
# In an x86 guest: the simulator and the emulated PMU, which share no code, count the same work.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# Valgrind shows the program a CPU of its own, so both runs are told which code to choose.
export OPENBLAS_CORETYPE=Haswell OPENBLAS_NUM_THREADS=1

"$builddir/tests/simulator/libraries" >on_pmu
ezpm simulate -- "$builddir/tests/simulator/libraries" >in_simulator
equal "$(wc -l <on_pmu) $(wc -l <in_simulator)" '48 48'

# Now and then, the emulated PMU has some hundred more in an interval than in its other runs.
while read -r work event real && read -r _ _ simulated <&3; do
	slack=$((real / 200 + 300))
	[[ $event != FP_OPS_* ]] || slack=0
	between "$work, $event, against $real" "$simulated" $((real - slack)) $((real + slack))
done <on_pmu 3<in_simulator
