#!/bin/sh
# The demo where there is a PMU. It adds 2048 x 2048 numbers in place, at most two at a time.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
"${builddir:?}/examples/demo" >output
cat output
tr -d , <output | awk '$1 == "instructions" || $1 == "cycles" { right += $2 > $3 && $3 > 2048 * 1024 }
	/cannot be counted/ { right = 0 }
	END { exit right != 2 }'
