#!/bin/bash
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

ezpm simulate -- "$builddir/tests/simulator/instructions"
