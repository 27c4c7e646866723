#!/bin/bash
# An import from the kernel's lists has what perf's build makes of them, and the library reads it.
# shellcheck source=common.sh
. "${srcdir:?}/tests/import_events/common.sh"
need python3
need jq
lists=$("$srcdir/tests/tables/fetch-lists")

# agrees CPU ARCHITECTURE FOLDER
agrees() {
	expect 0 ezpm import-events --cpu "$1" "$lists" -o imported
	definitions imported >ours
	python3 "$srcdir/tests/import_events/jevents_encodings.py" "$lists" "$2" "$3" |
		# Skylake-SP's list has the mask of 4_flops here, and perf passes that on.
		sed '/fp_arith_inst_retired.8_flops/s/0x18c7/0x60c7/' | sort >perfs
	between "events of $1" "$(wc -l <ours)" 100 5000
	equal "$(comm -23 ours perfs)" ""
	# What perf has beyond that is named as skipped.
	comm -13 ours perfs | cut -d' ' -f2 | sort -u >left_out
	equal "$(sed -n 's/^#   //p' imported | sort -u | comm -13 - left_out)" ""
}

agrees GenuineIntel-6-55-4 x86 skylakex
agrees GenuineIntel-6-55-7 x86 cascadelakex
agrees hsw_ep x86 haswellx
agrees knl x86 knightslanding
agrees gnr x86 graniterapids
agrees adl x86 alderlake
if [[ -d $lists/arch/x86/novalake ]]; then # not in Linux 6.12
	agrees GenuineIntel-6-BD x86 lunarlake
	agrees GenuineIntel-18-1 x86 novalake
fi
agrees amd64_fam19h_zen3 x86 amdzen3
agrees amd64_fam1ah_zen5 x86 amdzen5
agrees arm_v2 arm64 arm/neoverse-n2-v2
agrees arm_a64fx arm64 fujitsu/a64fx
agrees power10 powerpc power10

# With no more ado, the names work, with their extra values and descriptions.
expect 0 ezpm import-events --cpu adl "$lists"
says out "Wrote $XDG_CONFIG_HOME/ezpm/"
says out "they count only while sampling: mem_"
expect 0 ezpm explain --json --cpu adl br_inst_retired.cond_taken ocr.demand_rfo.l3_hit.snoop_hitm
json '[.events[0].encodings[] | [.pmu, .config]] == [["cpu_core", "0x1c4"], ["cpu_atom", "0xfec4"]]'
json '.events[0].description | test("aken conditional")'
json '.events[1].encodings[0] | .config == "0x12a" and .config1 == "0x10003c0002"'
# A slip in one of them is no reason to import again.
expect 1 ezpm explain --json --cpu adl br_inst_retired.cnd_taken ld_head
json '.events[0].error.message | test("nearest name is br_inst_retired.cond_taken"; "i")'
json '.events[1].error.message | test("needs a unit mask")'
expect 0 ezpm import-events --cpu gnr "$lists" -o gnr.events
grep -q '^mem_inst_retired.all_loads = config=0x81d0,counters=0xf ; ' gnr.events
# No line of any of them is in error.
export EZPM_EVENT_PATH=$PWD
for cpu in gnr amd64_fam1ah_zen5 arm_v2 power10; do
	expect 0 ezpm import-events --cpu $cpu "$lists" -o $cpu.events
	definitions $cpu.events | cut -d' ' -f2 >wanted
	expect 0 ezpm list --names --cpu $cpu
	equal "$(cat err)" ""
	between "names of $cpu that are not listed" \
		"$(tr A-Z: a-z. <out | sort -u | comm -13 - wanted | wc -l)" 0 0
done

expect 1 ezpm import-events --cpu GenuineIntel-6-FE "$lists"
says err "has no list for this CPU"
