#!/bin/bash
# However a program is linked, its marks are recorded, or the run says that they are not.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

cat >marks.c <<'END'
#include <ezpm_region.h>
int main(void) { return ezpm_region_begin("a") || ezpm_region_end("a"); }
END
cat >calls.c <<'END'
#include <ezpm.h>
int main(void)
{
	unsigned long count;
	ezpm_initialize();
	int id = ezpm_lookup("page-faults");
	ezpm_set_events(&id, 1);
	return ezpm_begin() || ezpm_end(&count);
}
END
# What libezpm-regions.a holds, for builds that have no static libraries.
marks=(-D_GNU_SOURCE "-I$srcdir/include" "-I$srcdir/src" marks.c "$srcdir/src/regions/regions.c")

echo "The static libraries in a dynamic program, even a stripped one."
build_c "$CC" marks -s -Wl,--as-needed "${marks[@]}" -ldl
build_c "$CC" calls -s -Wl,--as-needed calls.c "$builddir/.libs/libezpm-core.a" -lpfm -pthread -ldl
for program in marks calls; do
	record 0 -e page-faults ./$program
	equal "$(intervals)" 1
done

echo "The recorder brings no libpfm4 into the whole run, and --no-regions keeps it out altogether."
record 0 --whole-run env LD_DEBUG=files ./marks
says err recorder.so
lacks err "calling init: $(ldd "$ezpm" | awk '/libpfm/ { print $3 }')"
record 0 --no-regions env LD_DEBUG=files ./marks
lacks err recorder.so
equal "$(query 'map(.no_regions)')" '[true]'

echo "A static program runs, and has its whole run, but its marks are reported as missing."
for how in -static -static-pie; do
	$CC $how -fPIE "${marks[@]}" -ldl -o static
	record 0 -e page-faults --whole-run ./static
	says err "'static' is not recorded: it is linked statically"
	equal "$(query 'map(.incomplete | length)')" '[1]'
	between "its faults" "$(whole_run page-faults)" 5 200
done

echo "AddressSanitizer needs no care."
export ASAN_OPTIONS=detect_leaks=0
$CC -fsanitize=address "${marks[@]}" -ldl -o address || skip "$CC has no -fsanitize=address"
./address || skip "a program with -fsanitize=address does not run here"
for options in "" --all-threads; do
	record 0 -e page-faults $options ./address
	equal "$(intervals)" 1
done
