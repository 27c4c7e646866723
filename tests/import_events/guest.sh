#!/bin/bash
# After an import for this machine, from either source, the vendor's names count.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
export HOME=$scratch

name=br_inst_retired.all_branches
[[ $EZPM_TEST_CPU == alderlake ]] || name=ex_ret_cond
tar -xf "$builddir/tests/import_events/lists.tar"
for source in . --from-perf; do
	rm -rf .config
	expect 1 ezpm check $name
	expect 0 ezpm import-events $source
	# The loop has one conditional branch a turn, and no other.
	for ((cpu = 0; cpu < $(nproc); cpu++)); do
		between "$name on CPU $cpu" \
			"$(taskset -c $cpu "$builddir/tests/import_events/spin" $name)" 100000 100100
	done
done
