# Debian's kernels, and what else a guest needs, unpacked into a cache without root.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/libezpm

# Each is RELEASE:PACKAGE. A kernel's metapackage stands for the kernel. arm64's C, OpenMP and
# Fortran run-time libraries come with the cross compiler, and x86's libraries are the host's.
declare -A packages=(
	[arm64]=$(echo bookworm:{linux-image{,-6.12}-cloud-arm64,busybox-static,bash,libtinfo6} \
		bookworm:{jq,libjq1,libonig5,libpfm4{,-dev},libpapi{7.0,-dev},libsde1} \
		bookworm:{libsmartcols{1,-dev},libjansson{4,-dev},libdw{1,-dev},libelf{1,-dev}} \
		bookworm:{libbz2-1.0,liblzma{5,-dev},zlib1g{,-dev},valgrind})
	[amd64]=$(echo bookworm:{linux-image{,-6.12}-cloud-amd64,busybox-static,seabios} \
		bookworm:qemu-system-data bullseye:linux-image-cloud-amd64)
)

checksum() {
	cksum | cut -d' ' -f1
}

# The folder that holds an architecture's packages.
sysroot_of() {
	echo "$cache/$1-$(checksum <<<"${packages[$1]}")"
}

# mirror_of SUITE ARCHIVE: a Debian 12 host keeps its own choice.
mirror_of() {
	# shellcheck disable=SC2016 # apt expands these
	apt-get indextargets --no-release-info --format '$(REPO_URI)' "Release: $1" | grep -m1 . ||
		echo "http://deb.debian.org/$2"
}

# use_archive ARCHITECTURE RELEASE deb|deb-src: sets $apt to options for lists in this folder.
use_archive() {
	local source="$3 [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]"

	apt=(-q -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o Acquire::Retries=3
		-o Acquire::Languages=none -o "Dir::State=$PWD" -o "Dir::State::status=$PWD/status"
		-o "Dir::Cache=$PWD" -o "Dir::Etc::SourceList=$PWD/sources.list"
		-o Dir::Etc::SourceParts=/dev/null)
	echo "$source $(mirror_of bookworm debian) $2 main" >sources.list
	if [[ $2 == bookworm ]]; then
		echo "$source $(mirror_of "$2-security" debian-security) $2-security main" >>sources.list
	fi
	mkdir -p lists/partial archives/partial
	touch status
	apt-get "${apt[@]}" update || echo "Going on with the package lists that did arrive."
}

# Runs in an empty folder, and leaves the unpacked tree in ./root.
download_packages() {
	local apt release package names

	for release in bookworm bullseye; do
		mapfile -t names < <(tr ' ' '\n' <<<"${packages[$1]}" | sed -n "s/^$release://p")
		((${#names[@]})) || continue
		use_archive "$1" $release deb
		for package in "${!names[@]}"; do
			[[ ${names[package]} == linux-image-* ]] || continue
			names[package]=$(apt-cache "${apt[@]}" depends "${names[package]}" |
				grep -o -m1 'linux-image-[0-9]\+\.[0-9]\+\..*') || return
		done
		apt-get "${apt[@]}" download "${names[@]}" || return
	done
	for package in *.deb; do
		dpkg-deb -x "$package" root || return
	done
	rm -rf root/lib/modules root/usr/lib/modules root/usr/share/{doc,man,locale}
}

fetch_packages() (
	mkdir -p "$cache"
	exec 9>"$cache/$1.lock"
	flock 9
	[[ -d $(sysroot_of "$1") ]] && exit
	require apt-get:apt dpkg-deb:dpkg
	echo "Fetching Debian's $1 kernels (under 100 MB) into $cache"
	rm -rf "$cache/download-$1"
	mkdir "$cache/download-$1"
	cd "$cache/download-$1" || exit
	download_packages "$1" >"$cache/download.log" 2>&1 ||
		skip "Debian's $1 packages could not be fetched; see $cache/download.log"
	mv root "$(sysroot_of "$1")"
	rm -rf "$cache/download-$1"
)
