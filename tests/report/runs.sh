#!/bin/bash
# --all-jobs, and the ratios.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# run FOLDER NUMBER FILTER
run() {
	recording "$1/$2.ezpm" ".job = \"j$2\" | .started += $2 |
		.events = [event(\"cycles\"; \"cycles\"), event(\"instructions\"; \"instructions\")] | $3"
}

# The median of the ratios is 2, and the ratio of the medians would be 3. Run 4 counts one event.
run runs 1 'threads([[tally(0; [100, 200])]])'
run runs 2 'threads([[tally(0; [200, 300])]])'
run runs 3 'threads([[tally(0; [50, 11000000])]])'
run runs 4 'threads([[tally(0; [100])]]) | .dropped = [{name: "instructions", cause: 0}]'
report 0 runs --all-jobs --json --strict
gives '[.rows[] | [.event, .median, .minimum, .maximum, .runs, .flags]]' \
	'[["cycles",100,50,200,4,[]],["instructions",300,200,11000000,3,[]],["IPC",2,1.5,220000,3,[]]]'
gives '[[.runs[].number], (row("cycles") | .values, .spread)]' '[[1,2,3,4],[100,200,50,100],1]'
lacks err dropped
report 0 runs --all-jobs --csv
shows out '"cycles",,"thread",100,1,50,200,4,100 200 50 100,,1,,'
# shellcheck disable=SC2016
documented=$(sed -n '/^| Field with /,/^$/s/^| \(`[^|]*\) |.*/\1/p' "$srcdir/docs/formats.md" |
	tr -d '` ' | paste -sd,)
equal "$(head -n 1 out)" "$documented"
report 0 runs --all-jobs
shows out '^app: 4 runs of 1 rank .* cycles 100 100% 50 200 4 '
report 0 runs/3.ezpm --all-jobs
says out 'EVENT VALUE cycles 50 instructions 11,000,000 '
report 2 runs --all-jobs --by rank

# A pass in which the program's own set did not fit leaves no trace once another has counted.
run again 1 'threads([[{site: 0, intervals: 1, cause: 0}]])'
run again 2 .
report 0 again --all-jobs --json --strict
gives '[.rows[].event]' '["cycles"]'
lacks err failed

# differs FILTER TEXT
differs() {
	run work 1 '.command = ["app", "1"] | .cpu = "old" | .build_id = "aa"'
	run work 2 ".command = [\"app\", \"1\"] | .cpu = \"old\" | .build_id = \"aa\" | $1"
	report 0 work --all-jobs --json
	gives '.rows[0].flags | index("runs-differ") != null' true
	says err "$2"
	report 1 work --all-jobs --strict
}
differs '.build_id = "bb"' 'jobs 1 and 2 ran different binaries'
differs '.modules[0].build_id = "bb"' 'different binaries'
differs '.command[1] = "2"' "ran 'app 1' and 'app 2'"
differs '.cpu = "new"' 'different CPUs, old and new'
differs '.threads[0].tallies += .threads[0].tallies' 'intervals differs in f+0x10'
recording work/3.ezpm '.job = "j2" | rank(1; 2) | .started = 1002'
differs 'rank(0; 2)' 'had 1 and 2 ranks'

# Another program's runs stay out, and an empty latest run is not passed over in silence.
run runs 0 '.program = "/other"'
report 0 runs --all-jobs --json
gives 'row("cycles").runs' 4
says err 'Left out 1 job of other programs than app'
report 0 runs --all-jobs --json --job 1
gives 'row("cycles").values' '[1]'
run runs 5 '.placeholder = true | .threads = []'
report 1 runs --all-jobs
shows out "Job 6: The run of '/gone/app' recorded nothing"

# The passes of ezpm measure stay apart under a launcher that gives no job id.
for each in 0:1 1:2; do
	recording "passes/$each.ezpm" "rank(${each%:*}; 2) | .labels = {series: \"s\", run: \"1\", pass: \"${each#*:}\"}"
done
report 0 passes --jobs --json
gives .jobs 2
report 0 passes --all-jobs
says out '1 run (2 passes)'

# "ezpm measure -- mpirun app" records mpirun too, and a script may start ranks twice.
measured='.labels = {series: "s", run: "1", pass: "1"} | .command = ["job.sh"]'
for launcher in /bin/mpirun /gone/app; do
	run steps 1 "$measured | .program = \"$launcher\" | .rank = null | threads([[tally(0; [7])]])"
	run steps 2 "$measured"
	report 0 steps --all-jobs --json --strict
	gives 'row("cycles").values' '[1]'
done
run steps 3 "$measured"
report 1 steps --all-jobs --strict
says out "jobs 2 and 3 are two steps of one run of 'job.sh'"

# Two threads work side by side, for 2 s and 4 s.
recording sets/0.ezpm '.ratios = ["misses=LLC_MISSES/L1D_MISSES"] |
	.events = [event("FP_OPS_RETIRED", "wall-clock", "cycles", "instructions", "LOADS_RETIRED",
			 "STORES_RETIRED", "L1D_MISSES", "LLC_MISSES", "branches", "branch-misses"; null)] |
	threads([[tally(0; [6e9, 2e9, 3e9, 5000, 1e9, 5e8, 100, 10, 1000, 20] | map(floor | tostring))],
		 [tally(0; [6e9, 4e9, 3e9, 5000, 1e9, 5e8, 100, 10, 1000, 20] | map(floor | tostring))]])'
report 0 sets --json --ratio stores/loads --ratio 'none=page-faults/cycles'
gives '[row("FLOP/s", "job-FLOP/s") | [.mean, .minimum, .maximum]]' \
	'[[2000000000,1500000000,3000000000],[3000000000,null,null]]'
gives '[row("FLOP/cycle", "FLOP/access", "L1D-MPKI", "LLC-MPKI", "branch-MPKI", "misses/branch",
	    "misses", "stores/loads").mean]' '[2,4,20,2,4,0.02,0.5,0.1]'
says err 'The ratio none has no value'
report 2 sets --ratio cycles
report 0 sets --all-jobs
shows out ' wall-clock 4,000,000,000 '

# The keys of 1.0.0 keep their order.
report 0 sets --json
gives 'keys_unsorted - ["misuses"]' '["version","jobs","job","skipped","failures","dropped","notes","rows"]'
