#!/bin/bash
# How a whole run that was counted from outside adds up with the processes' own files.
# shellcheck source=../report/common.bash
. "${srcdir:?}/tests/report/common.bash"

# Release 1.1.0 recorded these, with a whole run for each thread, and its report gave the figures.
sample=$srcdir/tests/measure/sample-1.1.0
for view in --all-jobs --by=rank; do
	report 0 --json "$view" "$sample"
	jq -r '.rows[] | select(.kind != "ratio") | [.region, .event, .median // .total, .self,
		(.imbalance // 0 | . * 1000 | round), .intervals] + .flags | join(" ")' out
done | diff -u "$sample/figures.txt" -

common='def whole(kind): {name: "(whole run)", parent: null, kind: kind};
	def outside(total): .outside = true | .status = 0 | .regions = [whole("whole-run")] |
		named([[timed(0; total; total)]]);
	def marked(total): .regions = [region("solve"; null)] | named([[timed(0; total; total)]]);
	def lives(totals): .regions = [whole("thread-life")] |
		named([totals[] | [tally(0; [.]) + {region: 0}]]);
	.rank = null | .ranks = null | .labels = {series: "s", run: "1", pass: "1"} |
	.events = [event("task-clock"; "task-clock")]'
file() {
	recording "$1.ezpm" "$common | $2"
}

file one/launch 'outside(100)'
file one/own 'marked(60) | .started += 1'
report 0 one --json --strict
gives '[.job.processes, (.rows[] | [.region, .total, .share])]' \
	'[1,["(whole run)",100,1],["solve",60,0.6]]'
report 0 one --json --by rank
gives '[.rows[].pid]' '[100,100]'

# The threads' rows give the imbalance, and add nothing. A helper that outlives the program is no loss.
file threads/launch 'outside(100) | .all_threads = true'
file threads/own 'lives([60, 20]) | .all_threads = true'
file threads/helper '.pid = 101 | .finished = false | lives([10]) | .all_threads = true'
report 0 threads --json --strict
gives '.rows[] | [.total, .mean, .maximum, .imbalance, .threads]' '[100,30,60,1,3]'
report 0 threads --json --by thread
gives '[.rows[] | [.pid, .thread, .total]]' '[[100,0,60],[100,1,20],[101,0,10]]'

# A launcher that tells no ranks makes each start look like a job of its own.
for each in 1 2; do
	file unranked/$each "outside($each) | .job = \"run:$each\" | .launch = \"$each\" | .pid = $each"
done
report 0 unranked --json --strict
gives '[.jobs, .rows[0].total]' '[1,3]'

for rank in 0 1; do
	file spinning/$rank "outside(5) | rank($rank; 2) | .mpi_spins = true"
done
report 0 spinning --json
gives '.rows[0].flags' '["spinning"]'
says err 'MPI ranks spin while they wait'

file gap/launch 'outside(5) | .incomplete = ["A file was not written."]'
report 1 gap --json --strict
gives '[.rows[0].flags, .notes]' '[["job-incomplete"],["A file was not written."]]'

# Slurm's daemons start the ranks, and other nodes are out of sight.
file client/launch 'outside(5) | .program = "/usr/bin/srun"'
file nodes/launch 'outside(5)'
file nodes/remote 'marked(1) | .rank = 0 | .ranks = 1 | .host = "b"'
for folder in client nodes; do
	report 1 $folder --json --strict
	gives '[.rows[] | select(.flags != []) | [.region, .flags]]' '[["(whole run)",["job-incomplete"]]]'
	says err --launcher
done

# The whole run lost its counters to the regions, and had a pass of its own.
file crowded/launch 'outside(1) | .threads[0].region_tallies = [{region: 0, intervals: 1, failed: [[0, 0]]}]'
file crowded/own 'marked(60) | .modules[0].build_id = "library"'
file crowded/again 'outside(100) | .no_regions = true | .labels.pass = "2" | .started += 1 |
	.job = "k" | .launch = "m" | .modules = [] | .threads[0].region_tallies[0].exact[0] |= .[:4]'
report 0 crowded --json --all-jobs --strict
gives '[.notes, (.rows[] | [.median, .self])]' '[[],[100,null],[60,60]]'

# The same where the program is a launcher, which is all that the second pass sees.
launcher='.command = ["mpirun", "app"] | .program = "/bin/mpirun" | .modules = []'
file wrapped/launch "outside(100) | $launcher"
file wrapped/rank 'marked(60) | .command = ["mpirun", "app"] | .rank = 0 | .ranks = 1 | .pid = 101'
file wrapped/again "outside(100) | $launcher"' | .no_regions = true | .labels.pass = "2" |
	.started += 1 | .job = "k" | .launch = "m"'
report 0 wrapped --json --all-jobs --strict
gives '[.rows[].runs]' '[2,1]'

# Simulated and real counts, and those of other caches, are never pooled.
for each in 1:null 2:'"4K,8K,16K"' 3:'"32K,1M,32M"'; do
	n=${each%%:*}
	file "unlike/$n" "outside($n) | .simulated = ${each#*:} | .labels.series = \"$n\" | .started += $n"
done
for n in 1 2 3; do
	report 0 unlike --json --all-jobs --job $n
	gives '.rows[0].values' "[$n]"
done
