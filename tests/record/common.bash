# How the tests of ezpm record make and read recordings.
# shellcheck disable=SC2034,SC2154 # for the tests; from make
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need jq

ezpm=$builddir/ezpm
counting=$builddir/tests/record/counting
process=$builddir/tests/record/process
export EZPM_SOURCE_PATH=$builddir/tests/record

# The tests may themselves be run by a launcher.
unset "${!OMPI_COMM@}" "${!PMI@}" "${!SLURM@}" "${!FLUX@}" "${!PALS@}"

# STATUS ARGUMENT...: records into a fresh folder, run.
record() {
	rm -rf run
	expect "$1" "$ezpm" record -o run "${@:2}"
}

# FILTER: applies it to the list of the files in run. `rows` gives an object for each count.
# shellcheck disable=SC2016 # jq's variables
query() {
	jq -cs 'def rows: .[] | . as $file | .threads[] | .thread as $thread | .tallies[] | . as $tally
		| ("exact", "estimated", "failed") as $kind | .[$kind][]?
		| {$thread, $kind, intervals: $tally.intervals, event: $file.events[.[0]].name,
		   region: $file.sites[$tally.site][-1][2], total: .[1], min: .[2], max: .[3],
		   cause: (if $kind == "failed" then $file.causes[.[1]] else null end)};
	def total($event): [rows | select(.event == $event and .kind == "exact").total] | add;
	'"$1" "${folder:-run}"/*.ezpm
}

# FILTER: as query. `regions` gives an object for each count of a named region, `marks` for each mark.
# shellcheck disable=SC2016 # jq's variables
query_regions() {
	query 'def path($file): $file.regions[.] | (.parent // empty | path($file)), .name;
	def regions: .[] | . as $file | .threads[] | .thread as $thread | .region_tallies[] | . as $tally
		| ("exact", "failed") as $kind | .[$kind][]?
		| {$thread, $kind, intervals: $tally.intervals, event: $file.events[.[0]].name,
		   path: ([$tally.region | path($file)] | join(">")), total: .[1], min: .[2], max: .[3], self: .[4]};
	def marks: .[] | . as $file | .threads[].marks[]
		| .path = ([.region // empty | path($file)] | join(">")) | .cause = $file.causes[.cause];
	'"$1"
}

# EVENT [INDEX]: the whole run's total, or with 4 its self count.
whole_run() {
	jq --arg event "$1" '. as $file | .threads[0].region_tallies[0].exact[]
		| select($file.events[.[0]].name == $event)['"${2:-1}]" "${folder:-run}"/launch.*.ezpm
}

# How many intervals the report has, at once.
intervals() {
	"$ezpm" report --json run 2>/dev/null |
		jq '[.rows[] | select(.event == "page-faults").intervals] | add'
}

# FOLDER: the pid of the one program that has a file there, once it has.
program_in() {
	folder=$1 eventually false query '.[].placeholder'
	folder=$1 query '.[].pid'
}
