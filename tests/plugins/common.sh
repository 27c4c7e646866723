# shellcheck shell=sh
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
built=${builddir:?}/tests/plugins
unset FLAW

# lookup PATTERN NAME [VARIABLE=VALUE]...
probe=$built/probe
lookup() {
	answer=$1 name=$2
	shift 2
	prints 0 "$answer" env "$@" "$probe" "$name"
}
