#!/bin/bash
# Every call has a man page, bash completes every option, and the README's figures are current.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
# shellcheck source=../../src/cli/ezpm.bash
. "$srcdir/src/cli/ezpm.bash"

calls=$(cat "$srcdir"/include/ezpm{,_diag,_region}.h | grep -oE '\bezpm_[a-z_]*[a-z]\(' | tr -d '(' | sort -u)
between calls "$(wc -l <<<"$calls")" 11 99
for call in $calls; do
	[[ -e $srcdir/man/$call.3 ]] || fail "$call has no man page"
	says "$srcdir/man/ezpm.7" "Xr $call 3"
done

completions() {
	COMP_LINE=$1 COMP_POINT=${#1} COMPREPLY=()
	_ezpm ezpm "${1##* }" || true
	printf '%s\n' "${COMPREPLY[@]}"
}

commands=$(completions 'ezpm ')
between commands "$(wc -l <<<"$commands")" 10 99
for command in $commands; do
	offered=$(completions "ezpm $command --")
	for option in $(ezpm "$command" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -oE -e '--.*'); do
		has_line "^$option\$" "$offered"
	done
done

read -r ours papis < <(awk -F '|' '/^. .instructions., .cycles. \|/ { print $3, $5; exit }' \
	"$srcdir/docs/performance.md")
shows "$srcdir/README.md" "take $ours instructions\. PAPI [0-9.]+'s two reads take $papis,"
