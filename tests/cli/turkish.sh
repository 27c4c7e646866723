#!/bin/bash
# The command in a locale where I is not the capital of i.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
[[ -e /usr/share/i18n/locales/tr_TR ]] || skip "needs the sources in the package locales"

localedef -i tr_TR -f ISO-8859-9 "$PWD/tr_TR"
expect 0 env LC_ALL=C ezpm list --json --cpu skx INST
json '.events | length > 0'
mv out C.json
LOCPATH=$PWD LC_ALL=tr_TR ezpm list --json --cpu skx INST >out
cmp C.json out || fail "in Turkish, the search or the categories differ"
