#!/bin/bash
# However a program is linked, its marks are recorded, or the run says that they are not.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

! grep -q 'san[.-]' <(ldd "$counting") || skip "the libraries are built with a sanitizer"
libs=$builddir/.libs
[[ -e $libs/libezpm-regions.a ]] || skip "this build has no static libraries"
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
compile() {
	$CC "-I$srcdir/include" "$@" -pthread -ldl
}

echo "The static libraries in a dynamic program, even a stripped one."
compile -s marks.c "$libs/libezpm-regions.a" -o marks
compile -s calls.c "$libs/libezpm.a" -lpfm -o calls
for program in marks calls; do
	record 0 -e page-faults ./$program
	equal "$(intervals)" 1
done

echo "The recorder adds few faults to the whole run."
record 0 -e page-faults --no-regions ./marks
equal "$(query 'map(.no_regions)')" '[true]'
alone=$(whole_run page-faults)
record 0 -e page-faults --whole-run ./marks
between "faults added" $(($(whole_run page-faults) - alone)) 1 120

echo "A static program runs, and has its whole run, but its marks are reported as missing."
compile -static marks.c "$libs/libezpm-regions.a" -o static
record 0 -e page-faults --whole-run ./static
says err "'static' is not recorded: it is linked statically"
equal "$(query 'map(.incomplete | length)')" '[1]'
between "its faults" "$(whole_run page-faults)" 5 200

echo "Sanitizers need no care."
for sanitizer in address undefined; do
	compile -fsanitize=$sanitizer marks.c "-L$libs" "-Wl,-rpath,$libs" -lezpm-regions -o $sanitizer ||
		skip "$CC has no -fsanitize=$sanitizer"
	export ASAN_OPTIONS=detect_leaks=0
	./$sanitizer || skip "a program with -fsanitize=$sanitizer does not run here"
	for options in "" --all-threads; do
		record 0 -e page-faults $options ./$sanitizer
		equal "$(intervals)" 1
	done
done
