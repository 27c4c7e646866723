#!/bin/bash
# Figures that take several passes: rates of simulated counts, and top-down shares. And functions.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# pass FOLDER RUN PASS RANK FILTER: one of two ranks, with the regions "triad" and "io".
pass() {
	recording "$1/$2-$3-$4.ezpm" "rank($4; 2) | .job = \"j$2$3\" | .started += $2$3 | .launch += \"$2$3\" |
		.labels = {series: \"s\", run: \"$2\", pass: \"$3\"} |
		.regions = [region(\"triad\"; null), region(\"io\"; null)] |
		def counts(r; totals): tally(0; totals) | del(.site) | .region = r | .exact[] |= . + [.[1]];
		$5"
}
clock='.events = [event("wall-clock"; "wall-clock") + {unit: "ns"}]'
simulated='.simulated = "32K,1M,32M" | .events = [event("FP_OPS_RETIRED", "FP_OPS_VECTOR"; null),
	(event("BYTES_LOADED", "BYTES_STORED"; null) | .unit = "bytes"),
	event("MEMORY_BYTES"; null) + {unit: "bytes", modelled: true}]'
triad='counts(0; [2000, 0, 16000, 8000, 32000])'

# Each of three threads does 2,000 FLOPs, in 1, 2 and 4 us. The passes come in either order.
for order in '1 2' '2 1'; do
	read -r native other <<<"$order"
	rm -rf rates
	pass rates 1 "$native" 0 "$clock | named([[counts(0; [1000]), counts(1; [5])], [counts(0; [2000])]])"
	pass rates 1 "$native" 1 "$clock | named([[counts(0; [4000]), counts(1; [5])]])"
	pass rates 1 "$other" 0 "$simulated | named([[$triad, counts(1; [0, 0, 8, 8, 0])], [$triad]])"
	pass rates 1 "$other" 1 "$simulated | named([[$triad, counts(1; [0, 0, 8, 8, 0])]])"
	report 0 rates --all-jobs --json
	gives '[row("FLOP/s", "job-FLOP/s", "bytes/s", "mem-bytes/s", "FLOP/byte", "FLOP/mem-byte",
		"vector-share") | select(.region == "triad") | [(.median * 1e4 | round), .runs, .flags]]' \
		"$(jq -c '.[][0] |= (. * 1e4 | round)' <<<'[[857142857.14286, 1, []], [1.5e9, 1, []],
			[0.08333, 1, []], [0.0625, 1, ["modelled"]], [18e9, 1, []], [24e9, 1, ["modelled"]], [0, 1, []]]')"
	gives '[row("wall-clock", "FLOP/s", "FP_OPS_RETIRED") | select(.region == "triad") | [.event, .source]] | sort' \
		'[["FLOP/s","simulated"],["FP_OPS_RETIRED","simulated"],["wall-clock","native"]]'
	report 0 rates --by thread --json
	gives '[row("FLOP/s") | select(.region == "triad") | [.rank, .thread, .mean / 1e9]]' \
		'[[0,0,2],[0,1,1],[1,0,0.5]]'
	gives '[row("wall-clock", "FP_OPS_RETIRED") | select(.region == "triad") | [.total, .source]] | sort' \
		'[[1000,"native"],[2000,"native"],[2000,"simulated"],[2000,"simulated"],[2000,"simulated"],[4000,"native"]]'
	report 0 rates --json
	gives '[.notes, (row("wall-clock") | select(.region == "triad") | .elapsed, .maximum_rank)]' '[[],4000,1]'
	report 0 rates --by rank --json
	gives '[row("job-FLOP/s") | select(.region == "triad") | .mean / 1e9]' '[2,0.5]'
done
report 0 rates
shows out '^app: 1 run \(2 passes\) .*, simulated, .* job-FLOP/s FLOP/byte FLOP/mem-byte # mem-bytes/s # vector-share '
shows out ' 1.50 G 0.083 0.062 24.0 G 0% .*triad .*WHAT LIMITS IT triad no vector FLOPs; the slowest thread takes 71% '
lacks out 'FLOP/access'

# The second run is twice as slow, and has a rate of its own. A real count stays out.
pass rates 2 1 0 "$simulated | named([[$triad, counts(1; [0, 0, 8, 8, 0])], [$triad]])"
pass rates 2 1 1 "$simulated | named([[$triad, counts(1; [0, 0, 8, 8, 0])]])"
pass rates 2 2 0 "$clock | named([[counts(0; [1000]), counts(1; [5])], [counts(0; [2000])]])"
pass rates 2 2 1 "$clock | named([[counts(0; [8000]), counts(1; [5])]])"
recording rates/real.ezpm '.events = [event("FP_OPS_RETIRED"; null)]'
report 0 rates --all-jobs --json
gives '[row("job-FLOP/s", "FP_OPS_RETIRED") | select(.region != "io") | .values]' \
	'[[6000,6000],[1500000000,750000000]]'
says err 'Left out 1 job, since simulated counts are never combined'

# One more call in one region shows that the passes did different work.
pass rates 2 2 1 "$clock | named([[counts(0; [8000]), counts(1; [2]), counts(1; [3])]])"
for view in --all-jobs --by=rank; do
	report 0 rates "$view" --json
	gives '[row("FLOP/s").flags] | unique' '[["runs-differ"]]'
done

# top_down PASS 'EVENT...' 'COUNT...'
top_down() {
	for rank in 0 1; do
		pass shares 1 "$1" "$rank" ".events = [event(\"TOPDOWN_\" + ($2); null)] | .regions |= .[:1] |
			named([[counts(0; [$3])]])"
	done
}
level_1='"SLOTS", "FRONT_END", "BACK_END", "RETIRING", "BAD_SPECULATION", "SMT"'
top_down 1 "$level_1" '1000, 100, 600, 250, 50, 0'
top_down 2 '"MEMORY_STALLS", "STALLS"' '30, 40'
report 0 shares --all-jobs --json --strict
gives '[.rows[] | select(.kind == "ratio") | [.event, (.median * 100 | round), .runs]]' "$(jq -c . <<<'[
	["retiring", 25, 1], ["bad-speculation", 5, 1], ["front-end-bound", 10, 1],
	["back-end-bound", 60, 1], ["smt-contention", 0, 1],
	["memory-bound", 45, 1], ["core-bound", 15, 1]]')"
report 0 shares
shows out 'retiring 25% .*WHAT LIMITS IT triad 45% memory-bound'
top_down 1 "$level_1" '1000, 100, 600, 0, 50, 0'
report 0 shares --all-jobs --json
gives 'row("retiring").flags' '["inconsistent"]'
report 0 shares
lacks out 'WHAT LIMITS IT'

# Functions have no time, and are ranked by their instructions. Only the costliest are shown.
long='std::vector<std::pair<int, int> >::operator<<(std::map<int, long> const&, double (*)(int))'
whole='.regions = [region("(whole run)"; null) + {kind: "whole-run"}]'
for rank in 0 1; do
	pass functions 1 1 "$rank" ".events = [event(\"wall-clock\"; null) + {unit: \"ns\"},
		event(\"peak-memory\"; null) + {unit: \"bytes\"}] | $whole |
		named([[counts(0; [1000, 3000000 + $rank * 1000000])]])"
	pass functions 1 2 "$rank" ".simulated = \"32K,1M,32M\" | $whole |
		.events = [event(\"instructions\", \"FP_OPS_RETIRED\", \"BYTES_LOADED\", \"BYTES_STORED\"; null)] |
		.regions += [(\"$long\", \"f\\(range(300))\") | region(.; null) + {kind: \"function\"}] |
		named([[counts(0; [1000, 50, 100, 100]), counts(1; [700, 50, 100, 100]),
			(range(300) as \$i | counts(\$i + 2; [1, 0, 0, 0]))]])"
done
report 0 functions
shows out 'peak-memory 4.00 MB.* FLOP/byte FUNCTION 70% 1400 .*100 .*0.25 std::vector<>::operator<<\(\) .* and 291 more functions'
(($(wc -l <out) <= 30)) || fail "the functions flood the screen"
report 0 functions --all-jobs --json --strict
gives '[row("instructions")] | [length, .[1].region, .[1].region_kind, .[1].share, .[1].per_call]' \
	"[302,\"$long\",\"function\",0.7,null]"
gives 'row("peak-memory").median' 4000000
