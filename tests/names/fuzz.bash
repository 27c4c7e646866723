#!/bin/bash
# fuzz.bash COMPILER-FLAG...: builds the target in ./fuzz, and runs it from fixed seeds.
# FUZZ may hold more options for libFuzzer. An input that fails stays in that folder.
set -Eeuo pipefail
tests=${srcdir:?}/tests/names

if ! command -v clang >/dev/null; then
	echo "SKIP: fuzz (needs clang)"
	exit
fi
trap 'tail -n 60 fuzz/log; echo "FAIL: fuzz"' ERR
rm -rf fuzz
mkdir -p fuzz/corpus

read -ra options <<<"${FUZZ:-}"
# Tracing the search for the nearest name would take nearly all the time.
printf 'fun:%s\n' ez_distance lowered_character >fuzz/untraced
clang -std=c11 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined \
	-fno-sanitize-recover=all -fsanitize-coverage-ignorelist=fuzz/untraced -o fuzz/fuzz \
	"$tests"/{fuzz,fixture}.c "$srcdir"/src/lib/{.,cpus,names,perf,plugins}/*.c "$@" >fuzz/log 2>&1

# The seeds are the names in the tests, spread over the machines.
grep -oh '"[^" ]*"' "$tests"/{spellings,libpfm}.c | tr -d '"' | LC_ALL=C sort -u |
	awk '{ file = "fuzz/corpus/" NR; printf "%d%s", NR % 8 < 5 ? 0 : NR % 4, $0 >file; close(file) }'
printf '"%s"\n' :: :u :k =0x ,umask= .. / :ANY_REQUEST OFFCORE_RESPONSE_0 perf:: cpu_atom/ mem: >fuzz/words

run() {
	fuzz/fuzz -seed=1 -runs=1000 -max_len=1100 -len_control=0 -dict=fuzz/words \
		-artifact_prefix=fuzz/ "${options[@]}" fuzz/corpus >>fuzz/log 2>&1
}

# Few CPU models, since each unknown name is sought in all: one with long lists of unit masks, and
# then libpfm4's generic events, which forcing a model hides.
export LIBPFM_DISABLED_PMUS=unc,amd,arm,burst,core,atom,nhm,wsm,ivb,hsw,bdw,sk,clx,ic,spr,kn,lm,tmt,_ep
LIBPFM_FORCE_PMU=snb run
LIBPFM_DISABLED_PMUS+=,snb run
grep '^Done' fuzz/log
echo "PASS: fuzz"
