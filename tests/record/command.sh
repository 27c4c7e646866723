#!/bin/bash
# What ezpm record checks before the program starts, and how it tells jobs apart.
# shellcheck source=common.bash
. "${srcdir:?}/tests/record/common.bash"

# STATUS MESSAGE ARGUMENT...
starts_nothing() {
	expect "$1" "$ezpm" record "${@:3}"
	says err "$2"
	[[ ! -e started ]] || fail "the program was started"
}

starts_nothing 2 "name the program"
starts_nothing 2 "page-faults" -e page-fults touch started
starts_nothing 2 "empty" -e cs,,faults touch started
starts_nothing 2 "cs,faults" -e cs, faults touch started
starts_nothing 2 "limit is 64" -e "$(printf 'cs,%.0s' {1..64})cs" touch started
for depth in -1 17 one ''; do
	starts_nothing 2 "from 0 to 16" --caller-depth "$depth" touch started
done
starts_nothing 2 "KEY=VALUE" --label pass touch started
starts_nothing 2 "given twice" --label a=1 --label a=2 touch started
starts_nothing 2 "takes JSON" --member 'a={' touch started
starts_nothing 2 "already" --member threads=1 touch started
starts_nothing 2 "add --whole-run" -e peak-memory touch started
starts_nothing 2 "needs --simulate" --functions touch started
starts_nothing 2 "leaves nothing" --no-regions --all-threads touch started
starts_nothing 2 "@os" -e @nonsense touch started
starts_nothing 2 "needs a folder" -o -e cs touch started
starts_nothing 127 "with a comma" -e cs faults touch started
starts_nothing 127 "through env" A=1 touch started
touch file
starts_nothing 1 "cannot write to the folder 'file'" -o file touch started
starts_nothing 1 "cannot write to the folder '/proc'" -o /proc touch started
starts_nothing 126 "Permission denied" ./file
starts_nothing 127 "No such file" ./missing

cp /bin/true here
PATH=/usr/bin:/bin starts_nothing 127 "put ./ before" here

echo "The program's options, input and preloads are its own; the folder is made, and stays put."
preload=$builddir/tests/record/steps.so
# shellcheck disable=SC2016 # for the inner shell
ASAN_OPTIONS=verify_asan_link_order=0 LD_PRELOAD=$preload expect 42 "$ezpm" record -o 'a b/c/' sh -c \
	'cat; echo "$LD_PRELOAD"; cd /; exec "$0" faults >/dev/null' "$counting" <<<input
equal "$(cat out)" $'input\n'"$preload"
equal "$(folder='a b/c' query 'total("page-faults")')" 166

# VARIABLE=VALUE...: prints what the file says of the job.
job() {
	rm -rf run
	expect 0 env "$@" "$ezpm" record -o run "$counting" repeat 1 cs
	query '.[] | [.job, .job_certain, .rank, .ranks]'
}

slurm=(SLURM_JOB_ID=77 SLURM_STEP_ID=2 SLURM_PROCID=3 SLURM_STEP_NUM_TASKS=4)
equal "$(job "${slurm[@]}")" '["slurm:77.2",true,3,4]'
equal "$(job "${slurm[@]}" SLURM_RESTART_COUNT=1)" '["slurm:77.2.1",true,3,4]'
equal "$(job "${slurm[@]}" PMIX_RANK=3 PMIX_NAMESPACE=slurm.pmix.77.2)" '["pmix:slurm.pmix.77.2",true,3,4]'
equal "$(job "${slurm[@]}" PMIX_RANK=9 PMIX_NAMESPACE=other@1)" '["pmix:other@1",true,9,null]'
equal "$(job "${slurm[@]}" PMI_RANK=3 PMI_SIZE=4)" '["pmi:77.2",true,3,4]'
equal "$(job "${slurm[@]}" OMPI_COMM_WORLD_RANK=5 OMPI_COMM_WORLD_SIZE=6 PMIX_NAMESPACE=n)" \
	'["openmpi:n",true,5,6]'
equal "$(job "${slurm[@]}" PMI_RANK=3 PMI_SIZE=4 PMI_JOBID=77)" '["pmi:77.77.2",true,3,4]'
equal "$(job PMI_RANK=3 PMI_SIZE=4 PMI_JOBID=77 PALS_APID=77.2)" '["pmi:77.2",true,3,4]'
equal "$(job "${slurm[@]}" PMI_RANK=1 PMI_SIZE=2 FLUX_JOB_ID=f2Ab)" '["flux:f2Ab.77",true,1,2]'
equal "$(job FLUX_TASK_RANK=1 FLUX_JOB_SIZE=2 FLUX_JOB_ID=f2Ab)" '["flux:f2Ab",true,1,2]'
equal "$(job PALS_RANKID=1 PALS_APID=a-b)" '["pals:a-b",true,1,null]'
equal "$(job PMI_RANK=1 PMI_SIZE=2)" '["pmi",false,1,2]'
for none in "SLURM_JOB_ID=77 SLURM_PROCID=0" PMI_RANK=junk PMI_RANK=99999999999; do
	# shellcheck disable=SC2086 # several variables
	[[ $(job $none) == '["run:'*'",true,null,null]' ]] || fail "$none passed for a launcher"
done

echo "MPICH's jobs differ only in the command line of a process above the rank."
cat >proxy <<END
PMI_RANK=1 PMI_SIZE=2 "$ezpm" record -o hydra sh -c '"$counting" repeat 1 cs; :'
:
END
(exec -a hydra_pmi_proxy bash proxy --control-port head:45629 --pgid 0 --proxy-id 1)
equal "$(folder=hydra query '.[] | [.job, .job_certain]')" '["pmi:head:45629.0",true]'

echo "Repeated runs are different jobs, in different files."
for _ in 1 2; do
	"$ezpm" record -o twice "$counting" repeat 1 cs
done
equal "$(folder=twice query 'map(.job), map(.launch), map(.id) | unique | length')" $'2\n2\n2'

echo "Labels, sets, ratios and the command reach the file, and a ratio's events are counted."
record 0 --label 'a"=b=%' --member 'roofs={"a":[1]}' -e @OS --ratio 'r=steps::seven/cs' "$counting" repeat 1 cs
equal "$(query '.[] | [.roofs, .labels, .sets, .ratios, .command[1:], .build_id == .modules[0].build_id]')" \
	'[{"a":[1]},{"a\"":"b=%25"},["@os"],["r=steps::seven/cs"],["repeat","1","cs"],true]'
equal "$(query 'total("steps::seven")')" 7
