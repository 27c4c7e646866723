#!/bin/bash
# Each name in Intel's lists that libpfm4 knows too gets the lists' encoding from libezpm.
# shellcheck source=../import_events/common.sh
. "${srcdir:?}/tests/import_events/common.sh"
need jq
[[ $(uname -m) == x86_64 ]] || skip "libpfm4 has the events of its own architecture only"
lists=$("$srcdir/tests/tables/fetch-lists")

# libpfm4 reaches the same counts with another counter mask, or from another count of micro-ops.
# The lists' code for prec_dist is a fixed counter's, for which libezpm takes the general one.
equivalent='^inst_retired.prec_dist|^page_walks|^uops_retired.(total|stall)_cycles'

for pair in snb:2A snb_ep:2D ivb:3A ivb_ep:3E hsw:3C hsw_ep:3F bdw:3D bdw_ep:4F skl:5E skx:55-4 \
	clx:55-7 icl:7E icx:6A spr:8F knl:57 knm:85; do
	cpu=${pair%:*}
	expect 0 ezpm import-events --cpu "GenuineIntel-6-${pair#*:}" "$lists" -o imported
	definitions imported >listed
	ezpm list --names --cpu "$cpu" | tr A-Z: a-z. | grep -Ev "$equivalent" | sort -u |
		join -2 2 - listed | cut -d' ' -f1,3,4 >wanted
	between "names of $cpu in both" "$(wc -l <wanted)" 20 2000
	mapfile -t names < <(cut -d' ' -f1 wanted)
	ezpm explain --json --cpu "$cpu" "${names[@]}" >out || :
	jq -r '.events[] | [.name, (.encodings[0] | .config, .config1)] | join(" ")' out >got
	diff wanted got || fail "libezpm and the list differ on $cpu"
done

# libpfm4 gives this a fixed counter's number, and Intel no longer lists it.
expect 1 ezpm explain --json --cpu icx TOPDOWN:BR_MISPREDICT_SLOTS
json '.events[0].error.code == "EZPM_ERR_UNSUPPORTED"'
