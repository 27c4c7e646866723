#!/bin/sh
# What takes root and an installed copy: the installed folder, and set-user-ID programs.
# shellcheck source=common.sh
. "${srcdir:?}/tests/plugins/common.sh"

cp "$probe" probe
probe=./probe
lookup ok io::bytes-written
lookup ok puppet::plain EZPM_SOURCE_PATH="$built"
prints 0 '*io::bytes-written*net::lo.bytes-sent*' ezpm list

chown 65534 probe
chmod u+s probe
lookup '-3 *ignores EZPM_SOURCE_PATH*' puppet::plain EZPM_SOURCE_PATH="$built"
lookup ok net::lo.bytes-sent
