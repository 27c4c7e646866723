#!/bin/bash
# doctor under the Intel and AMD drivers: a known gap is a note, and a site's definition is tested.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
export EZPM_EVENT_PATH=$PWD

expect 0 ezpm doctor --json
json 'all(.core_types[]; .known_work | length > 20 and all(.ok))'
json 'all(.findings[]; (.status == "ok") == (.cure == null))'

# notes TOPIC REGEX
notes() {
	json "any(.findings[]; .status == \"note\" and .topic == \"$1\" and (.text | test(\"$2\")))"
}

[[ $(cat /proc/sys/kernel/nmi_watchdog) == 0 ]] || notes "NMI watchdog" on
case $EZPM_TEST_CPU in
alderlake)
	notes "Known gap" "^FP_OPS_RETIRED, FP_OPS_SINGLE, FP_OPS_DOUBLE: .*E-core"
	json '[.core_types[] | any(.known_work[]; .event == "FP_OPS_RETIRED")] == [true, false]'
	;;
broadwell) notes Erratum "^4 of the counters" ;;
cloud)
	notes "Known gap" "LLC_MISSES: .*counted 0"
	json '.core_types[0].presets | has("PAPI_L2_DCM") or has("PAPI_L1_STM") | not'
	;;
cloud-zen4) json '.core_types[0].counters == 5' ;;
graniterapids) notes Kernel "older than this CPU, so" ;;
skylake) json '.core_types[0].presets | length >= 30 and .PAPI_L1_DCM > 0' ;;
haswell)
	printf '[intel family=6 model=0x3f]\nFP_OPS_RETIRED = r1c7\nbroken\n' >site.events
	expect 1 ezpm doctor
	shows out "problem Event files FP_OPS_RETIRED: .*counted 0.* definition at $PWD/site.events:2"
	shows out "note Event files [^ ]*site.events:3"
	;;
meteorlake)
	notes Kernel "cannot tell P-cores from E-cores"
	notes "Known gap" "^FP_OPS_RETIRED"
	# A site vouches for the P-cores' formula on both core types, and tests it on a P-core.
	for weight in 8 7; do
		printf '[intel family=6 model=0xaa core=%s]\nFP_OPS_RETIRED = r3c7 + 2*r4c7 + 4*r18c7 + %s*r20c7\n' \
			performance $weight efficiency $weight >site.events
		expect $((weight != 8)) taskset -c 0 ezpm doctor
		if ((weight == 8)); then
			says out "FP_OPS_RETIRED, from $PWD/site.events:2, is among them"
		else
			says out "!64/56.00"
			says out "Correct or remove the definition at $PWD/site.events:2"
			lacks out "as a bug"
		fi
	done
	;;
zen4) notes "Known gap" "^FP_OPS_SINGLE, FP_OPS_DOUBLE" ;;
esac

if [[ $(id -u) == 0 && $EZPM_TEST_CPU == zen4 ]]; then
	echo 3 >/proc/sys/kernel/perf_event_paranoid
	su nobody -c "$(command -v ezpm) doctor" >out && fail "doctor found no problem"
	echo 2 >/proc/sys/kernel/perf_event_paranoid
	says out CAP_SYS_ADMIN
	lacks out CAP_PERFMON
fi
