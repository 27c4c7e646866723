# The machines, and how QEMU boots them. A machine is CPU[:KERNEL][:OPTION]...; see README.md.
# shellcheck disable=SC2154 # the other files of the harness set the folders

intel=vendor=GenuineIntel,family=6,level=0x1a
amd=vendor=AuthenticAMD,xlevel=0x80000022
# x86/pmu.c.inc takes the kind of PMU from these numbers.
# shellcheck disable=SC2054 # the commas are QEMU's
declare -A x86_cpus=(
	[knightslanding]=$intel,model=87
	[haswell]=$intel,model=63
	[broadwell]=$intel,model=79
	[skylake]=$intel,model=85,stepping=4
	[skylake-no-smt]=$intel,model=94
	[icelake]=$intel,model=106
	[sapphirerapids]=$intel,model=143
	[cloud]=$intel,model=143,hypervisor=on
	[graniterapids]=$intel,model=173
	[alderlake]=$intel,model=151
	[meteorlake]=$intel,model=170
	[lunarlake]=$intel,model=189
	[zen2]=$amd,family=23,model=49
	[zen3]=$amd,family=25,model=1
	[zen4]=$amd,family=25,model=17
	[cloud-zen4]=$amd,family=25,model=17,hypervisor=on
	[zen5]=$amd,family=26,model=2
)

# This ties the guest's clock to its instructions, so that the host's load changes no result.
steady_clock=(-icount 'shift=0,sleep=off')

architecture_of() {
	if [[ $1 == arm64* ]]; then echo arm64; else echo amd64; fi
}

# Prints CPU:KERNEL:CLOCK:CPUS. Machines that agree in those share a boot; init sets the rest.
boot_of() {
	local cpu=${1%%:*} kernel=6.12 clock=free count=1 words word

	case $cpu in
	arm64) clock=steady ;;
	arm64-hybrid) clock=steady count=2 ;;
	alderlake | meteorlake | lunarlake) count=2 ;;
	*) [[ ${x86_cpus[$cpu]:-} ]] || fail "$1: the CPUs are arm64 arm64-hybrid ${!x86_cpus[*]}" ;;
	esac
	IFS=: read -ra words <<<"$1"
	for word in "${words[@]:1}"; do
		case $word in
		5.10 | 6.1 | 6.12) kernel=$word ;;
		steady) clock=steady ;;
		smp) count=2 ;;
		nobody | no-user-access | watchdog) ;;
		*) fail "$1: '$word' is no kernel and no option; see $here/README.md" ;;
		esac
	done
	[[ $cpu:$kernel != arm64*:5.10 ]] || fail "$1: arm64 has Linux 6.1 and 6.12 only"
	echo "$cpu:$kernel:$clock:$count"
}

arm64_options=(-cpu cortex-a57 -nodefaults -display none)
# Keep the random seed that QEMU passes: without one, each system call costs 9,000 instructions more.
arm64_board=virt,gic-version=3,its=off

# Edits QEMU's own device tree so that each of two CPUs has a PMU to itself, as in big.LITTLE.
make_hybrid_tree() {
	local tree=$1 gic=/intc@8000000 node cpu partition cells
	local cores=(a53 a57)

	"${emulators[aarch64]}" "${arm64_options[@]}" -m 512 -smp 2 -M "$arm64_board,dumpdtb=$tree" || return
	for node in $(fdtget -l "$tree" /); do
		case $node in
		virtio* | pcie* | pl031* | pl061* | gpio* | pmu) fdtput -r "$tree" "/$node" ;;
		esac
	done

	# A fourth cell in each interrupt names the CPUs that it is for, with 0 for all.
	fdtput "$tree" $gic '#interrupt-cells' 4
	for node in /timer /pl011@9000000; do
		read -ra cells < <(fdtget "$tree" $node interrupts | sed -E 's/([0-9]+ ?){3}/& 0 /g')
		fdtput "$tree" $node interrupts "${cells[@]}"
	done
	for cpu in 1 0; do
		node=$gic/ppi-partitions/interrupt-partition-$cpu
		partition=$((cpu + 1))
		fdtput -p "$tree" $node affinity "$(fdtget "$tree" /cpus/cpu@$cpu phandle)"
		fdtput "$tree" $node phandle $partition
		fdtput -p -t s "$tree" /pmu$cpu compatible "arm,cortex-${cores[cpu]}-pmu"
		fdtput "$tree" /pmu$cpu interrupts 1 7 4 $partition
	done
}

# boot BOOT FOLDER: prints the console of a guest whose root file system is FOLDER/image.
boot() (
	local cpu kernel clock count sysroot images qemu kind=plain
	# The crypto self-tests are a large part of an emulated boot.
	local arguments='loglevel=3 panic=-1 cryptomgr.notests'

	IFS=: read -r cpu kernel clock count <<<"$1"
	sysroot=$(sysroot_of "$(architecture_of "$cpu")")
	images=("$sysroot/boot/vmlinuz-$kernel".*)
	[[ $cpu == @(arm64-hybrid|alderlake|meteorlake|lunarlake) ]] && kind=hybrid
	if [[ $cpu == arm64* ]]; then
		qemu=(qemu-system-aarch64 "${arm64_options[@]}" -M "$arm64_board")
		arguments+=' console=ttyAMA0'
	else
		qemu=("${emulators[x86_64]}" -M pc -cpu "max,-la57,hypervisor=off,${x86_cpus[$cpu]}" -nodefaults
			-display none -accel 'tcg,thread=single'
			-L "$sysroot/usr/share/seabios" -L "$sysroot/usr/share/qemu")
		# Linux's own checks of its timers fail on a busy host.
		arguments+=' console=ttyS0 loglevel=1 tsc=reliable no_timer_check nosoftlockup'
		arguments+=' mitigations=off init_on_alloc=0'
		[[ $clock == steady ]] && arguments+=' tsc_early_khz=1000000'
	fi
	[[ $clock == steady ]] && qemu+=("${steady_clock[@]}")
	if [[ $cpu == arm64-hybrid ]]; then
		logged "$2/tree.log" make_hybrid_tree "$2/hybrid.dtb"
		qemu[0]=${emulators[aarch64]}
		qemu+=(-dtb "$2/hybrid.dtb")
	fi
	# A limit on CPU time ends a hang without failing a guest that a busy host slows down.
	ulimit -t "${GUEST_SECONDS:-600}"
	timeout --foreground 3600 "${qemu[@]}" -m 512 -smp "$count" -no-reboot -serial stdio \
		-kernel "${images[0]}" -initrd "$2/image" \
		-append "$arguments EZPM_TEST_GUEST=$kind EZPM_TEST_CPU=$cpu EZPM_TEST_KERNEL=$kernel" \
		</dev/null 2>&1 | sed -u 's/\r//g; /icount sleep disabled/d'
)
