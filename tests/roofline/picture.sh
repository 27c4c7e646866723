#!/bin/bash
# From a program to its roofline. Nothing here depends on how fast the machine is.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need python3
build_c "${CC:?}" triads "$srcdir/tests/roofline/triads.c" -lezpm-regions

expect 0 ezpm measure --simulate --functions -e @roofline ./triads
expect 0 ezpm report --roofline
python3 "$srcdir/tests/roofline/picture.py" <out
says out 'measured with 1 thread'

expect 0 ezpm measure -o times ./triads
prints 1 '*no roofs*--simulate -e @roofline*' ezpm report times --roofline
