# How the tests of ezpm report make recordings and read reports.
# shellcheck source=../support/lib.sh
. "${srcdir:?}/tests/support/lib.sh"
need jq
export LC_ALL=C.UTF-8 TZ=UTC

# report STATUS ARGUMENT...: leaves the output in the files out and err.
report() {
	expect "$1" ezpm report "${@:2}"
}

# gives FILTER JSON: checks the JSON in out, where row(EVENT) picks rows.
gives() {
	local got
	got=$(jq -c "def row(e): .rows[] | select(.event == e); $1" out)
	[[ $got == "$2" ]] || fail "$1 gives $got, not $2"
}

# Appends the checksum. gzip's trailer holds the same CRC, which makes this a second opinion.
seal() {
	local bytes
	read -ra bytes < <(gzip -c "$1" | tail -c 8 | od -An -tx1 -N4)
	printf '"crc32":"%s"}\n' "${bytes[3]}${bytes[2]}${bytes[1]}${bytes[0]}" >>"$1"
}

# recording FILE FILTER: writes a file of rank 0 of 1, as changed by a jq filter.
recording() {
	mkdir -p "$(dirname "$1")"
	local id=$1
	jq -acn --arg id "$id" '
		def event(name; meaning): {name: name, unit: null, node_wide: false, meaning: meaning};
		def tally(site; totals): {site: site, intervals: 1, exact:
			[totals | to_entries[] | select(.value) | [.key, .value, .value, .value]]};
		def threads(tallies): .threads = [tallies | to_entries[] |
			{thread: .key, tid: 1, shared_by: 1, tallies: .value}];
		def region(name; parent): {name: name, parent: parent, kind: "nested"};
		def timed(region; total; self): {region: region, intervals: 1,
			exact: [[0, total, total, total, self]]};
		def named(tallies): threads(tallies) | .sites = [] |
			.threads[] |= (.region_tallies = .tallies | del(.tallies));
		def rank(r; of): .rank = r | .ranks = of | .launch = "l\(r)" | .pid = 100 + r;
		{format: "ezpm-record", version: 1, id: $id, job: "j", job_certain: true, launch: "l0",
		 rank: 0, ranks: 1, host: "a", pid: 100, parent: 1, program: "/gone/app",
		 started: 1000, written: 1001, finished: true, caller_depth: 0, unrecorded: 0,
		 threads: [], modules: [{path: "/gone/app", build_id: "ab", size: 1, modified: 1}],
		 sites: [[[0, 4112, "f", 16]], [[0, 8224, "g", 32]]], events: [event("e"; null)],
		 causes: ["first cause", "second cause"], dropped: []} |
		threads([[tally(0; [1])]]) | '"$2"' |
		# The members of the process come before the threads.
		del(.threads) + {threads} | . as $all | del(.modules, .sites, .places, .regions, .events,
			.causes, .dropped) + $all' | sed 's/"threads":/\n&/; s/}$/,/' >"$1"
	seal "$1"
}
