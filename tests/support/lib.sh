# shellcheck shell=dash
# The helpers of every shell test, for bash and for busybox sh. A test that sources this file runs
# in an empty folder of its own, finds the built ezpm on its PATH, and ends at the first failure.
# shellcheck disable=SC3040 # both shells have pipefail
set -euo pipefail
: "${srcdir:?}" "${builddir:?}"
[ -n "${EZPM_TEST_GUEST:-}" ] || PATH=$builddir:$PATH
unset EZPM_MULTIPLEX EZPM_USER_READ EZPM_SOURCE_PATH EZPM_RECORD_EVENTS EZPM_QUIET \
	EZPM_EVENT_PATH LIBPFM_FORCE_PMU NO_COLOR

scratch=$(cd "$(mktemp -d)" && pwd -P)
trap 'kill -KILL $(jobs -p) 2>/dev/null || :; rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
	local line=''
	[ -z "${BASH_VERSION:-}" ] || eval 'line=" at line ${BASH_LINENO[-2]}"'
	echo "FAILED$line: $*" >&2
	head -n 60 out err >&2 2>/dev/null || :
	exit 1
}

skip() {
	echo "SKIPPED: $*"
	exit 77
}

# need PROGRAM [PACKAGE]
need() {
	command -v "$1" >/dev/null || skip "needs $1, from the package ${2:-$1}"
}

need_breakpoints() {
	[ -n "$(echo mem:0x1000/8:w | "$builddir/tests/cli/accepted")" ] || skip "no breakpoint can be set here"
}

# expect STATUS COMMAND...: leaves the command's output in the files out and err.
expect() {
	local wanted="$1" status=0
	shift
	# Through a pipe, messages get past a limit on file size, and a child's last words are awaited.
	{ "$@" >out; } 2>&1 | cat >err || status=$?
	[ "$status" = "$wanted" ] || fail "$* exited with $status, not $wanted"
}

# prints STATUS GLOB COMMAND...: the glob matches all that the command prints, which stays in $output.
prints() {
	local wanted="$1" glob="$2" status=0
	shift 2
	output=$("$@" 2>&1) || status=$?
	# shellcheck disable=SC2254
	case $status:$output in
	"$wanted":$glob) ;;
	*) fail "$(printf '%s\nwanted %s: %s\ngot %s: %s' "$*" "$wanted" "$glob" "$status" "$output")" ;;
	esac
}

# In says, lacks and shows, a line break or a run of blanks counts as one blank.
unwrapped() {
	tr -s ' \n' ' ' <"$1"
}

# says FILE TEXT
says() {
	unwrapped "$1" | grep -F -e "$2" >/dev/null || fail "$1 lacks '$2'"
}

# lacks FILE TEXT: an empty file would prove nothing, so it fails too.
lacks() {
	[ -s "$1" ] || fail "$1 is empty"
	! unwrapped "$1" | grep -F -e "$2" >/dev/null || fail "$1 has '$2'"
}

# shows FILE REGEX
shows() {
	unwrapped "$1" | grep -E -e "$2" >/dev/null || fail "$1 does not match '$2'"
}

# has_line REGEX TEXT
has_line() {
	printf '%s\n' "$2" | grep -E -e "$1" >/dev/null || fail "no line matches '$1' in: $2"
}

# equal GOT WANTED
equal() {
	[ "$1" = "$2" ] || fail "got '$1', not '$2'"
}

# between WHAT NUMBER LEAST MOST
between() {
	echo "$1: $2"
	{ [ "$2" -ge "$3" ] && [ "$2" -le "$4" ]; } || fail "$1 is '$2', not $3 to $4"
}

# json FILTER: the jq filter is true of the file out.
json() {
	# By its status alone, jq 1.6 would pass an empty file.
	[ -s out ] || fail "there is no JSON to test for: $1"
	jq -e ".version == 1 and ($1)" out >/dev/null || fail "not true: $1"
}

# eventually TEXT COMMAND...: waits up to 30 s until the command prints just that.
eventually() {
	local wanted="$1" deadline=$(($(date +%s) + 30)) got
	shift
	while got=$("$@" 2>&1) || :; [ "$got" != "$wanted" ]; do
		[ "$(date +%s)" -lt $deadline ] || fail "'$*' still gives '$got', not '$wanted'"
		sleep 0.1
	done
}

# with_ezpm COMPILER ARGUMENT...: compiles and links as a user does, against the build folder.
with_ezpm() {
	local libs="$builddir/.libs" before='' after='-lpfm -pthread -ldl'
	if [ -e "$libs/libezpm.so" ]; then
		# A library that was built with sanitizers needs their runtimes, and needs them first.
		before=$(ldd "$libs/libezpm.so" | awk '/san[.-]/ { print $3 }') after=''
	fi
	# Sanitizers would report the leaks of the OpenMP, MPI and Fortran runtimes.
	# A library among the arguments comes before their runtimes, which does no harm.
	export ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0:verify_asan_link_order=0"
	# shellcheck disable=SC2086 # lists of words
	"$@" -Wl,--push-state,--no-as-needed $before -Wl,--pop-state \
		"-L$libs" -lezpm $after "-Wl,-z,now,-rpath,$libs"
}

# build_c 'COMPILER' PROGRAM ARGUMENT...
build_c() {
	local compiler="$1"
	shift
	# shellcheck disable=SC2086 # a compiler may come with flags
	with_ezpm $compiler -O2 -D_GNU_SOURCE "-I$srcdir/include" "-I$srcdir/tests" -o "$@"
}

# Lets Open MPI run on this host alone, as any user, on however few cores.
use_local_mpi() {
	export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMP_WAIT_POLICY=passive
	export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
	export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_plm_rsh_agent=false
}
