#!/bin/bash
# The arithmetic, and the marks on numbers that are not whole or exact.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# Ranks number their sites and events differently, and spell names in any case.
recording sum/0.ezpm 'rank(0; 2) | threads([[tally(0; [10]), tally(0; [30])], [tally(0; [20])]]) |
	.threads |= reverse'
recording sum/1.ezpm 'rank(1; 2) | .sites |= reverse | .events = [event("x"; null), event("E"; null)] |
	threads([[tally(1; [null, 50]), tally(0; [7])], [tally(1; [null, 90])]])'
report 0 sum --json
gives 'row("e") | [.region, .total, .mean, .parts, .imbalance, .intervals, .flags]' \
	'["f+0x10",200,50,4,0.8,5,[]]'
gives 'row("e") | [.minimum, .minimum_rank, .minimum_thread, .maximum, .maximum_rank, .maximum_thread]' \
	'[20,0,1,90,1,1]'
gives 'row("e") | [.interval_minimum, .interval_maximum]' '[10,90]'
gives 'row("x") | [.region, .total, .parts, .imbalance]' '["g+0x20",7,1,null]'
report 0 sum --json --by rank
gives '[row("e") | [.rank, .thread, .total, .maximum]]' '[[0,null,60,40],[1,null,140,90]]'
report 0 sum --json --by Threads
gives '[row("e") | [.rank, .thread, .total]]' '[[0,0,40],[0,1,20],[1,0,50],[1,1,90]]'
report 0 sum --details
shows out 'f\+0x10: 5 intervals in 4 threads .* e 200 40 50 20 r0.t1 90 r1.t1 80% ████ '
LC_ALL=C report 0 sum --details
shows out ' 80% #### '
report 0 sum --by rank
shows out 'r1 a 140 █████ 70 50 r1.t0 90 r1.t1 29%'
report 0 sum --by thread
shows out 'r0.t0 a 40 ██▎ 2 20 10 30'
report 0 sum --csv
shows out ' "f\+0x10",,,"f","e",,"thread",,,,,200,50,4,0.8,20,0,"a",100,1,90,1,"a",101,1,5,5,0,0,0,10,90,,"line",,0,,1,4,4,40,,"native" '
report 0 sum --svg
shows out "fill='#3b83c4'><title>r0: 60<.*fill='#d63f2e'><title>r1: 140<"

# A node-wide event: one thread stands for each host, however the ranks are dealt out.
for each in 0:a:100 1:b:300 2:a:120 3:b:290; do
	IFS=: read -r rank host count <<<"$each"
	recording "node/$rank.ezpm" "rank($rank; 4) | .host = \"$host\" | .events[0].node_wide = true |
		threads([[tally(0; [$count - 5])], [tally(0; [$count])]])"
done
report 0 node --json
gives 'row("e") | [.kind, .total, .mean, .parts, .minimum_rank, .maximum_host, .flags]' \
	'["node",420,210,2,2,"b",[]]'
report 0 node --json --by rank
gives '[row("e").total]' '[100,300,120,290]'
report 0 node
shows out 'e \^ 420 .*\^ node-wide'

# Ratios take only intervals that have both events.
recording ratio/0.ezpm '.events = [event("c"; "cycles"), event("i"; "instructions"),
		event("f"; "flops"), event("w"; "wall-clock"), event("t"; "task-clock")] |
	threads([[tally(0; [100, 300]), tally(0; [null, 7000]), tally(0; [null, null, 50, 10, 5]),
		  tally(0; [null, null, 999]), tally(1; [5]), tally(1; [null, 5])],
		 [tally(0; [300, 300])], [tally(0; [0, 0])]])'
report 0 ratio --json
gives '[row("IPC") | [.region, .total, .mean, .minimum, .maximum, .counted, .flags]]' \
	'[["f+0x10",null,1.5,1,3,3,["partial"]]]'
gives '[row("FLOP/s", "FLOP/CPU-s").mean]' '[5000000000,10000000000]'

# A recording may have a ratio of the user's with the name of a top-down share.
recording own/0.ezpm '.ratios = ["retiring=a/b"] | .events = [event("a", "b"; null)] |
	threads([[tally(0; [1, 4]), tally(1; [3, 4])]])'
report 0 own --json --sort retiring
gives '[row("retiring").mean]' '[0.75,0.25]'

# An event is known by its meaning even if the first ranks dropped it, and so did not give that.
for rank in 0 1; do
	recording "late/$rank.ezpm" "rank($rank; 3)"' | .events = [event("i"; "instructions")] |
		.dropped = [{name: "c", cause: 0}]'
done
recording late/2.ezpm 'rank(2; 3) | .events = [event("i"; "instructions"), event("c"; "cycles")] |
	threads([[tally(0; [6, 3])]])'
report 0 late --json
gives '[row("IPC") | [.mean, .counted, .flags]]' '[[2,1,["partial"]]]'

# Sums pass 64 bits.
for rank in 0 1 2; do
	recording "wide/$rank.ezpm" "rank($rank; 3) | threads([[tally(0; [\"18446744073709551615\"])]])"
done
report 0 wide --json
gives 'row("e") | [.total, .maximum, .imbalance]' '["55340232221128654845","18446744073709551615",0]'
report 0 wide --json --by rank
gives '[row("e") | .total, .minimum, .interval_maximum] | unique' '["18446744073709551615"]'
report 0 wide --csv
shows out ',55340232221128654845,'
report 0 wide
shows out ' e 55.3 E 18.4 E '

# Rounding never leaves a fourth digit.
recording round/0.ezpm '.events = [range(4) | event("e\(.)"; null)] | .events[2, 3].unit = "ns" |
	threads([[tally(0; [99999, 999600, 999, 999999999])]])'
report 0 round
shows out 'e0 99999 .* e1 1.00 M .* e2 999 ns .* e3 1.00 s '

# Failures, estimates and drops, in every form. A thread with no count is no minimum of 0.
recording marks/0.ezpm '.finished = false | .dropped = [{name: "d", cause: 1}] |
	.causes[1] = "d: no room" |
	threads([[tally(0; [10]), {site: 0, intervals: 2, estimated: [[0, 40, 15, 25]]}],
		 [{site: 0, intervals: 4, cause: 0, failed: [[0, 0]]}, {site: 1, intervals: 1, cause: 0}]])'
report 0 marks --json
gives 'row("e") | [.total, .minimum, .parts, .intervals, .counted, .estimated, .failed, .flags]' \
	'[50,50,1,7,3,2,4,["estimated","failed","partial","unfinished"]]'
gives 'row("d") | [.total, .dropped]' '[null,7]'
gives 'row(null) | [.region, .total, .failed]' '["g+0x20",null,1]'
gives '[.failures, .dropped, .job.unfinished]' \
	'[[{"cause":"first cause","intervals":5}],[{"event":"d","cause":"d: no room","processes":1}],1]'
report 0 marks --csv
shows out ',estimated failed partial unfinished,.*,dropped partial unfinished,'
report 0 marks --details
shows out 'e ~!\* 50 .* 1 exact, 2 estimated, 4 failed'
report 0 marks --by thread
shows out 'r0.t0 ~\* a 50 .* r0.t1 !\* a - '
report 0 marks --svg
shows out 't0: 50, estimated, unfinished.*t1: -, failed, partial, unfinished'
for form in --by=region --by=rank --json --svg; do
	report 0 marks "$form"
	shows out '1 process unfinished.*5 intervals failed: first cause.*d was dropped in 1 process: no room'
done

# A thousand ranks, of which one is slow in one region.
mkdir large
"$builddir/tests/report/make-job" large 1000 1
report 0 large --json
gives '[row("cycles")][3] | [.total, .maximum, .maximum_rank]' '[4004000000,8000000,777]'
gives '[row("net::eth0.bytes-sent")][0] | [.total, .parts]' '[8000000,8]'
TERM=dumb script -qec 'stty cols 80; ezpm report large --details 2>err' /dev/null </dev/null | tr -d '\r' >out
says out 'step19+0x10: 10000 intervals'
(($(wc -L <out) <= 80)) || fail "the table is too wide"
report 0 large --csv --by rank
[[ $(grep -c '^"step3+.*"cycles".*,777,"node6",1009,,8000000,8000000,1,' out) == 1 ]] ||
	fail "rank 777 is not in its place"
rm large/500.ezpm
report 0 large --svg
shows out "fill='#d63f2e'><title>r777: 8.00 M<"
shows out "<title>r501: 1.00 M</title></rect> <rect [^>]*height='3'/>"
