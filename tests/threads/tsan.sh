#!/bin/bash
# The tests with many threads again, with ThreadSanitizer watching the library's own code.
. "${srcdir:?}/tests/support/lib.sh"
# It cannot see the dynamic loader's lock, and would take the loader's own allocations for races.
echo 'called_from_lib:ld-linux' >suppressions
export TSAN_OPTIONS=halt_on_error=1:suppressions=$PWD/suppressions

# Older runtimes fail under the wider address randomization of newer kernels.
fixed_addresses=(setarch "$(uname -m)" -R)
"${fixed_addresses[@]}" true || fixed_addresses=()

has_line '__tsan_write' "$(nm "${builddir:?}/.libs/libezpm-tsan.a")"
cd "$builddir" || exit
for program in threads/race threads/exits embedded/mixture; do
	"${fixed_addresses[@]}" "tests/$program-tsan"
done
