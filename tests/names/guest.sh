#!/bin/bash
# Event files and other tools' names, under Linux's Intel and AMD drivers.
# shellcheck source=explain.bash
. "${srcdir:?}/tests/names/explain.bash"
counts() { "${builddir:?}/tests/names/per_turn" "$@"; }

mkdir -p .config/ezpm
cat >.config/ezpm/lab.events <<'END'
[intel family=6 model=0x55]
conditional = event=0xc4,umask=0x01
stalled-cycles-backend = event=0xc4,umask=0x10
branches = event=0xc0
[intel family=6 model=0x97,0xaa]
conditional = event=0xc4,umask=0x11
others = r00c0 - r00c4
shared = event=0x51,umask=1
[intel family=6 model=0x97,0xaa core=efficiency]
conditional = event=0xc4,umask=0x7e
others = r00c0 - r00c4
shared = event=0x51,umask=1
[intel family=6 model=0xad]
conditional = event=0xc4,umask=0x11
first_counter = event=0xc4,counters=1
first_too = event=0xc4,umask=0x11,counters=1
remote = event=0x2a,umask=1,offcore_rsp=0x10001
[amd family=0x19 model=0x11]
conditional = event=0xd1
others = event=0xc0 - event=0xc2
END

case ${EZPM_TEST_CPU:?} in
skylake)
	counts conditional 2 inst_retired.any 3 BR_INST_RETIRED_NOT_TAKEN 1 cpu/br_inst_retired.all_branches/ 2
	# A file replaces a generic name only if the kernel lacks it.
	counts stalled-cycles-backend 1 branches 2
	# libpfm4's table for all Intel CPUs has this name too, for a much slower clock.
	encodes UNHALTED_REFERENCE_CYCLES 0x300 ix86arch::UNHALTED_REFERENCE_CYCLES 0x13c
	expect 1 env LIBPFM_DISABLED_PMUS=skx,clx,ix86arch ezpm check INST_RETIRED:ANY_P
	says out "does not know this CPU"

	# Four general counters: in order, the group would be torn apart.
	expect 1 ezpm check --json r1c4,r2c4,r8c4 '{r10c4,r20c4}'
	json 'any(.passes[]; index("r10c4") and index("r20c4"))'

	cp "$(command -v ezpm)" privileged
	chown nobody privileged
	chmod -R a+rX .
	export EZPM_EVENT_PATH=$HOME/.config/ezpm XDG_CONFIG_HOME=$HOME/.config
	expect 0 ./privileged explain conditional
	chmod u+s privileged
	expect 1 ./privileged explain conditional
	says out "no such event"
	;;
alderlake)
	counts conditional 2 others 1 inst_retired.any 3
	expect 1 env LIBPFM_DISABLED_PMUS=adl ezpm check INST_RETIRED:ANY_P
	says out "does not know this CPU"
	;;
meteorlake) # on a kernel that takes its two core types for one
	counts others 1 branches 2 r00c4 2 inst_retired.any 3
	encodes shared 0x151
	refuses UNSUPPORTED conditional "two core types" r11c4 "two core types" \
		cpu/event=0xc7,umask=1/ "two core types" perf_raw::r1c7 "two core types" \
		cpu/config=0x7ec4/k "two core types"
	;;
graniterapids) # on a kernel that knows neither its counters nor its extra registers
	counts conditional 2 first_counter 2
	expect 1 ezpm check first_counter first_too
	refuses UNSUPPORTED remote "extra register"
	;;
cloud) # it accepts cache events, and never counts them
	refuses UNSUPPORTED cache-misses "counted 0" cpu/cache-misses/ "counted 0" \
		perf::cache-references "counted 0" L1-dcache-load-misses "counted 0"
	counts branches 2
	;;
zen4)
	counts conditional 2 others 1
	;;
*) fail "no test for this CPU" ;;
esac
