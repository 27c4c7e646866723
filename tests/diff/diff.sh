#!/bin/bash
# ezpm diff on made-up recordings, whose figures are known.
# shellcheck source=common.bash
# shellcheck disable=SC2016 # the variables are jq's
. "${srcdir:?}/tests/diff/common.bash"

runs base . 1000 1010 990 1020 980
runs more . 1100 1110 1090 1120 1080
runs mixed . 1005 1015 995 1025 1300
compare 0 --json base more
gives 'row("e") | select(.region == "a") | [.base_median, .base_spread, .base_runs, .new_median,
	(.change * 1e6 | round), (.p * 252 | round), .finding]' '[1000,0.02,5,1100,100000,2,"higher"]'
gives '[row("e").finding]' '["higher","noise"]'
compare 0 more base
says out 'a 1,100 1,000 -9.09% -11.6% to -6.48% lower From 5 and 5 runs.'
says out 'No change was found in 1 more row'
says out "did not take turns"
compare 0 --details more base
says out 'b 500 500 0% exactly the same'
compare 1 -e f base more
says out "There is no f in more"
compare 1 -e f --fail-above e=1% base more
says out "+10.0% +6.93% to +13.1% higher: FAILS"
compare 0 --csv base more
equal "$(cut -d , -f 1,3 out | tr -d '"\r' | xargs)" 'region,event a,e b,e'

compare 1 --json --fail-above e=20% --fail-above ' E = 6.9 %' base more
gives '[.gates[].result, row("e").gate]' '["passed","regressed","regressed","passed"]'
says err "fails. a: +10.0%"
gate cannot-judge --fail-above e=10% base more
says err "widen the limit to 13.2%"
gate passed --fail-above e=13.2% base more
compare 0 --fail-above e=0% more base
gate cannot-judge --fail-above e=1% base mixed
compare 0 --fail-above e=1% --region 'b*' base more
for bad in e e=2 =2% e=-1% e=nan% e=1,5% e=2%x e=2%@; do
	compare 2 --fail-above $bad base more
done
compare 2 base

gate passed --fail-below e=0% base more
gate regressed --fail-below e=6% more base
gate cannot-judge --fail-below e=9% more base
gate passed --fail-below e=12% more base
compare 2 --fail-below e=100% more base

# A region's own gate replaces the general one, and needs no --region.
compare 0 --fail-above e=1% --fail-above 'e=20%@a' base more
compare 1 --json --fail-above e=20% --fail-above 'e=1%@a*' --region b base more
gives '[.gates[] | .region, .result]' '[null,"passed","a*","regressed"]'
gate cannot-judge --fail-above e=20%@c base more

# One run a side is enough for a count that repeats, and three show that it does.
runs one "$repeats" 1000
runs other "$repeats" 1010
gate regressed --fail-above e=0.99% one other
gate passed --fail-above e=1% one other
runs zero "$repeats" 0
gate regressed --fail-above e=1000% zero one
gate passed --fail-above e=0% zero zero
runs single . 1000
gate cannot-judge --fail-above e=50% single single
says err "at least 4 runs on each side"
runs three . 1000 1000 1000
gate passed --fail-above e=0% three three
runs time "$timed" 1e7 1e7 1e7
gate cannot-judge --fail-above e=50% time time
says err "needs 4 runs"
runs ranks "$repeats | .ranks = 2" 1000
recording ranks/2.ezpm "$(sed 's/"crc32.*/"crc32":0}/' ranks/1.ezpm) | del(.crc32) | rank(1; 2) | .id = \"2\""
gate cannot-judge --fail-above e=50% ranks ranks
says err "needs 4 runs"

# One slow run in the base does not turn a rise into a pass.
runs cold . 9000 1000 1010 990 1000
runs slow . 5000 5010 4990 5000 5020
gate cannot-judge --fail-above e=5% cold slow

# Runs that took turns are compared in pairs, which takes out the machine's drift.
drifting=(1000 2000 3000 1500 2500 1200)
runs first '.started += $number * 9 + $number % 2' "${drifting[@]}"
runs second ".started += \$number * 9 + 0.5 | $tally.exact[0][1:][] += \$count / 50" "${drifting[@]}"
runs later '.started += 100' "${drifting[@]}"
gate regressed --fail-above e=1.9% first second
gives '[.took_turns, (row("e") | .change_low * 1e6 | round)]' '[true,20000,0]'
lacks err "take turns"
gate passed --fail-above e=2% first second
gate cannot-judge --fail-above e=50% first later
says err "ezpm compare"

# A gate never passes on nothing.
while IFS=@ read -r reason filter; do
	runs bad "$repeats | $filter" 1000
	for folders in 'one bad' 'bad one'; do
		# shellcheck disable=SC2086 # two folders
		compare 1 --json --fail-above e=50% $folders
		gives '.gates[0].result' '"cannot-judge"'
		says err "$reason"
	done
done <<END
not counted in bad@.events[0].name = "f"
estimated@$tally |= (.estimated = .exact | del(.exact))
failed@$tally |= (.failed = [[0, 0]] | del(.exact))
unfinished@.finished = false
job-incomplete@.ranks = 2
No region has it on both sides@.regions[].name += "2"
recorded nothing@.threads = [] | .placeholder = true
END
compare 1 --fail-above e=50% --region c one one
compare 1 --fail-above e=50% --region a --region c one one
says out "matches 'c'"
runs parallel "$repeats"' | .thread_count = 4 | .threads[0].role = "main" | .openmp_spins = false' 200
compare 1 --fail-above e=50% one parallel
says out "(one-thread)"
mkdir empty
compare 1 --fail-above e=50% one empty
cp -r one damaged
echo '{' >damaged/2.ezpm
compare 1 --fail-above e=50% one damaged

runs elsewhere '.cpu = "two" | .regions[1].name = "c|*<b>\n"' 1000
compare 0 --json one elsewhere
gives '[row("e").finding]' '["too-few-runs","only-new","only-base"]'
says err "The CPUs differ"
compare 0 one elsewhere
says out 'c|*<b>\x0a'
compare 0 --markdown one elsewhere
says out '| c\|\*&lt;b\>\\x0a |'

# An earlier build's runs in the same folder do not water down the latest's.
rebuild=$repeats' | .started += 100 | .job += "x" | .id += "x" | .build_id = "cd" | .modules[0].build_id = "cd"'
runs rebuilt "$rebuild" 2000
cp rebuilt/1.ezpm base/latest.ezpm
gate regressed --fail-above e=50% one base
says err "Only the runs of the latest build"
# Nor do they stand in for a count that the latest build failed to get.
while IFS=@ read -r reason filter; do
	runs rebuilt "$rebuild | $tally |= ($filter del(.exact))" 1000
	cp one/1.ezpm rebuilt/earlier.ezpm
	compare 1 --fail-above e=50% one rebuilt
	says out "$reason"
done <<'END'
The count in a is not exact@.failed = [[0, 0]] |
a has no count of it in rebuilt@
END
runs commands "$repeats"' | .command = ["app", (.started > 1002 | tostring)]' 1000 1000 2000
compare 1 --fail-above e=50% one commands
says out "1 of 3"

# lines FOLDER LINE:INTERVALS...: one function's source-line regions, in a build of their own.
lines() {
	local list
	list=$(printf '[%s],' "${@:2}" | tr : ,)
	rm -rf "$1"
	recording "$1/1.ezpm" "[${list%,}] as \$all | .build_id = \"$1\" | .modules[0].build_id = \"$1\"
		| .sites = [\$all[] | [[0, 4096 + .[0], \"f\", .[0]]]]
		| .places = [\$all[] | {frame: 0, file: \"/$1/app.c\", line: .[0], function: \"f\"}]
		| threads([[\$all | to_entries[] | tally(.key; [0]) + {intervals: .value[1]}]])
		| ${also:-.}"
}

# pairs 'BASE_LINE>NEW_LINE...' NEW_REGION...
pairs() {
	lines bb "${@:2}"
	[[ ! -d old ]] || cp old/1.ezpm bb/old.ezpm
	ezpm diff --json aa bb >out 2>err || :
	gives '.rows | length > 0' true
	equal "$(jq -r '.rows[] | select(.base_region and .change) | "\(.base_region)>\(.region)"' out |
		sed 's/app.c://g' | xargs)" "$1"
}
lines aa 10:1 20:2
pairs '10>20 20>30' 20:1 30:5
pairs '10>10 20>25' 10:1 25:2
pairs '10>10 20>20' 10:1 20:2 30:1
pairs '10>10' 10:1 20:9 30:2
pairs '' 20:3 40:4
pairs '' 15:2
# How often a line ran in an earlier build does not matter.
also='.job = "k" | .launch = "k" | .started -= 100 | .places[].file = "/bb/app.c"' lines old 10:7
pairs '10>10 20>20' 10:1 20:2 30:1

# Of a script that starts two programs' ranks, only the second would be compared.
runs steps "$repeats"' | .labels = {series: "s", run: "1", pass: "1"} | .program = "/step\(.started)"' 9000 1000
compare 1 --fail-above e=1% one steps
says out "started ranks more than once"
rm steps/1.ezpm
compare 0 --fail-above e=1% one steps
