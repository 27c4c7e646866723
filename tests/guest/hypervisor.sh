#!/bin/bash
# The command finds the sets that lose a counter to the host, and makes passes of them.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

expect 1 ezpm check --json CPU_CYCLES FP_OPS_RETIRED LOADS_RETIRED STORES_RETIRED
json '.passes | length == 2'
