#!/bin/bash
# An import from the installed perf has the encodings that this perf would open.
# shellcheck source=common.sh
. "${srcdir:?}/tests/import_events/common.sh"
need perf linux-perf
[[ $(uname -m) == x86_64 ]] || skip "perf has the lists of its own architecture only"

# A PMU with the fields of the kernel's Intel and AMD drivers, and a type that nothing has.
pmu=sys/bus/event_source/devices/cpu
mkdir -p $pmu/format
echo 9999 >$pmu/type
for field in event=config:0-7,32-35 umask=config:8-15 edge=config:18 any=config:21 inv=config:23 \
	cmask=config:24-31 offcore_rsp=config1:0-63 frontend=config1:0-23; do
	echo "${field#*=}" >"$pmu/format/${field%=*}"
done

# agrees CPUID NAME...
agrees() {
	expect 0 ezpm import-events --from-perf --cpu "$1" -o imported
	definitions imported >ours
	between "events of $1" "$(wc -l <ours)" 200 5000
	for name in "${@:2}"; do
		SYSFS_PATH=$PWD/sys PERF_CPUID=$1 perf stat -vv -e "cpu/$name/" true >opened 2>&1 || :
		equal "$(grep -F " $name " ours)" "P $name $(awk '$1 == "config" { config = $2 }
			/config1 }/ { extra = $NF } END { print config, extra ? extra : "0x0" }' opened)"
	done
}

agrees GenuineIntel-6-55-4 l2_rqsts.miss inst_retired.any uops_issued.stall_cycles \
	machine_clears.count cpu_clk_unhalted.thread_p_any frontend_retired.latency_ge_128 \
	offcore_response.demand_data_rd.l3_miss.any_snoop
grep -q 'config1=0x3f[0-9a-f]\{8\} ; ' imported || fail "offcore values have lost their high bits"
grep -qi '^l2_rqsts.miss = .* ; All requests that miss L2 cache$' imported
agrees AuthenticAMD-25-1-1 ex_ret_cond ic_tag_hit_miss.instruction_cache_miss

expect 0 ezpm import-events --from-perf --cpu GenuineIntel-6-97 -o imported
equal "$(definitions imported | grep ' br_inst_retired.cond_taken ' | xargs)" \
	"E br_inst_retired.cond_taken 0xfec4 0x0 P br_inst_retired.cond_taken 0x1c4 0x0"

# Later versions break a long encoding into lines.
mkdir bin
cat >bin/perf <<'END'
#!/bin/sh
printf '%s\n' 'pipeline:' '  a.b' '       [Reads [and] writes, a/b=c/' '        alike. Unit: cpu]' \
	'        cpu/event=0xc2,cmask=1,edge=1,period=2000003,umask=4,' '        frontend=0x8/' \
	'  strange' '       [Has a new term]' '        cpu/event=1,novel=2/'
END
chmod +x bin/perf
PATH=$PWD/bin:$PATH expect 0 ezpm import-events --from-perf --cpu gnr -o -
has_line '^a.b = config=0x10404c2,config1=0x8 ; Reads \[and\] writes, a/b=c/ alike$' "$(cat out)"
says err "not understood: strange"

echo 'exit 3' >bin/perf
PATH=$PWD/bin:$PATH expect 1 ezpm import-events --from-perf --cpu gnr
says err "'perf list --details pmu' failed"
mkdir temporary
expect 1 env PATH="$builddir" TMPDIR=temporary ezpm import-events --from-perf --cpu gnr
says err "perf is not on the PATH"
equal "$(ls temporary)" ""
