#!/bin/bash
# Which files make up the report, and what is said of the others.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"

# Two jobs are never added up.
recording two/a.ezpm '.job = "new" | .started = 2000 | threads([[tally(0; [20])]])'
recording two/b.ezpm '.job = "old" | threads([[tally(0; [10])]])'
report 0 two --json
gives '[.jobs, .job.number, .job.id, row("e").total]' '[2,2,"new",20]'
report 0 two --csv
shows err 'latest of 2 jobs'
for choice in 1 old; do
	report 0 two --json --job "$choice"
	gives 'row("e").total' 10
done
report 0 two --jobs
shows out '1 1970-01-01 00:16:40 1 app old 2 1970-01-01 00:33:20 1 app new'
report 1 two --job 3
shows err "no job '3'"

# Nor are two launches of the ranks under one id. A forked child belongs to its rank.
for rank in 0 1; do
	recording "twice/a$rank.ezpm" "rank($rank; 2)"
	recording "twice/b$rank.ezpm" "rank($rank; 2) | .launch += \"b\" | .started = 1000.5 |
		threads([[tally(0; [10])]])"
done
recording twice/child.ezpm 'rank(1; 2) | .pid = 7 | .started = 1002 | threads([[tally(0; [5])]])'
report 0 twice --json
gives '[.jobs, row("e").total]' '[2,20]'
shows err 'run 2 of each rank'
report 0 twice --json --job 1 --by rank
gives '[row("e").total]' '[1,6]'
report 0 twice --job 1
shows out ' 5 r1.p7 '

recording doubt/0.ezpm '.job_certain = false | .unrecorded = 3 | .threads[0].shared_by = 2'
report 0 doubt
shows out 'e \* 1 .*gave no job id.*ran out of memory: 3. Check ulimit -f.*share the totals'

# Processes without ranks are rows of their own.
for pid in 5 6; do recording "plain/$pid.ezpm" ".rank = null | .ranks = null | .pid = $pid"; done
report 0 plain --json --by rank
gives '[.job.missing_ranks, (row("e") | [.rank, .pid])]' '[[],[null,5],[null,6]]'

# Of two snapshots of a process, the later counts.
recording late/0.ezpm '.id = "same" | .finished = false | .written = 1009 | threads([[tally(0; [9])]])'
recording early/0.ezpm '.id = "same" | .finished = false'
for order in "early late" "late early late"; do
	read -ra folders <<<"$order"
	report 0 "${folders[@]}" --json
	gives 'row("e").total' 9
	shows err 'duplicate file'
done

for rank in 1 2 5; do recording "gaps/$rank.ezpm" "rank($rank; 8)"; done
report 0 gaps --json
gives '[.job.missing_ranks, row("e").flags]' '[[[0,0],[3,4],[6,7]],["job-incomplete"]]'
for form in --by=region --svg; do
	report 0 gaps "$form"
	shows out '3 of 8 ranks.*5 ranks missing: 0, 3-4, 6-7'
done

# skips PATTERN: bad/1.ezpm is named with its cause and adds nothing, and rank 0 is reported.
skips() {
	report 1 bad --json
	shows err "skipped bad/1.ezpm: [^:]*$1"
	gives '[.skipped[].file, .job.missing_ranks, row("e").total]' '["bad/1.ezpm",[[1,1]],1]'
	rm -r bad/1.ezpm
}
recording bad/0.ezpm 'rank(0; 2)'
recording whole 'rank(1; 2)'
touch bad/other.txt bad/2.ezpm.tmp
size=$(wc -c <whole)
for kept in 1 34 35 200 $((size - 20)) $((size - 2)); do
	head -c "$kept" whole >bad/1.ezpm && skips 'cut off'
done
touch bad/1.ezpm && skips empty
mkfifo bad/1.ezpm && skips 'not a regular file'
truncate -s 1G bad/1.ezpm && skips 'over the limit'
sed 's/0,1,1,1/0,2,2,2/' whole >bad/1.ezpm && skips 'checksum is wrong'
jq . whole >bad/1.ezpm && skips reformatted
recording bad/1.ezpm '.version = 2' && skips 'version 2'
recording bad/1.ezpm 'rank(1; 2) | .outside = 1' && skips '"outside" is missing or not valid'
for change in '.tallies[1].site = 2' '.tallies[1].intervals = 0' '.tallies[1].exact[0][0] = 1' \
	'.tallies[1].exact[0][1] = 2' '.tallies[1].exact[0][2] = -1' '.tallies[1].cause = 2' \
	'.tallies[1].exact[0][1] = "340282366920938463463374607431768211457"' '.thread = null'; do
	recording bad/1.ezpm "rank(1; 2) | threads([[tally(0; [1]), tally(0; [1])]]) |
		.threads[0] |= ($change)"
	skips 'not valid'
done
recording bad/1.ezpm 'rank(1; 2) | .threads[0].tallies[0] =
	{site: 0, intervals: "9223372036854775807", exact: [[0, 0, 0, 0]]}'
skips 'past the limit'

# Line ends, and blanks at the end, lose nothing.
sed 's/$/\r/' whole >bad/1.ezpm && report 0 bad
head -c -1 whole >bad/1.ezpm && report 0 bad
printf ' \n\n' | cat whole - >bad/1.ezpm && report 0 bad --json
gives 'row("e").total' 2

recording later/0.ezpm '.novelty = [1] | .threads[0].novelty = {} | .events[0].meaning = "new"'
report 0 later

mkdir none
report 1 none
shows err 'no \*.ezpm file in none'
report 1 nowhere
shows err 'cannot read nowhere'
recording idle/0.ezpm '.threads = []'
for form in --by=region --csv --json --svg; do report 1 idle "$form"; done
shows out 'No interval was recorded'
report 2
mv two ezpm-run && report 0 --json && mv ezpm-run two
gives .jobs 2
report 2 two --by host
report 2 two --json --csv
