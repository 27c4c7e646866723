#!/bin/bash
# The top-down shares of made-up counts, their mark when an event is dropped, and the set's events.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# check 'CPU STEPPING' SHARES 'CODES THAT MUST NOT READ 0' CODE=COUNT...
check() {
	local shares="${builddir:?}/tests/roofline/top_down_shares $1 cpu" wanted=$2 needed=$3 code
	shift 3
	equal "$($shares "$@")" "$wanted consistent"
	for code in $needed; do
		has_line inconsistent "$($shares "$code=0" "$@")"
	done
}

first='retiring=0.3 bad-speculation=0.2 front-end-bound=0.1 back-end-bound=0.4'
check 'spr 0' "$first memory-bound=0.25 core-bound=0.15" '1a4 19c 2a4 2c2 10a4' \
	1a4=1000 19c=120 10ad=20 2a4=400 2c2=300 10a4=250
check 'icx 0' "$first memory-bound=0.2 core-bound=0.2" '1a4 19c 2a4 2c2' \
	1a4=1000 19c=120 100d=20 2a4=350 104010d=10 2c2=300 140014a3=40 20040a6=10 40004a3=60 2a6=15 4a6=50
check 'adl_grt 0' "$first" '3c 71 74 c2' 3c=200 71=100 74=400 c2=300
check 'srf 0' "$first" '3c 71 74 72 73' 3c=100 71=60 74=240 72=180 73=120
check 'amd64_fam19h_zen4 0' \
	'retiring=0.3 bad-speculation=0.05 front-end-bound=0.1 back-end-bound=0.4 smt-contention=0.15 memory-bound=0.3 core-bound=0.1' \
	'76 1000001a0 100001ea0 7aa c1 a2d6 2d6' 76=100 1000001a0=60 100001ea0=240 7aa=210 c1=180 a2d6=30 2d6=40
# Before r0p3, two of N2's events count one too many in each cycle.
check 'arm_n2 3' "$first" '11 3e 3d 3f 3b 3a' 11=200 10=5 3e=125 3d=475 3f=600 3b=400 3a=300
check 'arm_n2 2' "$first" '11 3e 3d 3f 3b 3a' 11=200 10=5 3e=325 3d=475 3f=800 3b=400 3a=300

codes() {
	expect 0 ezpm explain --json --cpu "$1" @topdown
	jq -r '[.events[].encodings[].config] | unique | join(" ")' out
}
equal "$(codes spr)" '0x10a4 0x10ad 0x19c 0x1a4 0x2a4 0x2c2'
equal "$(codes arm_v2)" '0x10 0x11 0x3a 0x3b 0x3d 0x3e 0x3f'
# An E-core has no memory share, and would fail every interval in which a thread ran there.
equal "$(codes adl)" '0x10ad 0x19c 0x1a4 0x2a4 0x2c2 0x3c 0x71 0x74 0xc2'

prints 1 '*TOPDOWN_SLOTS*Skylake*privilege*' ezpm explain --cpu skx @topdown
prints 1 '*TOPDOWN_SLOTS*Zen?3*pipeline*' ezpm explain --cpu amd64_fam19h_zen3 @topdown
prints 1 '*TOPDOWN_SLOTS*Neoverse?N3*formulas*' ezpm explain --cpu arm_n3 @topdown
