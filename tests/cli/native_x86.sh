#!/bin/bash
# list and explain, on libpfm4's names for other x86 CPUs.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
[[ $(uname -m) == x86_64 ]] || skip "libpfm4 has the native events of its own architecture only"

expect 0 ezpm explain --cpu knl offcore_response_0:any_request:L2_HIT_NEAR_TILE:L2_HIT_FAR_TILE
says out "type=0x4 config=0x1b7 config1=0x1800588000"
expect 0 ezpm explain --json --cpu clx r81d0 FP_OPS_RETIRED
json '(.events[0].listed_as | endswith(":ALL_LOADS")) and (.events[1].encodings | length) == 4'
expect 0 ezpm list --json --cpu skx fp_arith_inst
json '.events | length == 8 and all(.mask_of == "FP_ARITH_INST_RETIRED")'
expect 0 ezpm list --names --cpu skx
mapfile -t names <out
expect 0 ezpm explain --cpu skx "${names[@]}"
