#!/bin/bash
# The models against arithmetic and against Cachegrind, and what they are for.
# shellcheck source=common.sh
. "${srcdir:?}/tests/simulator/common.sh"
need valgrind

ezpm simulate --caches 32K,256K,2M -- "$builddir/tests/simulator/models"

echo "The size of the environment changes nothing."
ezpm simulate -- "$builddir/tests/simulator/repeatable" >first
for size in 24 1000 30000; do
	PADDING=$(printf "%${size}s") ezpm simulate -- "$builddir/tests/simulator/repeatable" >second
	equal "$(head -n 2 second)" "$(head -n 2 first)"
	while read -r one other; do near "with $size more bytes" "$other" "$one" 1000; done < <(paste first second)
done

echo "Cachegrind's two levels miss as our first two do."
seq 20000 | sort -r >lines
with_totals --models=yes --caches=16384,131072,33554432 gzip -c lines >out
valgrind -q --tool=cachegrind --cache-sim=yes --D1=16384,8,64 --LL=131072,16,64 \
	--I1=1048576,16,64 --cachegrind-out-file=theirs gzip -c lines >out 2>err
read -r _ _ _ _ _ l1_loads l2_loads _ l1_stores l2_stores < <(grep ^summary: theirs)
near "L1 misses" $(($(total $L1_LOAD_MISSES) + $(total $L1_STORE_MISSES))) $((l1_loads + l1_stores)) 50
near "L2 misses" $(($(total $L2_LOAD_MISSES) + $(total $L2_STORE_MISSES))) $((l2_loads + l2_stores)) 50

echo "The cycles tell a matrix walked by columns from one walked by rows, as instructions do not."
cat >covariance.c <<'END'
double cov[64][64], data[4000][64];
#define ROWS for (int r = 0; r < 4000; r++)
#define PAIRS for (int i = 0; i < 16; i++) for (int j = 0; j < 64; j++)
void by_columns(double (*data)[64]) { PAIRS ROWS cov[i][j] += data[r][i] * data[r][j]; }
void by_rows(double (*data)[64]) { ROWS PAIRS cov[i][j] += data[r][i] * data[r][j]; }
int main(void) { by_columns(data); by_rows(data); return 0; }
END
gcc -O1 -fno-inline covariance.c -o covariance
with_totals --models=yes --functions=yes ./covariance
near instructions "$(of_function $INSTRUCTIONS by_columns)" "$(of_function $INSTRUCTIONS by_rows)" 2
between "times the cycles" $(($(of_function $CYCLES by_columns) / $(of_function $CYCLES by_rows))) 3 20

echo "Without the models, their counts stand still."
with_totals true
equal "$(total $L1_LOAD_MISSES) $(total $CYCLES)" '0 0'
