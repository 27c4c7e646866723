#!/bin/bash
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
[[ -e /usr/share/i18n/locales/tr_TR ]] || skip "needs the sources in the package locales"

localedef -i tr_TR -f ISO-8859-9 "$PWD/tr_TR"
LOCPATH=$PWD "${builddir:?}/tests/names/typing" tr_TR
