#!/bin/bash
# fuzz.bash COMPILER-FLAG...: builds the targets in ./fuzz, and runs them from fixed seeds.
# FUZZ may hold more options for libFuzzer. An input that fails stays in that folder.
set -Eeuo pipefail
tests=${srcdir:?}/tests/names

if ! command -v clang >/dev/null; then
	echo "SKIP: fuzz (needs clang)"
	exit
fi
trap 'tail -n 60 fuzz/log; echo "FAIL: fuzz"' ERR
rm -rf fuzz
mkdir -p fuzz/{corpus,texts}

read -ra options <<<"${FUZZ:-}"
# Tracing the search for the nearest name would take nearly all the time.
echo 'src:*/nearest.c' >fuzz/untraced
build=(clang -std=c11 -O1 -gline-tables-only '-fsanitize=fuzzer,address,undefined'
	-fno-sanitize-recover=all -fsanitize-coverage-ignorelist=fuzz/untraced -Qunused-arguments)
for source in "$srcdir"/src/lib/{.,*}/*.c; do
	object=${source#"$srcdir"/src/lib/}
	"${build[@]}" -c -o "fuzz/lib-${object/\//-}.o" "$source" "$@"
done >fuzz/log 2>&1
"${build[@]}" -o fuzz/names "$tests"/{fuzz,fixture}.c "$srcdir"/src/cli/advice/names.c \
	fuzz/lib-*.o "$@" >>fuzz/log 2>&1
"${build[@]}" -o fuzz/files "$tests"/fuzz_files.c fuzz/lib-*.o "$@" \
	-Wl,--wrap=ez_sys_{stat,open,read} >>fuzz/log 2>&1

# The seeds are the names in the tests, spread over the machines.
grep -oh '"[^" ]*"' "$tests"/{spellings,libpfm}.c | tr -d '"' | LC_ALL=C sort -u |
	awk '{ file = "fuzz/corpus/" NR; printf "%d%s", NR % 8 < 5 ? 0 : NR % 4, $0 >file; close(file) }'
printf '"%s"\n' :: :u :k =0x ,umask= .. / :ANY_REQUEST OFFCORE_RESPONSE_0 perf:: cpu_atom/ mem: >fuzz/words

# run TARGET RUNS CORPUS
run() {
	"fuzz/$1" -seed=1 -runs="$2" -max_len=1100 -len_control=0 -dict=fuzz/words \
		-artifact_prefix=fuzz/ "${options[@]}" "fuzz/$3" >>fuzz/log 2>&1
}

# The seeds of event files are those that the tests write.
awk '/^END$/ { file = "" } file { print >file } /<<.?END/ { file = "fuzz/texts/" NR }' \
	"$tests"/{event_files,guest}.sh
run files 2000 texts

# Few CPU models, since each unknown name is sought in all: one with long lists of unit masks, and
# then libpfm4's generic events, which forcing a model hides.
export LIBPFM_DISABLED_PMUS=unc,amd,arm,burst,core,atom,nhm,wsm,ivb,hsw,bdw,sk,clx,ic,spr,kn,lm,tmt,_ep
LIBPFM_FORCE_PMU=snb run names 1000 corpus
LIBPFM_DISABLED_PMUS+=,snb run names 1000 corpus
grep '^Done' fuzz/log
echo "PASS: fuzz"
