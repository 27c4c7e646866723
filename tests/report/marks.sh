#!/bin/bash
# Figures that are not what they seem to be carry a mark, and --strict fails on any.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# marked FOLDER FLAGS TEXT: each row's flags, and what the table says.
marked() {
	report 0 "$1" --json
	gives '[.rows[].flags | join(" ")]' "$2"
	report 1 "$1" --strict --details
	says out "$3"
}

# Stored places need no binary. Two instances of a template are one line.
place='def place(line; name): {frame: 0, file: "/src/a.cpp", line: line, function: name};'
recording stored/0.ezpm "$place"' .places = [place(7; "sum<int>"), place(7; "sum<float>")] |
	threads([[tally(0; [1]), tally(1; [2])]])'
report 0 stored --json --strict
gives '[.notes, (.rows[] | [.region, .function, .total])]' '[[],["a.cpp:7","sum<...>",3]]'
report 0 stored
says out 'Adds up this line in sum<int>, sum<float>'
says out "a line carries other lines' counts"

recording shared/0.ezpm "$place"' .places = [place(7; "f") + {shared: true}, place(9; "g")] |
	threads([[tally(0; [1]), tally(1; [2])]])'
marked shared '["merged",""]' 'one piece of code out of several'

for library in libgomp.so.1.0.0 libomp.so.5 libiomp5.so libgomp-a34b3233.so.1 libfjomp.so; do
	recording team/0.ezpm ".modules[0].path = \"/usr/lib/$library\""
	marked team '["merged"]' '-fno-optimize-sibling-calls'
	lacks out 'No source lines'
done

# A serial timer. Elapsed time is right all the same, and a team may leave its main thread out.
recording serial/0.ezpm '.thread_count = 4 |
	.events = [event("task-clock"; "task-clock"), event("wall-clock"; "wall-clock")] |
	threads([[tally(0; [1, 1])], [tally(1; [1])], [tally(1; [1])], [tally(1; [1])]])'
marked serial '["one-thread","","one-thread",""]' '1 interval, 1 of 4 threads counted'
says out '3 intervals, 3 of 4 threads counted'
says out --all-threads
report 0 serial --by rank --json
gives '.rows[0] | [.threads, .threads_alive, .flags]' '[1,4,["one-thread"]]'
report 0 serial --by thread --json
gives '[.rows[].flags[]]' '[]'

# The same region in serial code, where it counts all threads, and under "omp master".
recording master/0.ezpm '.thread_count = 2 | .regions = [region("loop"; null)] |
	named([range(2) | [timed(0; 5; 5) + {all_threads: true}]]) |
	.threads[0].region_tallies += [timed(0; 5; 5)]'
marked master '["one-thread"]' 'only the main thread'

# Spinning adds instructions, but no FLOPs.
team='.events = [event("instructions"; "instructions"), event("f"; "flops")] |
	.regions = [region("loop"; null)] | .thread_count = 2 |
	named([range(2) | [tally(0; [5, 5]) + {region: 0, all_threads: true}]]) |
	.threads[1].role = "openmp"'
recording spin/0.ezpm "$team | .openmp_spins = true"
marked spin '["spinning",""]' OMP_WAIT_POLICY=passive
recording spin/0.ezpm "$team"
report 0 spin --strict
lacks out OMP_WAIT_POLICY

# A run that recorded nothing is the latest job, and nobody else's figures stand in for it.
empty='.placeholder = true | .threads = [] | .command = ["./idle", "-x"]'
recording empty/0.ezpm .
recording empty/1.ezpm "$empty"' | .job = "later" | .started = 2000'
for form in --by=region --svg --json --csv; do
	report 1 empty "$form"
	lacks out f+0x10
	cat out err >both
	says both "The run of './idle -x' recorded nothing"
done
report 0 empty --jobs --json
gives '[.rows[] | [.number, .id, .command, .started, .processes]]' \
	'[[1,"j",null,1000,1],[2,"later","./idle -x",2000,0]]'
report 0 empty --job 1

recording half/0.ezpm "rank(0; 2) | $empty"
recording half/1.ezpm 'rank(1; 2)'
marked half '["job-incomplete"]' '1 rank missing: 0'

# Two programs in one job step, which the ranks start in different orders. Rank 2 runs only one.
for each in 0:a:1:1 0:b:2:10 1:b:1:10 1:a:2:1 2:b:1:10; do
	IFS=: read -r rank input order count <<<"$each"
	recording "step/$rank$input.ezpm" "rank($rank; 3) | .launch += \"$input\" | .started += $order |
		.command = [\"app\", \"$input\"] | threads([[tally(0; [$count])]])"
done
for each in 1:2 2:30; do
	report 0 step --json --job "${each%:*}"
	gives 'row("e").total' "${each#*:}"
done

recording killed/0.ezpm '.finished = false | .ended = true | threads([[tally(0; [9])]])'
report 0 killed --json
gives 'row("e") | [.total, .flags]' '[9,["unfinished"]]'
says err 'All intervals that had ended by then are counted'
