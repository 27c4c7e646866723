#!/bin/bash
# Every link in the manual leads to a file, and to a heading in it. The README lists every page.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

anchors() {
	sed -n '/^`\{3\}/,//d; s/^##* //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

for page in "$srcdir"/{README,NEWS}.md "$srcdir"/docs/*.md; do
	while IFS='#' read -r file anchor; do
		target=${file:+${page%/*}/$file}
		target=${target:-$page}
		[[ -e $target ]] || echo "${page##*/}: there is no $file"
		[[ -z $anchor ]] || anchors "$target" | grep -xF -e "$anchor" >/dev/null ||
			echo "${page##*/}: ${target##*/} has no heading $anchor"
	done < <(grep -oE '\]\([^):]+\)' "$page" | tr -d ']()')
done >out
[[ ! -s out ]] || fail "there are broken links"

for page in "$srcdir"/docs/*.md; do
	says "$srcdir/README.md" "(docs/${page##*/}"
done
for picture in "$srcdir"/docs/*.svg; do
	grep -qF "(${picture##*/})" "$srcdir"/docs/*.md || fail "no page shows ${picture##*/}"
done
