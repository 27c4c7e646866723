#!/bin/bash
# Named regions and tags, in one thread and in all.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"
marked=$builddir/tests/record/marked
stores=mem:0x20000000/8:w

# The sums for each thread and path, as "thread:path=total,self".
sums() {
	query_regions '[regions] | group_by([.path, .thread])[]
		| "\(.[0].thread):\(.[0].path)=\(map(.total) | add),\(map(.self) | add)"' | xargs
}

echo "A region is its path, and its self count leaves out its children."
record 0 -e $stores "$marked" tree
equal "$(sums)" "0:again=3,1 0:again>again=2,1 0:again>again>again=1,1 0:solve=666,3 \
0:solve/sweep=8,8 0:solve>level 0=300,300 0:solve>level 1=303,303 0:solve>sweep=60,60 0:sweep=7,7"
equal "$(query_regions '(regions | select(.path == "solve>sweep") | [.intervals, .min, .max]), [marks]' | xargs)" \
	'[3,10,30] []'

echo "Without -e, regions count time, and the PMU's basics if there is one."
record 0 "$marked" tree
wanted='"wall-clock","task-clock"'
! "$ezpm" check instructions cycles >/dev/null 2>&1 || wanted+=',"instructions","cycles"'
equal "$(query '.[] | [.events[].name, .dropped[]]')" "[$wanted]"

echo "Tags overlap each other and regions, and can be read and reset."
record 0 -e $stores "$marked" tags
equal "$(cat out) $(sums)" "1 330 3 0:a=22,null 0:b=330,null 0:region=330,330"
equal "$(query_regions '[marks | [.kind, .path, .count]]')" '[["already-open","b",3],["wrong-end","a",1]]'

echo "Each misuse is marked, and harms no other region."
record 0 -e $stores "$marked" misuse
equal "$(sums | sed 's/x\{256\}/long/')" "1:abandoned>done=5,5 0:outer=2,0 0:outer>inner=2,2 0:long=3,3"
equal "$(query_regions 'marks | "\(.kind):\(.name[:9]):\(.path):\(.count)"' | xargs)" \
	"bad-name:null::2 bad-name:::2 bad-name:xxxxxxxxx::1 wrong-end:outer:outer:1 wrong-end:Inner::1 \
left-open:last:last:1 left-open:abandoned:abandoned:1"
expect 1 "$ezpm" report --strict run
says out "'Inner' was ended but was not open"

echo "After a skipped end, later regions keep their paths."
for options in "" --all-threads; do
	record 0 -e $stores $options "$marked" skipped-end
	equal "$(sums)" "0:all=1110,3 0:all>after=7,7 0:all>step=550,0 0:all>step>done=1000,1000 0:all>step>inner=50,50"
	equal "$(query_regions '[marks | "\(.kind):\(.path):\(.count)"] | sort[]' | xargs)" \
		"left-open:all>step:50 left-open:all>step>inner:50 wrong-end:all>step:50"
done

echo "Limits are marked, and what is within them stays right."
record 0 -e $stores "$marked" too-deep
equal "$(query_regions '[regions] | [length, (first, last | .total, .self)], (marks? | .count)')" '[64,14,14,140,2]'
equal "$(query_regions '[marks | .kind, .count]')" '["too-deep",6]'
record 0 -e wall-clock "$marked" too-many
equal "$(grep -o '"kind":"nested"' run/*.ezpm | wc -l)" 131072
says run/*.ezpm '"kind":"too-many","name":"131072","region":0,"count":8928'
says run/*.ezpm '{"region":1,"intervals":2,'
record 0 -e wall-clock "$marked" repeat
between "kB that the process grew by" "$(cat out)" 0 1000

echo "The program's own sets come first, and a region that loses its counter is marked."
expect 0 "$marked" beside
mv out alone
record 0 -e $stores "$marked" beside
diff alone out
equal "$(query_regions '[regions | [.path, .kind, (select(.kind == "exact").total)]], total("'$stores'")' | xargs)" \
	'[[crossing,exact,1110],[robbed,failed],[after,exact,4]] 11'

echo "A child starts from nothing, and may end the regions that it was forked in."
record 0 -e $stores "$marked" forks
equal "$(query_regions 'sort_by(.started) | map([[.] | regions | .path, .total]), [marks]' | xargs)" \
	'[[both,1,parent,0],[both,20],[both,300]] []'

echo "A serial region counts one thread, or with --all-threads each, and none twice."
record 0 -e $stores "$marked" threads
equal "$(sums) $(query '.[].thread_count >= 2')" "0:outer=11,1 0:outer>inner=10,10 0:same=0,0 1:same=5000,5000 true"
record 0 -e $stores --all-threads "$marked" threads
all="0:outer=11,1 1:outer=200,100 2:outer=1000,0 0:outer>inner=10,10 1:outer>inner=100,100 \
2:outer>inner=1000,1000 0:same=0,0 1:same=0,0 3:same=5000,5000"
equal "$(sums) $(query '.[].thread_count')" "$all 4"
record 0 -e $stores --all-threads "$marked" serial-interval
equal "$(query '[rows | select(.event == "'$stores'") | [.thread, .total]] | sort')" '[[0,1],[1,100],[2,1000]]'

echo "With --whole-run too, each thread has a row, even one that outlives main."
record 0 -e $stores --all-threads --whole-run "$marked" threads
mkdir threads && cp run/*.ezpm threads && rm threads/launch.*
equal "$(folder=threads sums)" \
	"0:(whole run)=11,null 1:(whole run)=300,null 2:(whole run)=1000,null 3:(whole run)=5000,null $all"
equal "$(whole_run $stores) $(whole_run $stores 4)" "6311 100"
record 0 -e $stores --all-threads --whole-run "$marked" unmarked
equal "$(query_regions 'sort_by(.started) | map([[.] | regions | .thread, .total]), [marks]' | xargs)" \
	'[[0,435],[0,5,1,30],[0,400]] []'
record 0 -e steps::seven,task-clock --all-threads --whole-run "$marked" threads
equal "$(query_regions '[regions | select(.kind == "failed" and .path == "(whole run)") | [.thread, .event]]')" \
	'[[1,"steps::seven"]]'

echo "Threads that came and went show in the count of threads, and children show too."
record 0 "$marked" hidden-work
equal "$(query '.[] | [.thread_count, .has_children]')" '[2,true]'
record 0 "$marked" tree
equal "$(query '.[] | [.thread_count, .has_children]')" '[1,false]'

echo "Counters for many threads leave the program most of its descriptors."
(ulimit -n 128 && record 0 -e cpu-clock --all-threads "$marked" many-threads)
says run/*.ezpm "ulimit -n"

need python3
echo "OpenMP's threads work inside the serial region, linked or loaded by Python."
echo 'int main(void) { return 0; }' | $CC -fopenmp -x c - -o empty || skip "$CC has no OpenMP"
build_c "$CC -fopenmp" team "$srcdir/tests/record/team.c" -lezpm-regions
team="0:solve=202,2 1:solve=402,2 2:solve=602,2 0:solve>sweep=200,200 1:solve>sweep=400,400 2:solve>sweep=600,600"
unset OMP_WAIT_POLICY GOMP_SPINCOUNT KMP_BLOCKTIME
record 0 -e $stores ./team
equal "$(sums)" "0:solve=202,2 0:solve>sweep=200,200 1:sweep=400,400 2:sweep=600,600"
equal "$(query '.[] | [.thread_count, .openmp_spins]')" '[3,true]'
OMP_WAIT_POLICY=PASSIVE record 0 -e $stores --all-threads ./team
equal "$(sums) $(query '.[].openmp_spins')" "$team false"

build_c "$CC -fopenmp -shared -fPIC" team.so "$srcdir/tests/record/team.c" -lezpm-regions
record 0 -e $stores --all-threads python3 -c 'import ctypes; ctypes.CDLL("./team.so").run()'
equal "$(sums)" "$team"
