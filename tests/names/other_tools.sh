#!/bin/bash
# Names as people bring them from perf, PAPI and LIKWID, on CPUs that --cpu makes up.
# shellcheck source=explain.bash
. "${srcdir:?}/tests/names/explain.bash"

# perf's groups.
expect 0 ezpm check --json '{task-clock,page-faults}' ' wall-clock, { minor-faults , faults }:u,{cs}'
json '[.events[].name] == ["task-clock", "page-faults", "wall-clock", "minor-faults:u", "faults:u", "cs"]'
cpu=skx
expect 0 ezpm explain --json --cpu skx '{cpu/event=0xc4,umask=1/,mem:0x1000/8:w}:Sk'
json '[.events[].name] == ["cpu/event=0xc4,umask=1/:k", "mem:0x1000/8:w:k"]'
for list in '{cs' 'cs}' '{cs,{faults}}' '{cs}faults' 'cs{faults}' '{cpu/a,}b/'; do
	expect 2 ezpm check "$list"
	says err "make no group"
done
for list in '{}' '{cs,}' '{cs}:' '{cs}:p'; do
	expect 2 ezpm check "$list"
done

# The ready-made sets.
expect 0 ezpm list --json @os
json '.events == [] and (.sets | length == 1 and (.[0].events | index("task-clock")) and .[0].ratios != [])'
expect 0 ezpm list
says out "@flops"
expect 0 ezpm check @os
expect 0 ezpm explain --cpu skx @flops
says out LOADS_RETIRED

# What the kernel would offer on that CPU, whatever this machine has.
encodes inst_retired.any 0xc0 cpu_clk_unhalted.ref_tsc 0x300 CPU_CLK_UNHALTED:THREAD 0x3c \
	INSTR_RETIRED_ANY 0xc0 CPU_CLK_UNHALTED_CORE 0x3c CPU_CLK_UNHALTED_REF 0x300 \
	L1-icache-load 3/0x1 LLC-misses 3/0x10002 l1d-write-miss 3/0x10100 Data-TLB-miss-store 3/0x10103 \
	perf::PERF_COUNT_HW_CPU_CYCLES 0/0x0 PERF_COUNT_HW_CACHE_L1D:READ:MISS 3/0x10000 \
	cpu/event=0xc4,umask=0x40/u 0x40c4 cpu/cycles,name=mine/ 0/0x0 cpu/inst_retired.any,cmask=2/ 0x20000c0
refuses UNKNOWN_EVENT slots "no such event" cpu/cycles,cmask=1/ "cannot be added" \
	cpu/inst_retired.any,umask=1/ "cannot be added" l2-misses L2_MISSES
refuses UNSUPPORTED cpu_core/cycles/ "no PMU cpu_core" mem-loads "only samples"
cpu=spr encodes slots 0x400 cpu_clk_unhalted.thread 0x3c
json '.events[1].description | test("core cycles"; "i")'
cpu=spr refuses UNSUPPORTED topdown-retiring top-down
cpu=adl encodes slots core:0x400 inst_retired.any 'core:0xc0 atom:0xc0' cpu_atom/topdown-retiring/ atom:0xc2
cpu=arm_n1 encodes inst_retired 0x8 armv8_pmuv3_0/event=0x11/ 0x11 branches 0x21
cpu=arm_n1 refuses UNKNOWN_EVENT ld_retired "no such event" tsc "no such event"
cpu=amd64_fam19h_zen3 encodes cpu/event=0x28f,umask=3/ 0x20000038f

# A preset is counted or lacking, and never a typo.
expect 0 ezpm explain --cpu skx PAPI_L2_DCM PAPI_FP_INS PAPI_TLB_DM PAPI_L2_TCM
cpu=hsw refuses UNSUPPORTED PAPI_FP_INS "no true count"

refuses UNKNOWN_EVENT FLOPS_DP "Write FP_OPS_DOUBLE" flops_sp "Write FP_OPS_SINGLE" \
	BRANCH "Write branches,branch-misses" MEM "LIKWID's groups" \
	INSTR_RETIRED_ANY:FIXC0 "Write INSTR_RETIRED_ANY" L2_RQSTS_MISS:PMC0:EDGEDETECT ":e"
# No advice names an event that fails on the CPU.
cpu=amd64_fam17h_zen2 refuses UNKNOWN_EVENT FLOPS_DP "Count FP_OPS_RETIRED" MEM_DP "Count L2_MISSES" \
	DATA_CACHE_REFILLS_ALL:PMC0 "DATA_CACHE_REFILLS_ALL fails too"
lacks out Write
cpu=amd64_fam19h_zen4 encodes PAPI_L1_DCA 0x729
cpu=amd64_fam1ah_zen5 encodes PAPI_L1_DCA 0x729
cpu=arm_v2 encodes PAPI_REF_CYC 0x4004 PAPI_BR_MSP 0x22 branch-misses 0/0x5
refuses UNSUPPORTED CAS_COUNT_RD:MBOX0C0 uncore PWR_PKG_ENERGY:PWR0 uncore
refuses UNKNOWN_EVENT perf_event:::PAPI_TOT_CYC "PAPI's components" net:::lo:rx:bytes "PAPI's components" \
	inst_retired.any:SUP ":k for :SUP" uops_issued.any:c1:i1 "cmask=1" cycles/period=9/ cpu/EVENT,TERMS/ \
	0x5301c7 "r in place of 0x" tma_retiring "perf's metrics" MADE_UP:MASK import-events
expect 2 ezpm explain --cpu sapphirerapids cycles
says err "similar: spr"

# No hint is better than a far one, and another digit is another event.
cpu=amd64_fam19h_zen3 refuses UNKNOWN_EVENT ex_ret_cond import-events ls_dispatch_all import-events \
	L4_MISSES import-events ipc import-events inst_retired_all import-events
lacks out nearest
cpu=arm_n1 refuses UNKNOWN_EVENT mem_access_xy import-events l1d_cache_xy import-events
lacks out nearest
cpu=cwf refuses UNKNOWN_EVENT machine_clears_made_up "no native events for this CPU"

# libpfm4 has the native events of its own architecture only.
[[ $(uname -m) == x86_64 ]] || exit 0

# The right codes are those of Intel's lists.
cpu=spr encodes TOPDOWN:BAD_SPEC_SLOTS 0x4a4 TOPDOWN:BACKEND_BOUND_SLOTS 0x2a4 uops_retired.ms 0x4c2/0x8 \
	spr::topdown.bad_spec_slots:k 0x4a4 TOPDOWN_BAD_SPEC_SLOTS 0x4a4 TOPDOWN:c=2:BAD_SPEC_SLOTS:i 0x28004a4
cpu=icx encodes TOPDOWN:BACKEND_BOUND_SLOTS 0x2a4 mem_load_misc_retired.uc 0x4d4 MEM_LOAD_MISC_RETIRED 0x4d4

encodes BR_MISP_RETIRED_ALL_BRANCHES 0xc5 cpu/mem_load_retired.l1_miss/ 0x8d1 \
	cpu/uops_issued.any,cmask=1,inv/ 0x180010e
json '.events[0].listed_as == "BR_MISP_RETIRED:ALL_BRANCHES"'
refuses UNKNOWN_EVENT BR_MISP_RETIRED_ALL_BRANCHES:PMC1 "Write BR_MISP_RETIRED_ALL_BRANCHES" \
	FP_ARITH "needs a unit mask; its unit masks are SCALAR_DOUBLE, SCALAR_SINGLE" \
	mem_load_retired.l4_hit "its unit masks are L1_HIT" mem_load_retired.l3_mis "is MEM_LOAD_RETIRED:L3_MISS"
refuses UNKNOWN_EVENT mem_load_l3_miss_retired.remote_pmm "no such unit mask" \
	CYCLE_ACTIVITY_CYCLES_LDM_PENDING "Write CYCLE_ACTIVITY:CYCLES_MEM_ANY"
encodes CYCLE_ACTIVITY:CYCLES_MEM_ANY 0x100010a3
cpu=spr refuses UNKNOWN_EVENT l2_rqsts.hwpf_miss import-events
refuses UNSUPPORTED RETIRED_INSTRUCTIONS "not for this CPU" icx::INST_RETIRED "not for this CPU"
cpu=cwf refuses UNSUPPORTED INST_RETIRED:ANY_P "does not know this CPU"
expect 1 env LIBPFM_FORCE_PMU=none ezpm check INST_RETIRED:ANY_P
says out "does not know this CPU"

# Only a libpfm4 that is newer than 4.13 knows Alder Lake.
cpu=adl
if ezpm list --cpus --json | jq -e '.cpus[] | select(.name == "adl").native' >/dev/null; then
	encodes BR_INST_RETIRED:COND 'core:0x11c4 atom:0x7ec4' adl_glc::BR_INST_RETIRED:COND core:0x11c4 \
		adl_grt::BR_INST_RETIRED:COND atom:0x7ec4 cpu_atom/br_inst_retired.cond/ atom:0x7ec4 \
		FP_ARITH_INST_RETIRED:SCALAR_DOUBLE core:0x1c7
	cpu=adl_glc refuses UNSUPPORTED adl_grt::BR_INST_RETIRED:COND "not for this CPU"
else
	refuses UNSUPPORTED adl_glc::BR_INST_RETIRED:COND import-events
fi
