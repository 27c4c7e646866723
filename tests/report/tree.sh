#!/bin/bash
# Named regions: the tree, the overview, and the scale of the heat map.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# The ranks number their regions differently. One name has a / of its own.
clock='.events = [event("wall-clock"; "wall-clock") + {unit: "ns"}]'
recording tree/0.ezpm "rank(0; 2) | $clock"' |
	.regions = [region("setup"; null), region("solve"; null), region("halo"; 1), region("sweep"; 1),
		    region("solve/sweep"; null)] |
	named([[timed(0; 98; 98), timed(1; 900; 100), timed(2; 200; 200), timed(3; 600; 600),
		timed(4; 2; 2)]])'
recording tree/1.ezpm "rank(1; 2) | $clock"' |
	.regions = [region("solve"; null), region("sweep"; 0), region("solve/sweep"; null)] |
	named([[timed(0; 800; 500), timed(1; 300; 300), timed(2; 0; 0)]])'
report 0 tree --json --strict
gives '[.rows[] | [.region, .name, .depth, .total, .self, .share]]' "$(jq -c . <<<'[
	["setup", "setup", 0, 98, 98, 0.098], ["solve", "solve", 0, 1700, 600, 0.9],
	["solve/halo", "halo", 1, 200, 200, 0.2], ["solve/sweep", "sweep", 1, 900, 900, 0.6],
	["solve/sweep", "solve/sweep", 0, 2, 2, 0.002]]')"
report 0 tree
head -n 9 out | tail -n 7 | diff -u - <(
	cat <<'END'
wall-clock of each region's slowest thread, and its share of all regions:
SHARE   TOTAL    SELF  IMBALANCE  REGION
  90%  900 ns  100 ns       5.9%  solve
  60%  600 ns  600 ns        33%  ├─sweep
  20%  200 ns  200 ns          -  └─halo
 9.8%   98 ns   98 ns          -  setup
 0.2%    2 ns    2 ns       100%  solve/sweep
END
)
shows out 'WHAT LIMITS IT solve/sweep the slowest thread takes 33% longer than the mean $'
report 0 tree --details
shows out 'solve: 2 intervals in 2 threads EVENT TOTAL SELF MEAN .* wall-clock 900 ns 100 ns 850 ns '
lacks out 'Note:'
report 0 tree --json --by rank
gives '[.rows[] | select(.region == "solve").self]' '[100,500]'

report 0 tree --top 2 --json
gives '[.rows[].region]' '["solve","solve/sweep"]'
report 0 tree --top 2
says out 'and 3 more regions'
lacks out setup
report 2 tree --top 0
report 2 tree --top x
report 1 tree --sort cycles
says err "no region has a count of 'cycles' to sort by; there are wall-clock"

# The region with 0.2% of the time is the most uneven, and stays pale.
report 0 tree --svg
shows out ">solve/sweep</text> <rect [^>]*fill='#d63f2e'><title>r0: 600 ns<"
shows out "fill='#f3f0ea'><title>r0: 2 ns<"

# --flat adds up resid over its three paths. In one of them it calls itself.
recording flat/0.ezpm "$clock"' | .regions = [region("main"; null), region("resid"; 0),
		region("mg"; 0), region("resid"; 2), region("resid"; 3)] |
	named([[timed(0; 1000; 100), timed(1; 200; 200) + {intervals: 2}, timed(2; 700; 300),
		timed(3; 400; 250), timed(4; 150; 150)]]) |
	.threads[0].region_tallies[1].exact[0][2, 3] = 100'
report 0 flat --flat --json --strict
gives '[.rows[] | [.region, .total, .self, .share, .intervals, .per_call]]' \
	'[["main",1000,100,1,1,1000],["resid",600,600,0.6,4,150],["mg",700,300,0.7,1,700]]'
report 0 flat --flat
shows out 'SELF CALLS PER-CALL REGION .* 60% 600 ns 600 ns 4 150 ns resid'

# The overview fits a screen.
recording many/0.ezpm '.regions = [range(100) | region("r\(.)"; null)] |
	named([[range(100) | timed(.; .; .)]])'
report 0 many
shows out ' r80 and 80 more regions'
report 0 many --details
says out 'r0: 1 interval'

# --sort takes any usual name of an event, or a ratio.
recording sort/0.ezpm '.events = [event("CPU_CYCLES"; "cycles"), event("i"; "instructions"),
	event("page-faults"; null)] | threads([[tally(0; [90, 90, 1]), tally(1; [10, 30, 3])]])'
for each in Cycles:f ' faults :g' ipc:g; do
	report 0 sort --json --sort "${each%:*}"
	gives '.rows[0].function' "\"${each#*:}\""
done
report 0 sort --sort IPC
shows out 'sorted by IPC: SHARE TOTAL i page-faults IPC REGION 10% 10 30 3 3.00 g\+0x20 90% 90 90 1 1.00 f\+0x10 '

# Shares are of the whole run where there is one. MPI's thread is in no mean or imbalance.
recording whole/0.ezpm '.thread_count = 2 | .events[0].name = "task-clock" |
	.regions = [region("tag"; null) + {kind: "tag"}, region("(whole run)"; null) + {kind: "whole-run"},
		    region("loop"; null)] |
	named([[timed(1; 300; 200), (timed(2; 100; 100) | .all_threads = true), timed(0; 40; null)],
	       [timed(1; 96; 46), (timed(2; 50; 50) | .all_threads = true), timed(0; 40; null)],
	       [timed(1; 4; 4), (timed(2; 0; 0) | .all_threads = true)]]) |
	.threads[1].role = "openmp" | .threads[2].role = "mpi" |
	(.threads[].region_tallies[].exact[0]) |= map(values)'
report 0 whole --json --strict
gives '[.rows[] | [.region_kind, .total, .self, .share, .mean, .minimum, .threads]]' \
	'[["whole-run",400,250,1,198,96,3],["nested",150,150,0.375,75,50,3],["tag",80,null,0.2,40,40,2]]'
report 0 whole --json --by thread
gives '[.rows[] | select(.name == "(whole run)") | .total]' '[300,96,4]'
report 0 whole --top 1
shows out 'share of the whole run: .* \(whole run\) 38% 150 150 33% loop and 1 more region'

# A region that was left open has no count, and harms neither its children nor their shares.
recording open/0.ezpm '.regions = [region("other"; null), region("main"; null), region("work"; 1)] |
	named([[timed(0; 25; 25), timed(2; 75; 75)]]) | .causes[0] = "main was left open" |
	.threads[0].marks = [{kind: "left-open", name: "main", region: 1, count: 1, cause: 0}]'
report 0 open --json
gives '[.rows[] | [.region, .share, .flags]]' \
	'[["other",0.25,[]],["main",null,["misused"]],["main/work",0.75,[]]]'
gives '.misuses' \
	'[{"name":"main","kind":"left-open","region":"main","cause":"main was left open","count":1}]'
report 1 open --strict
shows out 'REGION - - - main % 75% 75 75 └─work 25% 25 25 other .*main was left open'

recording refused/0.ezpm '.threads[0].marks =
	[{kind: "bad-name", name: null, region: null, count: 3, cause: 0}]'
report 0 refused
says out '3 times: first cause'
report 1 refused --strict
says err misused

# shellcheck disable=SC2016 # the variable is jq's
for change in '.regions[0].parent = 0' '.threads[0].region_tallies[0].region = 1' \
	'.threads[0].region_tallies[0].exact[0][4] = 6' \
	'.regions = [region("r"; null), (range(70) as $i | region("r"; $i))]'; do
	recording bad/0.ezpm ".regions = [region(\"r\"; null)] | named([[timed(0; 5; 5)]]) | $change"
	report 1 bad
	says err 'not valid'
done
