#!/bin/bash
# Every preset in PAPI's header is known: a CPU counts it or lacks it, and it is never a typo.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need jq
echo '#include <papiStdEventDefs.h>' | cc -E - >header 2>/dev/null || skip "needs libpapi-dev"
mapfile -t presets < <(grep -o 'PAPI_[A-Z0-9_]*_idx' header | sed 's/_idx//' | grep -v PAPI_END)
between presets ${#presets[@]} 108 108

# offers CPU LEAST PRESET...
offers() {
	expect 1 ezpm explain --json --cpu "$1" "${presets[@]}"
	json 'all(.events[]; .description and (.error == null or .error.code == "EZPM_ERR_UNSUPPORTED"))'
	jq -r '.events[] | select(.error == null) | .name' out | sort >offered
	between "presets of $1" "$(wc -l <offered)" "$2" 108
	for preset in L1_{DCM,ICM} L2_{DCM,TCM} TLB_{DM,IM} STL_ICY "${@:3}"; do
		grep -qx "PAPI_$preset" offered || fail "$1 lacks PAPI_$preset"
	done
	expect 0 ezpm list --names --cpu "$1"
	grep ^PAPI_ out | sort | diff offered -
}

offers skx 60 BR_{CN,TKN,NTK} FP_INS VEC_{INS,SP,DP} RES_STL
offers gnr 60 BR_{CN,TKN,NTK} FP_INS VEC_{INS,SP,DP}
offers amd64_fam1ah_zen5 45 BR_{CN,TKN,NTK} FP_INS VEC_INS
offers arm_v2 45 FP_INS VEC_INS RES_STL
