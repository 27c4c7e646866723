# shellcheck shell=bash
# The cases of run.sh for packages and old systems. They use the helpers of cases.bash.
# shellcheck disable=SC2046,SC2086,SC2154 # flags are split into words, as on a user's command line

version=${tarball##*libezpm-}
version=${version%.tar.gz}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/libezpm

# What a user does once the packages are installed.
use_packages() {
	[[ $(ezpm --version) == "ezpm $version" ]]
	cc "$program" "$work" $(pkg-config --cflags --libs ezpm)
	counts_100
	[[ $(readelf -d a.out) != *PATH* ]]
	ezpm check io::bytes-written
	cc "$regions"/{marks,touch}.c $(pkg-config --cflags --libs ezpm-regions)
	measures ./a.out solve/sweep 2000
	cc -O2 "$first" $(pkg-config --cflags --libs ezpm)
	ezpm simulate ./a.out | grep '^2000000 FLOPs'
}

# installed ROOT VARIABLE=VALUE...: runs use_packages where that tree lies over /usr, for it alone.
installed() {
	export -f use_packages counts_100 measures
	export program work regions version first=$srcdir/examples/first.c
	# shellcheck disable=SC2016 # for the inner shell
	env -u PKG_CONFIG_PATH PATH=/usr/bin:/bin "${@:2}" unshare --map-root-user --mount bash -exuc \
		'mount -t overlay -o "lowerdir=$0/usr:/usr" overlay /usr; use_packages' "$PWD/$1"
}

debian_packages() {
	local package
	mkdir source
	(
		cd source || exit
		unpack
		cp -r packaging/debian .
		DEB_BUILD_OPTIONS='noopt noautodbgsym' dpkg-buildpackage -b -uc -us -z1
	)
	rm -rf source
	# That warning is for uploads to Debian's own archive.
	lintian --fail-on error,warning --suppress-tags initial-upload-closes-no-bugs ./*.changes
	dpkg-deb -f "libezpm1_$version"-*.deb Depends | grep -xE 'libc6 \([^)]*\), libpfm4 \([^)]*\)'
	[[ $(dpkg-deb -f libezpm-regions1_*.deb Depends) =~ ^(libc6[^,]*)?$ ]]
	for package in *.deb; do
		dpkg-deb -x "$package" root
	done
	installed root
	rm root/usr/lib/*/ezpm/ezpm-*-linux
	root/usr/bin/ezpm simulate true 2>err && return 1
	grep 'Install the package ezpm-simulator' err
}

# rpm cannot see Debian's packages, so the spec's BuildRequires go unchecked.
rpm_packages() {
	local package
	rpmbuild -tb --nodeps --dbpath "$PWD/db" -D "_topdir $PWD/rpm" -D 'optflags -O0' \
		-D '_libdir /usr/lib' -D '_binary_payload w1.gzdio' "$tarball"
	rpm -qp --dbpath "$PWD/db" --requires rpm/RPMS/*/"libezpm-$version"-*.rpm >needed
	grep '^libpfm' needed
	[[ -z $(sed -E '/^(libc\.|libpfm\.|ld-linux|rpmlib|rtld)/d' needed) ]]
	mkdir root
	for package in rpm/RPMS/*/*.rpm; do
		rpm2cpio "$package" | cpio -id --quiet -D root
	done
	installed root
}

spack_syntax() {
	python3 -c 'import ast, sys; ast.parse(sys.stdin.read())' <"$srcdir/packaging/spack/package.py"
	grep -F "version(\"$version\")" "$srcdir/packaging/spack/package.py"
}

# from_conda PACKAGE...: prints the folder that has them.
from_conda() {
	local folder
	folder=$cache/conda-$(cksum <<<"$*" | cut -d' ' -f1)
	if [[ ! -e $folder/complete ]]; then
		rm -rf "$folder"
		micromamba create -qy -p "$folder" --override-channels -c conda-forge "$@" >&2 || return
		touch "$folder/complete"
	fi
	echo "$folder"
}

# The compiler, C library and kernel headers of RHEL 8, and the oldest tools' libraries on offer.
use_oldest_toolchain() {
	conda=$(from_conda {gcc,gfortran}_impl_linux-64=8 sysroot_linux-64=2.28 elfutils=0.176 \
		jansson=2.14 zlib util-linux=2.35)
	cc=$conda/bin/x86_64-conda-linux-gnu-gcc
	fc=$conda/bin/x86_64-conda-linux-gnu-gfortran
	local sysroot=$conda/x86_64-conda-linux-gnu/sysroot
	# With these flags, a program also runs on the old C library.
	on_old_libc=-Wl,--dynamic-linker=$sysroot/lib64/ld-linux-x86-64.so.2
	on_old_libc+=,--disable-new-dtags,-rpath=$sysroot/lib64
}

# This also follows the manual's recipe for a libpfm4 of one's own.
oldest_toolchain() {
	local own=$scratch/prefixes/libpfm4
	use_oldest_toolchain
	mkdir -p "$own"/{include,lib}
	cp -r /usr/include/perfmon "$own/include"
	cp -P "$(dirname "$(realpath "$(cc -print-file-name=libpfm.so)")")"/libpfm.so* "$own/lib"
	unpack
	./configure --prefix="$prefix" --disable-static --enable-tools --enable-fortran \
		CC="$cc" FC="$fc" CPPFLAGS="-I$own/include -I$conda/include" \
		CFLAGS='-O0 -Werror=implicit-function-declaration' \
		LDFLAGS="-L$own/lib -Wl,-rpath,$own/lib -L$conda/lib $on_old_libc"
	make install
	examples/demo

	PATH=$prefix/bin:$PATH
	$cc "$program" "$work" $(pkg-config --cflags --libs ezpm) $on_old_libc
	LD_DEBUG=libs ./a.out 2>&1 | grep 'calling init: .*sysroot/lib64/libc.so.6'
	counts_100
	$cc "$regions"/{marks,touch}.c $(pkg-config --cflags --libs ezpm-regions) $on_old_libc
	measures ./a.out solve/sweep 2000
}

# The simulator is built on Valgrind's inner interfaces, which change between releases.
newest_valgrind() {
	local folder
	folder=$(from_conda valgrind)
	unpack
	./configure --disable-static --disable-fortran --enable-simulator CFLAGS=-O0 \
		PKG_CONFIG_PATH="$folder/lib/pkgconfig"
	PATH=$folder/bin:$PATH make check-simulator VERBOSE=1
}

# Debian has no libpfm4 for musl, so the libraries are compiled and not linked.
compiles_with_musl() {
	unpack
	mkdir headers
	ln -s /usr/include/{asm-generic,linux,perfmon,"$(cc -print-multiarch)"/asm} headers
	./configure --disable-tools --disable-fortran
	make libezpm-core.la libezpm-regions.la libezpm-likwid.la CC=musl-gcc CPPFLAGS=-Iheaders EZ_LIBS= \
		CFLAGS='-O0 -Werror=implicit-function-declaration' LIBTOOLFLAGS=--tag=disable-static
}

# Debian's Lmod cannot be installed beside Environment Modules.
lmod() {
	local folder
	use_oldest_toolchain
	folder=$(from_conda lmod)
	cc="$cc $on_old_libc" fc="$fc $on_old_libc" loads_modules "$folder/lmod/lmod/init/bash"
	[[ $LMOD_VERSION ]]
}
