# Builds Debian 12's QEMU, once, into the cache: with the PMU in x86/, since its x86 has none, and
# with Arm PMUs that count their own CPU's instructions.
# shellcheck disable=SC2154 # guest and packages.bash set the folders, and use_archive sets $apt

# Two faults of QEMU 7.2. cmpxchg16b computes the flags from stale state, which now and then crashes
# Linux. And with a steady clock, a busy CPU leaves the next one no time to run.
correct_emulator() {
	sed -i '/gen_helper_cmpxchg\(8\|16\)b/i gen_update_cc_op(s);' target/i386/tcg/translate.c &&
		sed -i 's/= icount_get_limit();/= MIN(icount_get_limit(), CPU_NEXT(first_cpu) ? 20000 : INT32_MAX);/' \
			accel/tcg/tcg-accel-ops-icount.c
}

# QEMU's Arm PMUs read a count and a clock that all CPUs share.
count_each_arm_cpu() {
	printf 'CONFIG_%s=y\n' ARM_VIRT ARM_GICV3_TCG ARM_V7M >configs/devices/aarch64-softmmu/lab.mak &&
		sed -i '/int64_t icount_extra;/a int64_t lab_executed;' include/hw/core/cpu.h &&
		sed -i '/cpu->icount_budget -= executed;/a cpu->lab_executed += executed;' softmmu/icount.c &&
		sed -i -E '/^static uint64_t (cycles|instructions)_get_count/{n;a\
icount_get_raw(); return env_cpu(env)->lab_executed;
}' target/arm/helper.c
}

# Runs in QEMU's sources, and makes them call the files of x86/.
connect_pmu() {
	echo CONFIG_I440FX=y >configs/devices/x86_64-softmmu/lab.mak &&
		cd target/i386 &&
		sed -i -e '/^typedef struct CPUArchState/i #include "tcg/tally.h"' \
			-e '/end_reset_fields;/i uint64_t lab_tally[2 * TALLIES];' cpu.h &&
		sed -i '/rdpmc/c DEF_HELPER_1(rdpmc, void, env)' helper.h &&
		sed -i -e '/^#endif \/\* I386_HELPER_TCG_H/i bool lab_wrmsr(CPUX86State *, uint32_t, uint64_t);' \
			-e '/^#endif \/\* I386_HELPER_TCG_H/i bool lab_rdmsr(CPUX86State *, uint32_t);' \
			tcg/helper-tcg.h &&
		sed -i -e '/helper_rdpmc/,/^}/d' -e '/^#include "helper-tcg.h"/a #include "pmu.c.inc"' \
			-e '/&eax, &ebx, &ecx, &edx);/a lab_cpuid(env, &eax, &ebx, &ecx, &edx);' \
			tcg/misc_helper.c &&
		sed -i -e '/<< 32);$/a if (lab_wrmsr(env, env->regs[R_ECX], val)) return;' \
			-e '/SVM_EXIT_MSR, 0/a if (lab_rdmsr(env, env->regs[R_ECX])) return;' \
			tcg/sysemu/misc_helper.c &&
		sed -i -e '/gen_helper_rdpmc/{n;d}' \
			-e 's/if (disas_insn(dc, cpu))/if (lab_translate_and_tally(dc, cpu))/' \
			-e '/^static void i386_tr_tb_start/i #include "tally.c.inc"' tcg/translate.c
}

configure_emulator() {
	../qemu/configure --target-list=x86_64-softmmu,aarch64-softmmu --with-devices-{x86_64,aarch64}=lab \
		--without-default-features --without-default-devices --enable-tcg --enable-fdt=system \
		--disable-werror --disable-debug-info --disable-install-blobs --with-git-submodules=ignore
}

# The build folder is kept, so that a change to the PMU takes seconds to build.
emulator_tree=$cache/qemu-build-$(
	declare -f correct_emulator count_each_arm_cpu connect_pmu configure_emulator | tr -d ' \n' | checksum
)
declare -A emulators=(
	[x86_64]=$cache/qemu-x86-$(cat "$here"/x86/* - <<<"${emulator_tree##*/}" | checksum)
	[aarch64]=$cache/qemu-arm-${emulator_tree##*-}
)

# Runs in the build folder, and leaves QEMU's sources in ./qemu.
download_emulator() {
	local apt

	rm -rf qemu-*/
	use_archive amd64 bookworm deb-src
	apt-get "${apt[@]}" source qemu &&
		(cd qemu-*/ && correct_emulator && count_each_arm_cpu && connect_pmu) &&
		mv qemu-*/ qemu
}

compile_emulator() {
	local file emulator=${emulators[$1]}

	for file in "$here"/x86/*; do
		cmp -s "$file" "qemu/target/i386/tcg/${file##*/}" ||
			install -m 644 "$file" qemu/target/i386/tcg
	done
	mkdir -p build
	cd build || return
	[[ -e build.ninja ]] || configure_emulator || return
	ninja -j"$(nproc)" "qemu-system-$1" && cp "qemu-system-$1" "$emulator.new" &&
		mv "$emulator.new" "$emulator"
}

# build_emulator x86_64|aarch64
build_emulator() (
	[[ -x ${emulators[$1]} ]] && exit
	exec 9>"$cache/qemu.lock"
	flock 9
	[[ -x ${emulators[$1]} ]] && exit
	require dpkg-source:dpkg-dev meson:meson ninja:ninja-build flex:flex bison:bison \
		pkg-config:pkgconf /usr/include/glib-2.0:libglib2.0-dev /usr/include/zlib.h:zlib1g-dev \
		/usr/include/pixman-1:libpixman-1-dev /usr/include/libfdt.h:libfdt-dev
	echo "Building QEMU for $1 into $cache. The first time, this takes minutes."
	forget_build_flags
	mkdir -p "$emulator_tree"
	cd "$emulator_tree" || exit
	[[ -d qemu ]] || download_emulator >"$cache/qemu.log" 2>&1 ||
		skip "QEMU's sources could not be fetched; see $cache/qemu.log"
	logged "$cache/qemu.log" compile_emulator "$1"
)
