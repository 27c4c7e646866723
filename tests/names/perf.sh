#!/bin/bash
# The library and 'perf stat -vv' see the same made-up machines, and must agree on each encoding.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need perf linux-perf

# use MACHINE: writes out its files.
use() {
	local name text folder
	machine=$1
	while IFS=' ' read -r name text; do
		case $name in
		'#') ;;
		/*) folder=$machine$name ;;
		*)
			name=$folder/$name
			[[ -d ${name%/*} ]] || mkdir -p "${name%/*}"
			echo "$text" >>"$name"
			;;
		esac
	done < <(cat "$srcdir"/tests/names/machines/{kernel,"$machine"}.txt)
	for name in "$machine"/sys/kernel/tracing/events/*/*/id; do
		printf 'name: event\nID: %s\nformat:\n\nprint fmt: ""\n' "$(<"$name")" >"${name%id}format"
	done
	mkdir -p "$machine/sys/devices/system/cpu"
	echo 0-1 | tee "$machine"/sys/devices/system/cpu/{online,possible} >"$machine/sys/devices/system/cpu/present"
	export SYSFS_PATH=$PWD/$machine/sys TRACEFS_PATH=$PWD/$machine/sys/kernel/tracing
}

# Prints the terms in the notation of fixture.h. perf retries an event that the kernel refuses
# with other flags, so only the first try of each counts.
perf_terms() {
	{ perf stat -vv -e "$1" true 2>&1 || true; } | awk '
		/^perf_event_attr:/ { split("", field); inside = 1; next }
		inside && /^---/ {
			inside = 0
			term = (field["type"] + 0) "/" number("config")
			if (number("config1") number("config2") != "00")
				term = term "/" number("config1") "/" number("config2")
			if (field["bp_type"]) term = term " bp" field["bp_type"]
			if (!seen[term]++)
				print term, (field["exclude_user"] ? "" : "u") (field["exclude_kernel"] ? "" : "k")
		}
		inside && $1 == "{" { field[$3] = $5; next }
		inside { field[$1] = $2 }
		function number(name) { return field[name] == "" ? "0" : field[name] }'
}

# agree NAME [PERF'S NAME]: the second is needed where the default mode differs.
agree() {
	local ours theirs
	ours=$("${builddir:?}/tests/names/describe" "$machine" "$1" | sed 's/ + /\n/g' | sort) ||
		fail "$ours"
	theirs=$(perf_terms "${2:-$1}" | sort)
	[[ $ours == "$theirs" ]] || fail "$1 on $machine: we have '$ours', perf has '$theirs'"
	echo "$machine: $1 = ${ours//$'\n'/ + }"
}

use intel
for name in cycles cpu-cycles instructions cache-references cache-misses branches branch-misses \
	bus-cycles stalled-cycles-frontend idle-cycles-backend ref-cycles cpu-clock alignment-faults \
	emulation-faults L1-dcache-loads L1-dcache-store-misses L1-icache-load-misses LLC-stores \
	LLC-prefetch-misses dTLB-prefetches iTLB-loads branch-load-misses node-stores r01c0 \
	r20000038f mem:0x4040a0 mem:4096/2 mem:0x4040a0/8:w mem:0x4040a0:x mem:0x4040a0/1:rw; do
	agree "$name" "$name:u"
done
for name in cpu/event=0xc0,umask=0/ cpu/event=168,umask=1,cmask=1,inv,edge=1/ cpu/r1a8/ cpu/r0x1a8/ \
	cpu/event=0xb7,umask=1,offcore_rsp=0xff0000003fbc008f/ cpu/config=0x1c0,config1=5,config2=6/ \
	cpu/cache-misses/ cpu/cycles-t/ cpu/cpu-cycles,cmask=2/ cpu/event=0x3c,name=mine,period=1000/ \
	cpu/mem-stores/ cpu/slots/ software/config=2/; do
	agree "$name" "${name}u"
done
for name in instructions:u instructions:k instructions:uk r01c0:k cpu/event=0xc0/k cpu/instructions/ku \
	page-faults:u minor-faults:k major-faults:uk mem:0x4040a0/8:w:k mem:0x4040a0:wu; do
	agree "$name"
done
for name in cpu-migrations cgroup-switches sched:sched_switch xhci-hcd:xhci_urb_enqueue probe_solver:MatMult; do
	agree "$name" "$name:uk"
done
agree mem-stores mem-stores:u
agree msr/aperf/ msr/aperf/uk
agree tsc msr/tsc/uk
agree perf::context-switches context-switches:uk

use amd
agree cpu/event=0x28f,umask=3/u
agree cpu/cpu-cycles/k

use hybrid
agree cpu_atom/event=0xc0/u
agree cpu_core/instructions/u
agree cycles:u
agree LLC-load-misses:uk # perf 6.1 drops the mode of a cache event here
agree r01c0:u

use arm
agree armv8_cortex_a53/ld_retired/u
agree armv8_cortex_a57/event=0x11,long/u
