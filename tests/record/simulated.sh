#!/bin/bash
# ezpm record --simulate: regions, tags, the whole run and functions.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

cat >flops.c <<'END'
#define LIKWID_PERFMON
#include <ezpm_region.h>
#include <likwid.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>
static volatile double sum;
__attribute__((noinline)) static void add(int count) { while (count--) sum += 1.5; }
__attribute__((noinline)) static void scale(int count) { while (count--) sum *= 0.5; }
int main(void)
{
	add(7);
	ezpm_region_begin("outer");
	add(100);
	ezpm_region_begin("inner");
	LIKWID_MARKER_START("tag");
	scale(2000);
	ezpm_region_end("inner");
	scale(30000);
	LIKWID_MARKER_STOP("tag");
	ezpm_region_end("outer");
	if (fork() == 0)
		add(400000);
	else
		wait(NULL);
	return 0;
}
END
build_c "$CC" flops flops.c "-I$srcdir/src/regions/likwid" -lezpm-regions -lezpm-likwid
# PATH: its FLOPs and their self count.
flops() {
	query_regions "[regions | select(.event == \"FP_OPS_RETIRED\" and .path == \"$1\") | .total, .self]"
}

record 0 --simulate --functions --caches 16k,1m,8m -e FP_OPS_RETIRED,cycles,wall-clock,peak-memory ./flops
equal "$(flops outer) $(flops 'outer>inner') $(flops tag)" "[32100,30100] [2000,2000] [32000,null]"
equal "$(flops '(whole run)') $(flops add) $(flops scale)" "[432107,400007] [400107,400107] [32000,32000]"
equal "$(query 'map([.simulated, (.events[] | .meaning, .modelled)]) | unique[]')" \
	'["16K,1M,8M","flops",false,"cycles",true]'
equal "$(query '[.[] | select(.outside) | .dropped[].name, .incomplete]')" '["wall-clock","peak-memory",[]]'

echo "A child that is killed has no counts, which marks the run."
# shellcheck disable=SC2016 # for the inner shell
record 0 --simulate --whole-run sh -c 'mkfifo ready; (echo >ready; exec 3<ready) & read -r _ <ready; kill -KILL $!; wait'
equal "$(query '.[] | [.events[].meaning, (.incomplete | length)]')" '["instructions",1]'

echo "Simulated and real counts are never mixed."
record 0 "$ezpm" simulate ./flops
says err "do not mix"
equal "$(query 'map(.threads[])')" '[]'
expect 1 "$ezpm" simulate "$ezpm" record ./flops
says err "ezpm record --simulate"
