#!/bin/bash
# The whole run has all that the program did, and measuring it does the program no harm.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the measured shells' variables
. "${srcdir:?}/tests/measure/common.bash"
need /usr/bin/time time
need python3
build_work
# shellcheck disable=SC2086 # a compiler may come with flags
$CC -O2 -D_GNU_SOURCE -pthread -static "$srcdir/tests/measure/work.c" -o static

# agrees LEAST COMMAND...: GNU time sees as many page faults to within 2%, and they are at least LEAST.
agrees() {
	/usr/bin/time -f %R -o timed "${@:2}" </dev/null
	measure 0 --json -e minor-faults -- "${@:2}" </dev/null
	between "faults of ${*:2}" "$(median minor-faults)" $(($(<timed) * 98 / 100)) $(($(<timed) * 102 / 100))
	(($(median minor-faults) >= $1)) || fail "there are under $1 faults"
	json '.notes == []'
}
agrees 9000 ./static fault 9000
agrees 9000 ./work thread 4000 killed 5000
agrees 9000 sh -c './static fault 3000; env -i ./work fault 3000; exec ./work fault 3000'

cat >start.c <<'END'
static volatile char pages[9000][4096];
__attribute__((constructor)) static void start(void) { for (int i = 0; i < 9000; i++) pages[i][0] = 1; }
END
# shellcheck disable=SC2086
$CC -shared -fPIC start.c -o libstart.so
measure 0 --json -e peak-memory env LD_PRELOAD=./libstart.so true
between "memory of a constructor" "$(median peak-memory)" 36864000 400000000

measure 0 --json -e wall-clock,task-clock,user-time,system-time sh -c './static burn 50; exec ./work burn 50'
between "CPU time" "$(median task-clock)" 100000000 200000000
between "elapsed time" "$(median wall-clock)" 100000000 100000000000
between "its parts" $(($(median user-time) + $(median system-time))) 99000000 200000000

# Without marks, none of our code is in the process. Marks survive another preload.
measure 0 sh -c 'grep -c "ezpm\|recorder" /proc/self/maps >log; true'
equal "$(<log)" 0
measure 0 --json -e page-faults env LD_PRELOAD= ./marked begin a fault 500 end a
between "a region's faults" "$(median page-faults a)" 500 600

# A small stack costs no further pass.
measure 0 --json -e @os --all-threads sh -c 'echo ran >>log; exec ./work thread 2000'
times_run 1
expect 0 ezpm report --json --by thread
json '[.rows[] | select(.event == "page-faults" and .thread == 1).total] | .[0] >= 2000 and .[0] < 2300'

# The pool's workers are killed, and its resource tracker outlives it.
cat >pool.py <<'END'
import multiprocessing
if __name__ == "__main__":
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pool.map(abs, [1])
END
for option in --whole-run --all-threads; do
	measure 0 $option python3 pool.py
	expect 0 ezpm report --strict
done
