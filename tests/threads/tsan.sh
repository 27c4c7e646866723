#!/bin/bash
# The tests with many threads again, with ThreadSanitizer watching the library's own code.
. "${srcdir:?}/tests/support/lib.sh"
export TSAN_OPTIONS=halt_on_error=1

# Older runtimes fail under the wider address randomization of newer kernels.
fixed_addresses=(setarch "$(uname -m)" -R)
"${fixed_addresses[@]}" true || fixed_addresses=()

has_line '__tsan_write' "$(nm "${builddir:?}/.libs/libezpm-tsan.a")"
cd "$builddir" || exit
for program in threads/race threads/exits embedded/mixture; do
	"${fixed_addresses[@]}" "tests/$program-tsan"
done
