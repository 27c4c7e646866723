#!/bin/bash
# The conventions that all subcommands keep.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

expect 0 ezpm --version
says out "ezpm $(sed -n 's/^#define EZPM_VERSION "\(.*\)"/\1/p' "$srcdir/include/ezpm.h")"
expect 2 ezpm
expect 2 ezpm lsit
says err "unknown command 'lsit'"

# Each command and option is in the manual.
expect 0 ezpm --help
commands=$(sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p' out)
[[ $commands == *doctor*list*check*explain* ]] || fail "the commands are '$commands'"
for command in $commands; do
	expect 0 ezpm "$command" --help
	mv out help
	expect 0 ezpm help "$command"
	cmp help out || fail "$command has two help texts"
	says out "Usage: ezpm $command"
	says "$srcdir/man/ezpm.1" ".Nm .Cm $command"
	! grep '.\{81\}' out || fail "the help of $command is too wide"
	says "$srcdir/man/ezpm.1" ".Ss $command"
	awk -v own=".Ss $command" '/^\.S[hs] / { keep = $0 == own || $0 == ".Sh DESCRIPTION" } keep' \
		"$srcdir/man/ezpm.1" >section
	options=$(grep -o '^ *\(-., \)\?--[a-z-]*' out | sed 's/.*--//')
	for option in $options; do
		shows section "Fl -$option "
	done
	expect 2 ezpm "$command" --no-such-option
	says err "unknown or ambiguous option '--no-such-option'"
	[[ ! -s out ]] || fail "$command put its complaint on stdout"
done
expect 2 ezpm list --cpu
says err "needs a value"
expect 2 ezpm list --json=yes
says err "takes no value"
expect 2 ezpm list --with --json
says err "needs an event"
expect 2 ezpm list --names --json
says err "either --names or --json"
expect 2 ezpm doctor extra
says err "unexpected argument 'extra'"
says err "Try 'ezpm doctor --help'."

# Lists of events, as people type them.
for list in 'task-clock cs faults' 'task-clock,cs,faults' 'task-clock, cs, faults'; do
	read -ra words <<<"$list"
	expect 0 ezpm check --json "${words[@]}"
	json '.passes == [["task-clock", "cs", "faults"]]'
done
expect 0 ezpm check --json $' Task-Clock ,\tCS\r\n'
json '.passes == [["Task-Clock", "CS"]]'
expect 1 ezpm check --json 'none/a=1,b=2/u,mem:0x1000/8:w,mem:0x1008/8,none/c=3,d/'
json '[.events[].name] == ["none/a=1,b=2/u", "mem:0x1000/8:w", "mem:0x1008/8", "none/c=3,d/"]'
for list in '' ' ' ',' 'cs,,faults' "$(printf 'x%.0s' {1..1025})"; do
	expect 2 ezpm check "$list"
done
expect 2 ezpm check
expect 2 ezpm explain

# Users' text stays text.
for each in '1 check' '1 explain' '1 list --with' '2 list --cpu'; do
	read -ra words <<<"$each"
	expect "${words[0]}" ezpm "${words[@]:1}" $'a\e[31m"\xff%s'
	cat err >>out
	shows out '\[31m".*%s'
	! LC_ALL=C grep -q $'[\e\xff]' out || fail "${words[*]:1} passed on a control character"
done
expect 1 ezpm check --json $'a\e"\\' $'b\xff' 'é'
json '[.events[].name] == ["a\u001b\"\\", "b\\xff", "é"]'
for locale in C C.UTF-8 POSIX no_SUCH.locale; do
	expect 1 env LC_ALL=$locale ezpm explain --json 'é' cs
	json '[.events[].name] == ["é", "cs"]'
	mv out "$locale.json"
	cmp C.json "$locale.json" || fail "the JSON depends on the locale"
done

for option in '' --help; do
	! ezpm list ${option:+"$option"} >/dev/full 2>err || fail "a full disk went unnoticed"
	says err "cannot write"
done
