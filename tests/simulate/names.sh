#!/bin/bash
# What each kind of name gives under the simulator, for a sweep over 2 MiB.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
build_c "$CC" count "$srcdir/tests/simulate/count.c"
elements=$((1 << 18)) lines=$((1 << 15))

count_of() {
	awk -v name="$1" '$1 == name { print $2 }' out
}

# counts TRUTH MORE NAME...: the calls may add MORE.
counts() {
	local name
	for name in "${@:3}"; do
		between "$name" "$(count_of "$name")" "$1" $(($1 + $2))
	done
}

echo "Exact events, which need no word of warning"
flops=(FP_OPS_RETIRED fp_ops_double PAPI_FP_OPS PAPI_DP_OPS FP_OPS_RETIRED:u)
accesses=(LOADS_RETIRED STORES_RETIRED PAPI_LD_INS PAPI_SR_INS L1-dcache-loads l1d-write-refs)
branches=(BRANCHES_RETIRED branches branch-instructions PAPI_BR_INS PAPI_BR_CN)
others=(PAPI_SP_OPS FP_OPS_VECTOR PAPI_LST_INS BYTES_{LOADED,STORED} PAPI_BR_{TKN,NTK,UCN} instructions)
expect 0 ezpm simulate ./count "${flops[@]}" "${accesses[@]}" "${branches[@]}" "${others[@]}"
equal "$(<err)" ''
counts $elements 0 "${flops[@]}"
counts 0 0 PAPI_SP_OPS FP_OPS_VECTOR
counts $elements 100 "${accesses[@]}" "${branches[@]}"
counts $((elements - 1)) 100 PAPI_BR_TKN
counts 1 100 PAPI_BR_NTK PAPI_BR_UCN
counts $((2 * elements)) 200 PAPI_LST_INS
counts $((8 * elements)) 1000 BYTES_{LOADED,STORED}
counts $((5 * elements)) $((8 * elements)) instructions
mv out first
expect 0 env PADDING="$(printf %0999d 0)" ezpm simulate ./count "${flops[@]}" "${accesses[@]}" "${branches[@]}" "${others[@]}"
diff first out || fail "the counts do not repeat"

echo "Modelled events: the array fits the third level alone."
misses=(L1D_MISSES PAPI_L1_DCM L1-dcache-load-misses L2_MISSES PAPI_L3_DCH cache-references)
expect 0 ezpm simulate ./count LLC_MISSES "${misses[@]}" cache-misses PAPI_L1_STM cycles branch-misses
equal "$(grep -c modelled err) $(wc -l <err)" '1 1'
counts $((lines - 10)) 200 LLC_MISSES "${misses[@]}"
counts 0 100 cache-misses PAPI_L1_STM branch-misses
counts $elements $((100 * elements)) cycles
expect 0 env EZPM_QUIET=1 ezpm simulate --caches ' 48 kB, 1.25MiB ,1280k' ./count cycles cache-misses MEMORY_BYTES
equal "$(<err)" ''
counts $((lines - 10)) 200 cache-misses
counts $((128 * lines - 2000)) 20000 MEMORY_BYTES

echo "Refusals"
expect 0 ezpm simulate ./count wall-clock task-clock page-faults cpu-clock cpu-migrations r01c0 \
	cpu/event=0xc0/ FP_ARITH_INST_RETIRED:SCALAR_DOUBLE PAPI_TLB_DM dTLB-load-misses ref-cycles \
	instructions:k FP_OPS_RETIERD
equal "$(grep -c ' refused: ' out)" 13
for name in wall-clock task-clock page-faults cpu-clock cpu-migrations; do
	says out "$name: in a simulation it would describe the simulator"
done
for name in r01c0 cpu/event=0xc0/ FP_ARITH_INST_RETIRED:SCALAR_DOUBLE; do
	says out "$name: the simulator knows no CPU's native events"
done
for name in PAPI_TLB_DM dTLB-load-misses ref-cycles; do
	says out "$name: the simulator has no model"
done
says out 'Leave out the :k'
shows out 'FP_OPS_RETIERD: .*FP_OPS_RETIRED'

echo "The list that those messages point to"
expect 0 ezpm simulate ezpm list --names
mapfile -t listed <out
between names ${#listed[@]} 30 200
expect 0 ezpm simulate ./count "${listed[@]}"
lacks out refused
says out BYTES_LOADED

echo "Outside the simulator"
expect 0 ./count BYTES_LOADED BYTES_STORED MEMORY_BYTES FP_OPS_VECTOR
equal "$(grep -c "only the simulator counts it.*'ezpm simulate'" out)" 4
