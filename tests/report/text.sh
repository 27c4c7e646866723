#!/bin/bash
# Names stay text in every form, whatever they hold.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"
need xmllint libxml2-utils

# The last bytes are a C1 control, a character that XML forbids, and one that is no UTF-8.
# shellcheck disable=SC2016
recording odd/0.ezpm '"=1+1,\"<b>&%1B[2J%0A%25s%C2%9B%EF%BF%BF%FF" as $odd |
	.job = $odd | .host = $odd | .program = $odd | .modules[0].path = $odd | .causes[0] = $odd |
	.sites[0][0][2] = $odd | .dropped = [{name: "d\($odd)", cause: 0}] |
	.events = [event($odd; null) + {unit: $odd}, event(" @x", "-x", "+x", "%09x", "gr%C3%BCn"; null)] |
	threads([[tally(0; [1, 1, 1, 1, 1, 1]), {site: 0, intervals: 1, failed: [[0, 0]]}]])'

for locale in C C.UTF-8; do
	for form in --by=region --details --markdown --by=rank --by=thread --jobs --csv --json --svg; do
		LC_ALL=$locale report 0 odd "$form"
		iconv -f UTF-8 -t UTF-16 out err >/dev/null || fail "$form is not UTF-8"
		! LC_ALL=C grep -q $'[\001-\037]\\|\302\233' out err || fail "$form has controls"
		shows out '%s'
	done
	xmllint --noout out || fail "the SVG is not XML"
	[[ $(xmllint --xpath 'count(//*[local-name() = "b"])' out) == 0 ]] || fail "a name is markup"
done
shows out '&#60;b&#62;&#38;.*grün'

report 0 odd --json
gives '.rows[0].event' '"=1+1,\"<b>&\u001b[2J\n%s\\xc2\\x9b\\xef\\xbf\\xbf\\xff"'
gives '.rows[5].event' '"grün"'

report 0 odd --csv
shows out ",\"'=1\\+1,\"\"<b>.*,\"' @x\",.*,\"'-x\",.*,\"'\\+x\",.*,\"\\\\x09x\",.*,\"grün\","
[[ $(sed 's/"[^"]*"//g; s/[^,]//g' out | uniq -c | tr -d ' ,') == 8 ]] ||
	fail "the CSV is not 8 lines of equally many fields"

# Named regions, with characters that would reorder or break a line.
recording names/0.ezpm '.regions = [region("a%E2%80%AEb%E2%81%A6c%E2%80%A8d"; null),
		region("=<b>gr%C3%BCn%1B"; 0)] | .program = .regions[0].name |
	named([[timed(0; 2; 1), timed(1; 1; 1)]])'
for form in --by=region --by=rank --all-jobs --jobs --csv --svg; do
	report 0 names "$form"
	says out 'a\xe2\x80\xaeb\xe2\x81\xa6c\xe2\x80\xa8d'
	! LC_ALL=C grep -q $'\342\200\256\\|\033' out err || fail "$form has controls"
done
LC_ALL=C report 0 names --svg
xmllint --noout out || fail "the SVG is not XML"
says out '=&#60;b&#62;grün\x1b'
LC_ALL=C report 0 names --markdown --details
says out '/=&lt;b\>grün\\x1b |'
report 0 names --json
gives '.rows[1].name' '"=<b>grün\u001b"'
says out 'a\u202Eb'

# Markdown holds no markup of the user's, and none of the command's arguments.
# shellcheck disable=SC2016
for run in 1 2; do
	recording "pasted/$run.ezpm" ".job = \"j$run\" | .command = [\"app\", \"--token=secret$run\"] |"'
		.regions = [region("a|b", "[x](http://www.y) *z* `c` @d"; null)] |
		named([[timed(0; 2; 2), timed(1; 1; 1)]])'
done
report 0 pasted --all-jobs
says out secret1
report 0 pasted --all-jobs --markdown
lacks out secret
# shellcheck disable=SC2016
says out '| SHARE | TOTAL | SPREAD | REGION | |--:|--:|--:|---| | 67% | 2 | 0% | a\|b &amp; | | 33% | 1 | 0% | \[x\](http\://www\.y) \*z\* \`c\` \@d &amp; |'
