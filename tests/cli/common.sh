# shellcheck shell=sh
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"

# The list has just those names that the shared library takes beside the given events.
agrees_with_library() {
	ezpm list --all --names >everything 2>err
	for event; do
		grep -vixF -e "$event" everything >rest
		mv rest everything
	done
	"$builddir/tests/cli/accepted" "$@" <everything >accepted
	expect 0 ezpm list --names ${1:+--with} "$@"
	diff accepted out || fail "the list differs from what the library accepts beside '$*'"
}
