#!/bin/bash
# A static program links without a warning, counts, and is told why it cannot have plug-ins.
# shellcheck source=common.sh
. "${srcdir:?}/tests/plugins/common.sh"

# From the sources, as this build's archive may be turned off or need a sanitizer's runtime.
$CC -static -Wl,--fatal-warnings -pthread -D_GNU_SOURCE -DEZ_{SOURCE,EVENT}_DIR='"/missing"' \
	-I"$srcdir/include" -I"$srcdir/src" -I"$builddir" -o static "$srcdir/tests/plugins/probe.c" \
	"$srcdir"/src/lib/*.c "$srcdir"/src/lib/*/*.c -lpfm -ldl
probe=./static
lookup ok task-clock
lookup '-4 *a static program cannot load *puppet.so*' puppet::plain EZPM_SOURCE_PATH="$built"
