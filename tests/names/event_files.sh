#!/bin/bash
# The format of event files, as people write and save them, and their errors.
# shellcheck source=explain.bash
. "${srcdir:?}/tests/names/explain.bash"
mkdir events
export EZPM_EVENT_PATH=events
file=events/site.events

cat >sound <<'END'
# A site's names.
[intel family=6 model=0x55 stepping=0-4]
taken = event=0xc4,umask=0x20 ; Taken branches; # all of them
Stalls.Total = EVENT=163, umask=4, cmask=4, inv, edge=1   # a comment; no description
remote = event=0xb7,umask=1,offcore_rsp=0x3fb8000091,counters=0xf
sum = 2*r01c7 + 4 * event=0xc7,umask=4 - config=0x2c7
FP_OPS_RETIRED = r0001

[ Intel family = 6 model = 0x4e - 0x55, 0x8f stepping = 5-15 ]
taken = r40c4

[intel family=6 model=0x97,0x9a]
taken = r20c4
large = r01c7
[intel family=6 model=0x97,0x9a core=efficiency]
taken = rc0c4
FP_OPS_DOUBLE = 2 * r01c8

[intel family=6 model=0x3c]
FP_OPS_RETIRED = 8 * r07c6
[amd family=0x19 model=0-0xf,0x20-0x5f]
taken = event=0x1c4,umask=2
[arm implementer=0x41 part=0xd0c]
taken = event=0x8107
[power model=10]
taken = event=0x200fa
END
cp sound $file
cpu=skx
encodes taken 0x20c4 stalls.total 0x48404a3 STALLS:TOTAL:u 0x48404a3 STALLS_TOTAL 0x48404a3 \
	cpu/taken/k 0x20c4 skx::taken 0x20c4 cpu/taken,cmask=1/ 0x10020c4 \
	remote 0x1b7/0x3fb8000091 sum '2*0x1c7 4*0x4c7 -1*0x2c7'
json '.events[0] | [.kind, .file, .line, .description] ==
	["file", "events/site.events", 3, "Taken branches; # all of them"]'
json '.events[1].description == "" and (.events[4].encodings[0] | .kernel and (.user | not))'
expect 0 ezpm explain --cpu skx taken FP_OPS_RETIRED
says out "Defined in events/site.events:3"
lacks out "site.events:7"
expect 0 ezpm list --cpu skx --names 'all of them'
equal "$(cat out)" taken
refuses UNKNOWN_EVENT takn "the nearest name is taken" cpu/sum,cmask=1/ "cannot be added" \
	STALLS:TOTAL:c=1:i=1 "as in cpu/stalls:total,cmask=1" stalls "a unit mask, as in Stalls.Total"
encodes cpu/stalls:total,any/ 0x4a404a3
refuses UNSUPPORTED large "site.events:14 defines it, but not for this CPU"
cpu=clx encodes taken 0x40c4
cpu=adl encodes taken 'core:0x20c4 atom:0xc0c4' large core:0x1c7 cpu_atom/taken/ atom:0xc0c4 \
	adl_grt::taken atom:0xc0c4 FP_OPS_DOUBLE 'core:0x1c7 core:2*0x4c7 core:4*0x10c7 atom:2*0x1c8'
cpu=hsw encodes FP_OPS_RETIRED '8*0x7c6' PAPI_FP_OPS '8*0x7c6'
cpu=amd64_fam19h_zen3 encodes taken 0x1000002c4
cpu=arm_n1 encodes taken 0x8107
cpu=power10 encodes taken 0x200fa
cpu=amd64_fam19h_zen4 refuses UNSUPPORTED taken "not for this CPU"

# As editors save it.
for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' '1d; 2s/^/\xef\xbb\xbf/' 's/ /\t/g; s/^/  /; s/$/ /' \
	's/.*/\U&/' 's/Taken/Gen\xe9/' G; do
	sed "$edit" sound >$file
	encodes taken 0x20c4 sum '2*0x1c7 4*0x4c7 -1*0x2c7'
done
tr '\n' '\r' <sound >$file
encodes taken 0x20c4
printf '[intel family=6 model=0x55]\r\n\r\nlast=r1' >$file
encodes last 0x1
json '.events[0].line == 3'

# A flaw costs its own name, and no other.
cat >$file <<END
early = r1
[intel family=6 model=0x55]
field = evnt=1
wide = event=0x100
empty =
dangling = r1 +
fraction = 0.5 * r1
negative = -r1
many = r1+r2+r3+r4+r5+r6+r7
mask = r1,counters=0
twice = event=1,event=2
long = r1$(printf '%1030s' +r2)
pasted = r1 $(printf '\302\240')
no_sign r1
1st = r1
good is what follows
good = r2
[intel model=0x55]
unplaced = r1
intel family=6 model=0x8f
unbracketed = r1
[intel family=6 model=0x55]
after = r3
END
refuses SYSTEM early 'site.events:1: a definition needs a section' field ":3: the term 'evnt'" \
	wide ':4: the term' empty ':5: an encoding is missing' dangling ':6: an encoding is missing' \
	fraction ':7: a weight is a whole number' negative ':8: a sum needs' many ':9: a sum has at most 6' \
	mask ':10: counters takes' twice ':11: the term' long ':12: a sum has at most 1,024' \
	pasted ':13: a character' no_sign ':14: a line should be' 1st ':15: a name starts' \
	unplaced ':18: the section should be' unbracketed ':20: a section starts with'
encodes good 0x2 after 0x3 cycles 0/0x0
expect 0 ezpm list --cpu skx --json
json '[.problems[] | capture("events:(?<line>[0-9]+):").line | tonumber] | sort ==
	[1, range(3; 17), 18, 20]'

# The first part of each of these would count something else.
cat >$file <<END
[intel family=6 model=0x55]
comma = event=0xc4,
	inv
plus = r1
	+ 2 * r2 ; Wrapped.
minus = r1

	- r2
field = event=0xc4
	umask=0x20
semicolon = event=0xc4;umask=0x20
spaced = event=0xc4; umask=0x20 ; Taken.
tight = r1;Counts with cmask=0.
ruled = r2 ; a=b
---------
capitals = EVENT=0xc4
	UMASK=0x20
blanks = event = 0xc4
	umask = 0x20, inv
extra = event=0xb7,umask=1
	offcore_rsp=0x10001
switch = event=0xc4,cmask=1
	inv
before = r3
frontend = 2 * r4
END
refuses SYSTEM comma ':2: a field is missing' plus ':4: a definition must be on one line' \
	minus ':6: a definition must' field ':9: a definition must' semicolon ':11: a comma joins' \
	spaced ':12: a comma joins' capitals ':16: a definition must' blanks ':18: a definition must' \
	extra ':20: a definition must' switch ':22: a definition must'
encodes tight 0x1 ruled 0x2 before 0x3 frontend '2*0x4'

# A file that cannot be read is named when a name is missing.
cp sound events/sound.events
unreadable() {
	encodes taken 0x20c4
	refuses UNKNOWN_EVENT missing "site.events: $1"
	rm -r $file
}
iconv -t UTF-16 sound >$file
cpu=knl refuses UNSUPPORTED FP_OPS_RETIRED "save it as UTF-8"
unreadable "it has zero bytes"
mkfifo $file
unreadable "it is not a regular file"
ln -s nowhere $file
unreadable "it cannot be read"
truncate -s 17M $file
unreadable "it is larger than 16 MiB"
{ echo '[intel family=6 model=0x55]' && seq -f 'e%g = r1' 100000; } >$file
encodes e100000 0x1
echo 'more = r1' >>$file
unreadable "it has over 100,000 definitions"

EZPM_EVENT_PATH=sound encodes taken 0x20c4
