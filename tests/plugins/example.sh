#!/bin/bash
# The worked example builds against an installed copy alone, and counts.
# shellcheck source=common.sh
. "${srcdir:?}/tests/plugins/common.sh"

make -s -C "$builddir" DESTDIR="$PWD/root" lib_LTLIBRARIES=libezpm.la \
	install-includeHEADERS install-libLTLIBRARIES install-sourcesPROGRAMS
include=$(dirname "$(find "$PWD/root" -name ezpm_source.h)")
lib=$(dirname "$(find "$PWD/root" -name libezpm.la)")
cp "$srcdir"/examples/plugin/*.c .
read -ra flags <<<"${BUILD_FLAGS-}"

$CC -Wall -Wextra -Werror -I"$include" -shared -fPIC sched.c -o sched.so
$CC "${flags[@]}" -I"$include" naps.c -o naps -L"$lib" -Wl,-rpath,"$lib" -lezpm -lpfm -ldl -pthread
prints 1 'ezpm: *no plug-in sched.so*' ./naps
prints 0 '* time slices, * ns of waiting for a CPU' env EZPM_SOURCE_PATH="$PWD" ./naps
# A nap can be over before the thread has left its CPU.
((${output%% *} >= 50))
lookup ok io::bytes-read EZPM_SOURCE_PATH="$lib/ezpm/sources"
