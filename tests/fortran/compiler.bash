# shellcheck shell=bash
# The cases for one Fortran compiler, $fc.
. "${srcdir:?}/tests/support/lib.sh"
here=$srcdir/tests/fortran

# build ARGUMENT... makes a.out.
build() {
	echo "${fc:?} $*"
	# shellcheck disable=SC2086 # a compiler may come with flags
	with_ezpm $fc "-I$srcdir/fortran" "-I$here" "$@" work.o
}

# Not every compiler has every flag.
takes() {
	$fc "$@" empty.f90 2>/dev/null
}

# refused PATTERN ARGUMENT...: the compiler or the linker objects.
refused() {
	local output
	output=$(build "${@:2}" 2>&1) && fail "this builds: ${*:2}"
	has_line "$1" "$output"
}

counts_right() {
	build "$@" "$here/externals.F"
	local output
	output=$(./a.out 2>&1)
	[[ $output == $'result 0 0 0 300\nnegative' ]] || fail "$output"
}

# counts_nothing HINT ARGUMENT...: no count comes back, and one line says why.
counts_nothing() {
	build "${@:2}" "$here/externals.F"
	has_line '^result -[0-9]+ -[0-9]+ -[12] -[12]$' "$(./a.out 2>stderr)"
	has_line "^ezpm: .*$1" "$(<stderr)"
	[[ $(wc -l <stderr) == 1 ]] || fail "$(<stderr)"
}

# Each of ezpm.h's constants is in the named file with the same value, and no others are.
same_constants() {
	local file=$1 program=$2 name value total=0
	{
		printf '      %s\n' "${@:3}"
		while read -r _ name value; do
			printf '      if (%s /= %s) stop 1\n' "$name" "${value/"~0UL"/-1}"
			total=$((total + 1))
		done < <($CC -E -dM "$srcdir/include/ezpm.h" | grep -E ' EZPM_(ERR|MAX|NO)_')
		echo '      end'
	} >"$program"
	((total >= 14)) || fail "found only $total constants in ezpm.h"
	[[ $(grep -ci 'parameter.*EZPM_' "$srcdir/fortran/$file") == "$total" ]] ||
		fail "$file and ezpm.h have different constants"
	build "$program"
	./a.out
}

${CC:?} -O2 -c "$here/work.c"
echo 'end' >empty.f90
# The object is never linked, since the module needs none.
$fc -c "$srcdir/fortran/ezpm.f90" -o unused.o

same_constants ezpm.inc fixed.f 'implicit none' "include 'ezpm.inc'"
same_constants ezpm.inc free.f90 'implicit none' "include 'ezpm.inc'"
same_constants ezpm.f90 used.f90 'use ezpm' 'implicit none'

counts_right -O2
counts_right -fdefault-integer-8
counts_right -fdefault-integer-8 -DRESULTS=INTEGER
counts_nothing 'INTEGER\*4' -fdefault-integer-8 -DIDS=INTEGER
# A name that starts with E is REAL unless it is declared.
counts_nothing 'INTEGER\*4' -DIDS=REAL
build -DRESULTS=REAL "$here/externals.F"
has_line '^result .* -1 -1$' "$(./a.out)"

for flag in -O2 -fdefault-integer-8; do
	build "$flag" "$here/module.f90"
	./a.out
done
printf '%s\n' 'use ezpm' 'implicit none' 'integer(4) :: counts(1)' 'print *, ezpm_end(counts)' \
	'end' >narrow.f90
refused 'INTEGER\(8\)' narrow.f90

if takes -fno-underscoring; then
	counts_nothing '-fno-underscoring' -fno-underscoring
	refused 'undefined.*ezpm_f_lookup' -fno-underscoring "$here/module.f90"
fi
if takes -fsecond-underscore; then
	refused 'undefined.*ezpm_lookup__' -fsecond-underscore "$here/externals.F"
	refused 'undefined.*ezpm_f_lookup__' -fsecond-underscore "$here/module.f90"
fi
if takes -fopenmp; then
	build -fopenmp "$here/openmp.f90"
	has_line '^result 100 200 300$' "$(OMP_WAIT_POLICY=passive ./a.out)"
fi
