#!/bin/bash
# ezpm diff on made-up recordings, whose figures are known.
# shellcheck source=../report/common.bash
. "${srcdir:?}/tests/report/common.bash"

# A file has what it says of the process ahead of its threads.
threads_last='del(.threads) + {threads}'

# runs FOLDER FILTER COUNT...: a run for each count of the event e, in the regions a and b.
# b always counts 500.
runs() {
	local count number=0
	rm -rf "$1"
	for count in "${@:3}"; do
		number=$((number + 1))
		recording "$1/$number.ezpm" ".job = \"j$number\" | .started += $number | .cpu = \"one\"
			| .build_id = \"ab\" | .threads[0].tallies = []
			| .regions = [{name: (\"a\", \"b\"), parent: null, kind: \"tag\"}]
			| .threads[0].region_tallies = [tally(0; [$count]), tally(1; [500])
				| .region = .site | del(.site)] | $2 | $threads_last"
	done
}

compare() {
	expect "$1" ezpm diff "${@:2}"
}

runs base . 1000 1010 990 1020 980
runs more . 1100 1110 1090 1120 1080
runs mixed . 1005 1015 995 1025 1300
compare 0 --json base more
gives 'row("e") | select(.region == "a") | [.base_median, .base_spread, .base_runs, .new_median,
	(.change * 1e6 | round), (.p * 252 | round), .finding]' '[1000,0.02,5,1100,100000,2,"higher"]'
gives '[row("e").finding]' '["higher","noise"]'
compare 0 more base
says out 'a 1,100 1.8% 1,000 2.0% -9.09% lower (p=0.008, n=5+5)'
compare 1 -e f base more
says out "There is no f in more"
compare 1 -e f --fail-above e=1% base more
says out "+10.0% FAILS"
compare 0 --csv base more
equal "$(cut -d , -f 1,3 out | tr -d '"\r' | xargs)" 'region,event a,e b,e'

compare 1 --json --fail-above e=20% --fail-above ' E = 9.9 %' base more
gives '[.gates[].result, row("e").gate]' '["passed","regressed","regressed","passed"]'
says err "fails. a: +10.0%"
compare 0 --fail-above e=10% base more
compare 0 --fail-above e=0% more base
compare 0 --fail-above e=1% base mixed
compare 0 --fail-above e=1% --region 'b*' base more
for bad in e e=2 =2% e=-1% e=nan% e=1,5% e=2%x; do
	compare 2 --fail-above $bad base more
done
compare 2 base

# One run a side is enough for a count, but not for a time.
runs one . 1000
runs other . 1011
compare 0 one other
says out "at least 4 runs on each side"
compare 1 --fail-above e=1% one other
compare 0 --fail-above e=2% one other
runs zero . 0
compare 1 --json --fail-above e=1000% zero one
runs time '.events[0].unit = "ns"' 1000 1000 1000
compare 1 --fail-above e=50% time time
says out "needs 4 runs"

# Many runs on the other side do not turn one run's rise into noise.
runs many . {1000..1044}
runs double . 2000
compare 1 --fail-above e=1% many double
says out "fails. a: +95.7%"
compare 1 --fail-above e=1% one many

# The rank test tells these apart, but times this close may be the machine's drift.
for each in 'null higher' '"ns" noise'; do
	runs early ".events[0].unit = ${each% *}" {1000..1090..10}
	runs late ".events[0].unit = ${each% *}" {1055..1145..10}
	compare 0 --json early late
	gives '[row("e")][0] | [.p < 0.01, .finding]' "[true,\"${each#* }\"]"
done
runs slow '.events[0].unit = "ns"' 1091 1092 1093 2000 3000
compare 1 --fail-above e=2% early slow
says out "fails. a: +4.59%"

# A gate never passes on nothing.
tally='.threads[0].region_tallies[0]'
while IFS=@ read -r reason filter; do
	runs bad "$filter" 1000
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
runs parallel '.thread_count = 4 | .threads[0].role = "main" | .openmp_spins = false' 200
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
rebuild='.started += 100 | .job += "x" | .id += "x" | .build_id = "cd" | .modules[0].build_id = "cd"'
runs rebuilt "$rebuild" 2000
cp rebuilt/1.ezpm base/latest.ezpm
compare 1 --fail-above e=50% one base
says out "Only the runs of the latest build"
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
runs commands '.command = ["app", (.started > 1002 | tostring)]' 1000 1000 2000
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
		| ${also:-.} | $threads_last"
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
runs steps '.labels = {series: "s", run: "1", pass: "1"} | .program = "/step\(.started)"' 9000 1000
compare 1 --fail-above e=1% base steps
says out "started ranks more than once"
rm steps/1.ezpm
compare 0 --fail-above e=1% base steps
