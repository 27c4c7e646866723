#!/bin/bash
# No gate passes on evidence that is incomplete or unlike. The recordings are made up.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the variables are jq's
. "${srcdir:?}/tests/diff/common.bash"

# The other runs do not decide for one that failed or is inexact, wherever it is.
runs good "$repeats" 1000 1000
gate passed --fail-above e=1% good good
while IFS=@ read -r reason filter; do
	runs bad "$repeats | if \$number == 1 then $filter else . end" 1000 1000
	gate cannot-judge --fail-above e=50% good bad
	says err "$reason"
	gate cannot-judge --fail-below e=50% bad good
done <<END
1 run failed@.status = 3
1 run failed or recorded nothing@.threads = [] | .placeholder = true
(unfinished)@.finished = false
(estimated)@$tally |= (.estimated = .exact | del(.exact))
(partial)@$tally |= (.failed = [[0, 0]] | del(.exact))
(partial)@del($tally)
(partial)@del(.threads[0].region_tallies[].exact) | .dropped = [{name: "e", cause: 0}]
END
# But a folder may hold measurements of other events, and failures of other builds.
runs fine "$repeats"' | if $number == 1 then .events = [event("f"; null)]
	elif $number == 2 then .build = "0" | .status = 1 else . end' 1000 1000 1000
gate passed --fail-above e=1% good fine

# Runs pass together only if they are known to be of one build.
runs rebuilt "$repeats"' | .build = "\($count)"' 1000 1000 2000
gate regressed --fail-above e=50% good rebuilt
runs unknown "$repeats | del(.build)" 1000 1000
gate cannot-judge --fail-above e=50% good unknown
says err "not known to be of one build"
gives '[row("e").new_runs]' '[2,2]'
runs series "$repeats"' | del(.build) | .rank = null | .labels = {series: "s", run: "\($number)"}' 1000 1000
gate passed --fail-above e=1% good series
runs script "$repeats"' | .build = "script-1" | .started += 0.5' 1000 1000
gate passed --fail-above e=1% good script
gate cannot-judge --fail-above e=1% script script

# Earlier runs with fewer ranks do not outvote the latest.
flops='.events[0].meaning = "flops"' same=(1000 1000 1000 1000 1000 1000 1000 1000)
runs alone "$flops" "${same[@]}"
runs grew "$flops"' | if $number > 8 then rank($number - 9; 2) | .job = "last" else . end' "${same[@]}" 1000 1000
gate regressed --fail-above e=50% alone grew

# A ratio does not pass for a region in which neither side could count one of its terms.
runs lost '.events = [event("instructions", "loads"; null)] | .threads[0].region_tallies |=
	[.[0] + {failed: [[1, 0]]}, (.[1] | .exact += [[1, 5, 5, 5]])]' 1000
gate cannot-judge --ratio r=instructions/loads --fail-above r=5% lost lost
gate passed --ratio r=instructions/loads --fail-above r=5%@b lost lost

# A figure from several passes is no evidence if they did different work, or do not add up.
passes='.rank = null | .labels = {series: "s", run: "\(($number + 1) / 2 | floor)", pass: "\($number % 2)"}'
rate="$passes"' | if $number % 2 == 0 then .simulated = "32K,1M,32M" | .events[0].name = "FP_OPS_RETIRED"
	else .events[0] += {name: "wall-clock", unit: "ns"} end'
runs rate "$rate" "${same[@]}"
runs unlike "$rate | if .simulated then $tally |= (.intervals = 2 | .exact[0][2:][] /= 2) else . end" "${same[@]}"
gate passed --fail-below FLOP/s=5% rate rate
gate cannot-judge --fail-below FLOP/s=5% rate unlike
says err "(runs-differ)"
shares='.events = [event("TOPDOWN_" + ("SLOTS", "FRONT_END", "BACK_END", "RETIRING", "BAD_SPECULATION"); null)]
	| .threads[0].region_tallies[].exact = tally(0; [1000, 100, $count, 250, 50]).exact'
runs whole "$shares" 600 600 600
runs hidden "$shares" 0 0 0
gate passed --fail-above back-end-bound=5% whole whole
gate cannot-judge --fail-above back-end-bound=5% whole hidden
says err "(inconsistent)"

# Counts are compared only if they were simulated alike, and ones that vary only on one CPU.
runs simulated '.simulated = "32K,1M,32M"' 1000
runs smaller '.simulated = "16K,1M,32M"' 1000
gate passed --fail-above e=0% simulated simulated
for other in good smaller; do
	gate cannot-judge --fail-above e=50% simulated $other
	gives '[row("e") | .finding, .change] | unique' '[null,"not-comparable"]'
done
cp good/2.ezpm simulated
compare 0 --json good simulated
gives '[row("e").new_runs]' '[1,1]'
runs here . 1000 1000 1000 1001
runs there '.cpu = "two"' 1000 1000 1000 1001
gate passed --fail-above e=50% here here
gate cannot-judge --fail-above e=50% here there

# tree FOLDER FILTER NAME:COUNT:CALLS[:PARENT]...: one run. The region "all" is the whole run.
tree() {
	local list
	list=$(printf '"%s",' "${@:3}")
	runs "$1" "[${list%,} | split(\":\") | .[1:] |= map(tonumber)] as \$all | $repeats
		| .regions = [\$all[] | if .[0] == \"all\" then {name: \"(whole run)\", kind: \"whole-run\"}
			else region(.[0]; .[3]) end]
		| named([[\$all | to_entries[] | timed(.key; .value[1]; 0) + {intervals: .value[2]}
			| .intervals as \$calls | .exact[0][2:4][] /= \$calls]])
		| $2" 0
}

# Neither the total nor the count for each call hides a rise of the other.
tree base . all:5000:1 solve:4000:40
tree fewer . all:4000:1 solve:3000:15
gate regressed --fail-above e=10% --region solve base fewer
gives 'row("e") | [.change, .call_change, .base_calls, .new_calls] | map(. * 100 | round)' '[-25,100,4000,1500]'
compare 0 base fewer
says out "each call (40, now 15) 100 200 +100%"
tree more . all:7000:1 solve:6000:80
gate regressed --fail-above e=10% --region solve base more
tree shorter . all:4000:1 solve:3000:30
gate passed --fail-above e=0% base shorter

# Work that leaves a region is no gain.
misuse='.threads[0].marks = [{kind: "left-open", name: "x", region: null, count: 1, cause: 0}]'
while IFS=@ read -r reason filter regions; do
	# shellcheck disable=SC2086 # several regions
	tree moved "$filter" $regions
	gate cannot-judge --fail-above e=5% base moved
	says err "$reason"
	gate cannot-judge --fail-above e=5% --region solve base moved
done <<END
Only base has solve@.@all:5000:1 solver:4000:40
there is a new region@.@all:5000:1 solve:2000:20 fast:2000:20
not ended properly@$misuse@all:3000:1 solve:2000:20
started child processes@.has_children = true@all:5000:1 solve:4000:40
(one-thread)@.thread_count = 2@all:5000:1 solve:200:40
outside the gated regions rose@.@all:5100:1 solve:1000:40
outside the gated regions rose@.@all:5100:1 solve:1000:40 second:3080:40
END
# So too where both sides have threads, and where there is no whole run.
tree pool '.thread_count = 2' all:5000:1 solve:4000:40
tree busier '.thread_count = 2' all:7000:1 solve:4000:40
gate cannot-judge --fail-above e=5% --region solve pool busier
tree part . solve:4000:40
tree split . solve:1000:40 second:5000:40
gate cannot-judge --fail-above e=5% --region solve part split
gate cannot-judge --fail-above e=5% part split
# A true gain passes, as do new marks, and a rise in code that is not gated.
tree gain . all:2000:1 solve:1000:40
tree marked . all:5000:1 solve:4000:40 inner:3000:40:1 other:500:1
tree elsewhere . all:9000:1 solve:4000:40
for new in gain marked; do
	gate passed --fail-above e=0% base $new
done
for new in gain marked elsewhere; do
	gate passed --fail-above e=0% --region 'solve*' base $new
done

# A region that is too short to time does not decide, unless its rise matters or it is all there is.
short="$timed | .threads[0].region_tallies[1].exact[0][1:][] = 5000000"
runs quick "$short" 1000 3000 2000 1500
runs noisy "$short" 4000 5000 6000 9000
runs grown "$short" 800000 810000 820000 830000
gate passed --fail-above e=5% quick noisy
says err "Too short to time, at under 1 ms a run: a."
runs two "$timed"' | .events += [event("f"; null) + {unit: "ns"}] | .threads[0].region_tallies[].exact += [[1, 5e6, 5e6, 5e6]]' 1000
compare 0 two two
lacks out "Too short"
gate regressed --fail-above e=5% quick grown
gate regressed --fail-above e=5% --region a quick noisy

# Functions show where a regression is, but are gated only by name.
functions='.simulated = "32K,1M,32M" | .regions[1:][].kind = "function"'
tree before "$functions" all:9000:1 big:8000:1 'operator[]:900:1' gone:100:1
tree after "$functions" all:9400:1 big:8300:1 'operator[]:1050:1' added:50:1
gate regressed --fail-above e=1% before after
says err "It rose most in big (by 300), operator[] (by 150), added (by 50)."
gate passed --fail-above e=5% before after
compare 0 before after
says out "big (function) 8,000 8,300 +3.75% exactly higher operator[] (function)"
gate regressed --fail-above 'e=5%@operator[]' before after
gate cannot-judge --fail-above e=5%@gone before after
tree unmarked "$functions | .regions[0].kind = \"function\"" big:8000:1
gate cannot-judge --fail-above e=5% unmarked unmarked

# Labels and commands are shown, but Markdown has no arguments.
runs old '.command = ["app", "secret\($number)"] | .labels = {commit: "abc"}' 1000 1000
runs new '.command = ["app", "secret"] | if $number == 2 then .threads = [] | .placeholder = true else . end' 1000 1000
compare 0 old new
says out "the base ran 'app secret2', and the new side 'app secret'"
says out "Labels of old: commit=abc."
compare 1 --markdown --fail-above e=1% old new
says out "The commands differ"
lacks out secret
lacks err secret
