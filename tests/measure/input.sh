#!/bin/bash
# What the measured program reads, and what is left for others.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the measured shells' variables
. "${srcdir:?}/tests/measure/common.bash"

# Each run reads the same input, however much of it the run before has taken.
seq 50000 >input
reader=(bash -c 'if [ -e log ]; then cksum >>log; else head -n 1 >log; fi')
wanted=$(echo 1 && cksum <input && cksum <input)
measure 0 -n 3 "${reader[@]}" <input
equal "$(<log)" "$wanted"
measure 0 -n 3 "${reader[@]}" < <(cat input)
equal "$(<log)" "$wanted"
says err "the piped input is saved"
measure 0 --warmup 2 --prepare cat "${reader[@]}" < <(cat input)
equal "$(<log)" "$wanted"
mkfifo silent
measure 0 -n 2 "${logged[@]}" <>silent
times_run 2

# One run gets the pipe itself.
echo | {
	measure 0 bash -c 'readlink /proc/self/fd/0 >log'
	equal "$(<log)" "$(readlink /proc/self/fd/0)"
}

# A pipe loses just what was read. bash reads a pipe byte by byte.
for runs in 1 3; do
	for lines in 0 2 3000; do
		seq 4000 | {
			measure 0 -n $runs bash -c "for ((i = 0; i < $lines; i++)); do read -r x; done; echo \${x-0} >>log"
			equal "$(uniq -c log | xargs)" "$runs $lines"
			equal "$(cksum)" "$(seq $((lines + 1)) 4000 | cksum)"
		}
	done
done

# A child in the background holds the input, but the run is over.
measure 0 -n 2 bash -c '{ exec sleep 600 <&3 &>/dev/null & } 3<&0; echo $! >>log' <>silent
xargs kill <log
