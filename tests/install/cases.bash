# shellcheck shell=bash
# The cases of run.sh. Each has $prefix, and pkg-config set to look there.
# shellcheck disable=SC2046,SC2086,SC2154 # flags are split into words, as on a user's command line

program=$srcdir/tests/install/program.c
fortran=$srcdir/tests/fortran
work=$scratch/work.o
regions=$srcdir/tests/regions
strict='-O2 -Wall -Wextra -pedantic-errors -Werror'

unpack() {
	tar -xf "$tarball" --strip-components=1
}

# With -Ihidden, configure takes the header for missing.
hide() {
	mkdir -p "$(dirname "hidden/$1")"
	echo '#error not installed' >"hidden/$1"
}

missing_libpfm4() {
	unpack
	hide perfmon/pfmlib.h
	./configure --disable-fortran CPPFLAGS=-Ihidden >output 2>&1 && return 1
	grep 'libpfm4-dev' output
	grep 'libpfm-devel' output
}

install_with_only_a_c_compiler() {
	local tool tools=() as_user=()
	for tool in /usr/bin/*; do
		case ${tool##*/} in
		*fortran* | f77 | f95 | flang* | *++* | mpi* | *pkg*conf* | auto* | aclocal* | libtool* | \
			python* | perl* | m4 | git) ;;
		*) tools+=("$tool") ;;
		esac
	done
	mkdir bin
	ln -s "${tools[@]}" bin
	unpack
	if ((EUID == 0)); then
		chown -hR 65534 .
		as_user=(setpriv --reuid=65534 --regid=65534 --clear-groups)
	fi

	"${as_user[@]}" env PATH="$PWD/bin" sh -ec \
		"./configure --prefix=$prefix CFLAGS='-O0 -flto' >summary; make install"
	grep 'Fortran ezpm.mod  *no' summary
	grep 'MPI example  *no' summary
	[[ ! -e $prefix/include/ezpm.mod ]]
	rm -rf ./*
}

install_from_git() {
	git clone -q "$srcdir" source
	(cd source && autoreconf -i)
	source/configure --prefix="$prefix" CFLAGS=-O0
	make -j2 install
	[[ -z $(git -C source status --porcelain) ]]
	make -s install DESTDIR="$scratch/stage" prefix=/opt/ezpm
	cp -a "$scratch/stage" "$scratch/uninstalled"
	make -s uninstall DESTDIR="$scratch/uninstalled" prefix=/opt/ezpm
	rm -rf ./*
}

needs_only_libc_and_libpfm() {
	readelf -d "$prefix/lib/libezpm.so" | grep NEEDED >needed
	grep libpfm needed
	[[ -z $(sed -E '/\[(libc|libpfm|libpthread|libdl|ld-linux.*)\.so/d' needed) ]]
}

counts_100() {
	[[ $("${1:-./a.out}") == 'result 100 100' ]]
}

binds_at_load() {
	readelf -d "${1:-a.out}" | grep NOW
}

c89() {
	cc -std=c89 $strict "$program" "$work" $(pkg-config --cflags --libs ezpm)
	counts_100
}

c11() {
	cc -std=c11 $strict "$program" "$work" $(pkg-config --cflags --libs ezpm)
	counts_100
	binds_at_load
	ldd a.out | grep "$prefix/lib/libezpm.so"
}

cxx() {
	for standard in c++98 c++20; do
		c++ -std=$standard $strict "$work" -x c++ "$program" $(pkg-config --cflags --libs ezpm)
		counts_100
	done
}

static_c() {
	cc -static "$program" "$work" $(pkg-config --static --cflags --libs ezpm)
	readelf -d a.out | grep 'no dynamic section'
	counts_100
}

static_pie() {
	cc -static-pie "$program" "$work" $(pkg-config --static --cflags --libs ezpm)
	counts_100
	cc -static-pie "$regions"/{marks,touch}.c $(pkg-config --static --cflags --libs ezpm-regions)
	[[ $(./a.out) == '0 0 0' ]]
	# The same flags also serve a program that is not static.
	cc "$program" "$work" $(pkg-config --static --cflags --libs ezpm ezpm-regions)
	counts_100
}

fortran_with_lto() {
	local flags=(-O1 -flto -Werror=lto-type-mismatch -static "-I$fortran")
	readelf -S "$prefix/lib/libezpm.a" | grep -c gnu.lto_
	gfortran "${flags[@]}" "$fortran/externals.F" "$work" $(pkg-config --static --cflags --libs ezpm)
	./a.out | grep -x 'result 0 0 0 300'
	gfortran "${flags[@]}" "$prefix/include/ezpm.f90" "$fortran/module.f90" "$work" \
		$(pkg-config --static --libs ezpm)
	./a.out
	cc -c "$regions/touch.c"
	gfortran "${flags[@]}" "$prefix/include/ezpm_regions.f90" "$regions/marks.F90" touch.o \
		$(pkg-config --static --libs ezpm-regions)
	./a.out
}

missing_simulator() {
	"$prefix/bin/ezpm" simulate true 2>err && return 1
	grep 'built without its simulator.*valgrind' err
}

missing_recorder() {
	local command
	unpack
	./configure --disable-shared --disable-fortran CFLAGS=-O0
	make ezpm
	for command in record measure compare; do
		./ezpm $command true 2>err && return 1
		grep "without '$command'.*leave out --disable-shared" err
	done
}

# measures PROGRAM REGION FAULTS: with the ezpm on the PATH.
measures() {
	rm -rf run
	ezpm measure -e page-faults -o run -- "$1"
	ezpm report --json run | jq -e --arg region "$2" --argjson faults "$3" \
		'[.rows[] | select(.region == $region and .event == "page-faults").total - $faults] |
		length == 1 and .[0] >= 0 and .[0] <= 4'
}

regions() {
	PATH=$prefix/bin:$PATH
	cc "$regions"/{marks,touch}.c $(pkg-config --cflags --libs ezpm-regions)
	measures ./a.out solve/sweep 2000
	cc -c "$regions/touch.c"
	gfortran "$regions/marks.F90" touch.o $(pkg-config --cflags --libs ezpm-regions)
	./a.out
	cc "$regions/markers.c" touch.o $(pkg-config --cflags --libs ezpm-likwid)
	./a.out
	gfortran "$regions/markers.f90" touch.o $(pkg-config --cflags --libs ezpm-likwid)
	./a.out
}

fortran_externals() {
	gfortran "-I$fortran" "$fortran/externals.F" "$work" $(pkg-config --cflags --libs ezpm)
	./a.out | grep -x 'result 0 0 0 300'
}

fortran_module() {
	gfortran "$fortran/module.f90" "$work" $(pkg-config --cflags --libs ezpm)
	./a.out
}

static_fortran() {
	gfortran -static "$fortran/module.f90" "$work" $(pkg-config --static --cflags --libs ezpm)
	./a.out
}

# Another compiler's ezpm.mod may be installed, and must not get in the way.
flang_module() {
	local flang
	flang=$("$fortran/find-flang")
	$flang -fsyntax-only "$(pkg-config --variable=includedir ezpm)/ezpm.f90"
	$flang "$fortran/module.f90" "$work" $(pkg-config --cflags --libs ezpm)
	./a.out
}

cmake_project() {
	cmake -S "$srcdir/tests/install" -B . -DCMAKE_PREFIX_PATH="$prefix"
	cmake --build .
	counts_100 ./in_c
	binds_at_load in_c
	./in_fortran
	[[ $(./marks) == '0 0 0' ]]
}

# The manual's snippet, as it stands there.
external_project() {
	mkdir vendor
	cp "$tarball" vendor
	{
		echo 'cmake_minimum_required(VERSION 3.13)'
		echo 'project(vendoring C)'
		echo "add_executable(program $program $work)"
		awk '/^include.ExternalProject/ { shown = 1 } /^```/ { shown = 0 } shown' "$srcdir/docs/installing.md"
		echo "add_executable(marks $regions/marks.c $regions/touch.c)"
		echo 'target_link_libraries(marks PRIVATE ezpm::regions)'
	} >CMakeLists.txt
	cmake -S . -B build -DCMAKE_C_FLAGS=-O0
	cmake --build build
	counts_100 build/program
	binds_at_load build/program
	[[ $(build/marks) == '0 0 0' ]]
}

environment_modules() {
	loads_modules "${MODULESHOME:-/usr/share/modules}/init/bash"
}

# loads_modules INIT_SCRIPT
loads_modules() {
	unset PKG_CONFIG_PATH MANPATH
	set +ux
	# shellcheck disable=SC1090
	. "$1"
	module use "$prefix/share/modulefiles"

	module load histx
	${cc:-cc} $HISTX_INC "$program" "$work" $HISTX_LIB
	counts_100
	${fc:-gfortran} "-I$fortran" '-DRESULTS=INTEGER*4' "$fortran/externals.F" "$work" $HISTX_LIB
	./a.out | grep -x 'result 0 0 0 300'
	module unload histx
	[[ -z $HISTX_LIB ]]

	module load ezpm
	${fc:-gfortran} $EZPM_INC "$fortran/module.f90" "$work" $EZPM_LIB
	./a.out
	binds_at_load
	[[ $(pkg-config --variable=prefix ezpm) == "$prefix" ]]
	[[ $PATH == "$prefix/bin:"* && $MANPATH =~ ^"$prefix/share/man"::?$ ]]
}

staged_and_uninstalled() {
	local staged=$scratch/stage/opt/ezpm
	[[ -z $(find "$scratch/stage" ! -type d ! -path "$staged/*") ]]
	grep -rIl "$scratch/stage" "$staged" && return 1
	grep -x 'prefix=/opt/ezpm' "$staged/lib/pkgconfig/ezpm.pc"
	grep -F /opt/ezpm/lib/ezpm/sources "$staged/lib/libezpm.so"
	grep -F /opt/ezpm/lib/ezpm/sources "$staged/bin/ezpm"
	[[ -z $(find "$scratch/uninstalled" ! -type d) ]]

	export PKG_CONFIG_PATH=$staged/lib/pkgconfig
	cc "$program" "$work" $(pkg-config --define-prefix --cflags --libs ezpm)
	ldd a.out | grep "$staged/lib/libezpm.so"
	counts_100
}
