#!/bin/bash
# Each function gets its own counts, under the name that its source gives it.
# shellcheck source=common.sh
. "${srcdir:?}/tests/simulator/common.sh"
need valgrind
need g++
need gfortran
need clang
export OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive

cat >loops.c <<'END'
volatile double x = 1;
__attribute__((noinline)) static void leaf(int n) { while (n--) x = x * 1.5; }
__attribute__((noinline)) void first(void)
{
#pragma omp parallel for
	for (int i = 0; i < 1000; i++) x = x + 1;
}
__attribute__((noinline)) void second(void)
{
#pragma omp parallel for
	for (int i = 0; i < 200; i++) x = x + 1;
#pragma omp parallel
#pragma omp single
#pragma omp task
	for (int i = 0; i < 30; i++) x = x + 1;
}
int main(void) { first(); second(); leaf(4); x = x + 1; return 0; }
END
cat >loops.f90 <<'END'
module grid
  implicit none
contains
  subroutine relax(a)
    double precision :: a(1000)
    integer :: i
    !$omp parallel do
    do i = 1, 1000
      a(i) = a(i) + 1
    end do
  end subroutine
end module
program main
  use grid
  implicit none
  double precision :: a(1000) = 0
  call relax(a)
  if (a(7) < 1) stop 1
end program
END

# flops NAME...
flops() {
	for name; do printf '%s ' "$(of_function $DOUBLES "$name")"; done
}

# With -g, clang writes DWARF 5, which stops Valgrind 3.19's own tools.
for compiler in 'gcc -O3' 'clang -O2 -gdwarf-5' 'clang -O0 -gdwarf-5'; do
	$compiler -fopenmp loops.c -o loops
	prints 0 '' with_totals --functions=yes ./loops
	equal "$compiler: $(flops first second leaf main)" "$compiler: 1000 230 4 1 "
done
g++ -O3 -fopenmp -x c++ loops.c -o loops
with_totals --functions=yes ./loops
equal "$(flops 'first()' 'second()' 'leaf(int)')" '1000 230 4 '
gfortran -O2 -fopenmp -fno-inline loops.f90 -o fortran
with_totals --functions=yes ./fortran
equal "$(flops grid::relax)" '1000 '

echo "Code without symbols goes under its file."
strip loops -o 'no symbols'
with_totals --functions=yes './no symbols'
equal "$(flops 'no symbols')" '1235 '

echo "Callgrind finds the same instructions."
cat >calls.c <<'END'
#include <stdlib.h>
static int numbers[5000];
int compare(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
void fill(void) { for (int i = 0; i < 5000; i++) numbers[i] = fibonacci(i * 7 % 11); }
int main(void) { fill(); qsort(numbers, 5000, sizeof(int), compare); return 0; }
END
gcc -O2 -fno-inline calls.c -o calls
with_totals --functions=yes ./calls
valgrind -q --tool=callgrind --separate-recs=1 --compress-strings=no --callgrind-out-file=theirs ./calls
for name in compare fibonacci fill; do
	# The line after calls= has the cost of the callee.
	theirs=$(awk -v wanted="fn=$name" '/^fn=/ { inside = $0 == wanted } /^calls=/ { getline; next }
		inside && /^[-+*0-9]/ { sum += $2 } END { print sum }' theirs)
	equal "$name $(of_function $INSTRUCTIONS $name)" "$name $theirs"
done
