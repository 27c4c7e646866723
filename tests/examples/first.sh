#!/bin/sh
# The README's first program where there is a PMU.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
prints 0 '2000000 FLOPs in [1-9]?????? cycles' "${builddir:?}/examples/first"
