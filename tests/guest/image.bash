# Builds the project for a guest, and packs root file systems. x86 runs the host's own build.
# shellcheck disable=SC2154 # the other files of the harness set the folders

target=aarch64-linux-gnu

build_folder_of() {
	if [[ $1 == arm64 ]]; then echo "$work/cross"; else echo "$PWD"; fi
}

# make_for ARCHITECTURE ARGUMENT...
make_for() (
	[[ $1 == arm64 ]] && use_cross_tools
	"${MAKE:-make}" -C "$(build_folder_of "$1")" --no-print-directory -j"$(nproc)" "${@:2}"
)

use_cross_tools() {
	forget_build_flags
	PKG_CONFIG_SYSROOT_DIR=$(sysroot_of arm64)
	export PKG_CONFIG_SYSROOT_DIR PKG_CONFIG_LIBDIR=$PKG_CONFIG_SYSROOT_DIR/usr/lib/$target/pkgconfig
}

cross_configure() (
	local sysroot sources=$srcdir

	sysroot=$(sysroot_of arm64)
	# configure refuses sources that have been configured in place, so those are copied.
	if [[ -e $srcdir/config.status ]]; then
		sources=$work/source
		logged "$work/source.log" "${MAKE:-make}" -C "$srcdir" distdir distdir="$sources"
	fi
	grep -qsF "$sysroot" "$work/cross/Makefile" && exit
	echo "Configuring for $target"
	rm -rf "$work/cross"
	mkdir "$work/cross"
	cd "$work/cross" || exit
	use_cross_tools
	logged "$work/configure.log" "$sources/configure" --host=$target --prefix=/usr --disable-static \
		CC="$target-gcc --sysroot=$sysroot" \
		LDFLAGS="-L$sysroot/usr/lib/$target -Wl,-rpath-link,$sysroot/usr/lib/$target:$sysroot/lib/$target"
)

# Copies the host's libraries that the programs in a folder need, and that the guest lacks.
add_host_libraries() {
	local library

	mkdir -p "$1/lib"
	{ find "$1" -type f \( -perm -100 -o -name '*.so*' \) -exec ldd {} + 2>/dev/null || true; } |
		awk '$2 == "=>" && $3 ~ /^\// && $1 !~ /^libezpm/ { print $3 }' | sort -u |
		while read -r library; do
			[[ -e $work/amd64/lib/${library##*/} ]] || cp "$library" "$1/lib"
		done
}

# add_valgrind ARCHITECTURE ROOT: the one file of Valgrind's that the simulator needs, if it is built.
add_valgrind() {
	local folder sysroot=

	folder=$(sed -n 's/^#define EZ_VALGRIND_DIR "\(.*\)"/\1/p' "$(build_folder_of "$1")/config.h")
	[[ $1 != arm64 ]] || sysroot=$(sysroot_of arm64)
	[[ -z $folder ]] || install -D {"$sysroot","$2"}"$folder/vgpreload_core-$1-linux.so"
}

# add_file ARCHITECTURE ROOT FILE: see README.md for the kinds of file.
add_file() {
	local root=$2 path=$3 from linked=${3%/*}/.libs/${3##*/}

	from=$(build_folder_of "$1")
	if [[ $path == /* ]]; then
		cp -RL --parents "$path" "$root"
	elif [[ $path == valgrind ]]; then
		add_valgrind "$1" "$root"
	elif [[ $path != */* ]]; then
		install -D "$(command -v "$path")" "$root/usr/bin/$path"
	elif [[ $path == *.la ]]; then
		install -D "$from/${linked%.la}.so" "$root/ezpm/${linked%.la}.so"
	elif [[ -e $from/$linked ]]; then
		install -D "$from/$linked" "$root/ezpm/$path" # not libtool's wrapper
	else
		[[ -f $from/$path ]] || from=$srcdir
		mkdir -p "$root/ezpm/${path%/*}"
		cp -R "$from/$path" "$root/ezpm/${path%/*}/"
	fi
}

pack() {
	chmod -R u+w,go+rX "$1"
	(cd "$1" && find . | cpio -o -H newc -R 0:0 --quiet)
}

# make_base ARCHITECTURE FILE...: builds the files, and packs what every boot has.
make_base() {
	local root=$work/$1 sysroot runtime targets libraries

	sysroot=$(sysroot_of "$1")
	mapfile -t targets < <(printf '%s\n' "${@:2}" | grep '^[^/].*/')
	echo "Building for $1"
	# config.status fails under a parallel GNU make 4.3.
	logged "$work/make.log" make_for "$1" -j1 Makefile
	# One make for both would build the libraries twice at once, since `all` starts a second make.
	logged "$work/make.log" make_for "$1" all
	((${#targets[@]} == 0)) || logged "$work/make.log" make_for "$1" "${targets[@]}"
	rm -rf "$root"
	mkdir -p "$root"/{bin,lib,dev,proc,sys,tmp,etc,ezpm/tests,usr/bin}
	logged "$work/install.log" make_for "$1" install DESTDIR="$root"
	# The guest has no ldconfig, and the host's build can have any prefix.
	mapfile -t libraries < <(find "$root" -name 'libezpm*.so*' -printf '/%P\n')
	ln -s "${libraries[@]}" "$root/lib"
	ln -s "$(find "$root" -path '*/bin/ezpm' -printf '/%P')" "$root/bin"

	if [[ $1 == arm64 ]]; then
		runtime=$(dirname "$($target-gcc -print-file-name=libc.so.6)")
		cp -P "$runtime"/{ld-linux*,lib{c,m,dl,rt,pthread,gcc_s,gomp,gfortran,stdc++}.so.*} \
			"$sysroot"/{,usr/}lib/$target/*.so* "$root/lib"
		cp "$sysroot"/{bin/bash,usr/bin/jq} "$root/bin"
	else
		cp "$BASH" "$(command -v jq)" "$root/bin"
		install -D {,"$root"}/lib64/ld-linux-x86-64.so.2
		cp "$(cc -print-file-name=libgcc_s.so.1)" "$root/lib" # pthread_exit loads it
		add_host_libraries "$root"
	fi
	cp "$sysroot/bin/busybox" "$root/bin"
	cp -R "$srcdir/tests/support" "$root/ezpm/tests"
	install "$here/init" "$root/init"
	printf '%s\n' root:x:0:0::/tmp:/bin/sh nobody:x:65534:65534::/tmp:/bin/sh >"$root/etc/passwd"
	pack "$root" >"$root.cpio"
}

# make_image ARCHITECTURE FOLDER FILE...: Linux unpacks one archive after the other.
make_image() {
	local root=$2/root file

	mkdir -p "$root"
	for file in "${@:3}"; do
		add_file "$1" "$root" "$file"
	done
	[[ $1 == arm64 ]] || add_host_libraries "$root"
	cp "$2/plan" "$root"
	pack "$root" | cat "$work/$1.cpio" - >"$2/image"
	rm -rf "$root"
}
