# What the tests of ezpm measure share.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need jq

# measure STATUS ARGUMENT...: into a fresh folder. Each run of $logged adds a line to the file log.
# shellcheck disable=SC2034
logged=(bash -c 'echo ran >>log')
measure() {
	rm -rf ezpm-run log
	expect "$1" ezpm measure "${@:2}"
}

times_run() {
	equal "$(wc -l <log)" "$1"
}

# median EVENT [REGION]: from the JSON in out, or nothing if the row has a flag.
median() {
	jq --arg event "$1" --arg region "${2:-(whole run)}" \
		'.rows[] | select(.region == $region and .event == $event and .flags == []) | .median | floor' out
}

# Gives ./work without marks, and ./marked with them.
build_work() {
	# shellcheck disable=SC2086 # a compiler may come with flags
	${CC:?} -O2 -D_GNU_SOURCE -pthread "$srcdir/tests/measure/work.c" -o work
	build_c "$CC" marked -DMARKS -pthread "$srcdir/tests/measure/work.c" -lezpm-regions
}
