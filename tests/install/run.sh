#!/bin/bash
# run.sh install TARBALL [REGEX]    installs from the tarball and from a clone, and builds on both
# run.sh packages TARBALL [REGEX]   builds and tries the packages, and the oldest toolchain
# With a regular expression, only the cases whose names match are run.
set -uo pipefail
suite=$1 tarball=$2 only=${3:-.}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
chmod 755 "$scratch"
unset MAKEFLAGS MAKELEVEL MFLAGS LD_LIBRARY_PATH PKG_CONFIG_PATH DESTDIR CC CFLAGS LDFLAGS FC
export LC_ALL=C

# shellcheck source=cases.bash
. "${srcdir:?}/tests/install/cases.bash"
# shellcheck source=packages.bash
. "$srcdir/tests/install/packages.bash"

# run CASE [INSTALLATION] runs a function in a folder of its own, up to its first failing command.
run() {
	local name=${2:+$2-}${1//_/-} status started=$SECONDS
	[[ $name =~ $only ]] || return 0
	mkdir "$scratch/$name"
	(
		set -ex
		cd "$scratch/$name"
		prefix=$scratch/prefixes/${2:-}
		export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
		"$1"
	) >"$scratch/$name.log" 2>&1
	status=$?
	if ((status == 0)); then
		echo "PASS: $name ($((SECONDS - started)) s)"
	else
		echo "FAIL: $name"$'\n'"$(tail -n 30 "$scratch/$name.log" | sed 's/^/    /')"
		touch "$scratch/failed"
	fi
}

mkdir -m 1777 "$scratch/prefixes"
cc -O2 -c "$srcdir/tests/fortran/work.c" -o "$scratch/work.o" || exit

if [[ $suite == packages ]]; then
	(
		run debian_packages
		run spack_syntax
		run compiles_with_musl
		run newest_valgrind
	) &
	run rpm_packages
	for case in oldest_toolchain lmod; do
		run "$case" old
	done
else
	(
		run missing_libpfm4
		run install_with_only_a_c_compiler tarball
		for case in c89 c11 cxx static_c static_pie fortran_externals fortran_with_lto \
			flang_module cmake_project missing_simulator; do
			run "$case" tarball
		done
		run external_project
	) &
	run install_from_git clone
	for case in needs_only_libc_and_libpfm c11 fortran_module static_fortran flang_module regions \
		environment_modules staged_and_uninstalled; do
		run "$case" clone
	done
	run missing_recorder
fi
wait
[[ ! -e $scratch/failed ]]
