#!/bin/bash
# Real recordings lead back to the right lines, or say why they cannot.
# shellcheck source=common.bash
. "${srcdir:?}/tests/report/common.bash"
need objcopy binutils
export ASAN_OPTIONS=verify_asan_link_order=0 # if libezpm has sanitizers, and the program none

source=$srcdir/tests/report/places.c
read -ra compiler <<<"${CC:?}"
libraries=("-L$builddir/.libs" "-Wl,-rpath,$builddir/.libs" -lezpm)

build() {
	"${compiler[@]}" -I"$srcdir/include" "$@" -DLIBRARY -fPIC -shared "$source" -o libplaces.so
	"${compiler[@]}" -I"$srcdir/include" "$@" "$source" "$scratch/libplaces.so" \
		"${libraries[@]}" -o app
}

record_app() {
	rm -rf run
	"$builddir/ezpm" record -o run "$@" -- ./app
}

# Makes the recording one without stored names, as those of release 1.0.0 are.
forget_places() {
	local file=(run/*.ezpm)
	head -c -20 "${file[0]}" | sed 's/"places":/"unknown":/' >bare
	seal bare
	mv bare "${file[0]}"
}

# finds PLACE:FUNCTION:INTERVALS...: these are the source's regions, in this order.
finds() {
	local each place expected=
	for each; do
		place=$(grep -nE "(/\*|!) ${each%%:*}( \*/)?$" "$source")
		expected+="${source##*/}:${place%%:*}:${each#*:} "
	done
	report 0 run --json
	gives '[.rows[] | select(.region | startswith("places.")) |
		"\(.region):\(.function):\(.intervals) "] | add' "\"$expected\""
}

finds_all() { finds library:in_library:5 inlined:inlined:3 direct:main:1; }

# falls_back NOTE: the program's regions are functions with offsets.
falls_back() {
	report 0 run --json
	gives '[.rows[] | select(.function == "wrapper") | [.line, (.region | test("^wrapper\\+0x"))]]' \
		'[[null,true]]'
	gives '[.rows[].intervals] | add' 9
	shows err "No source lines: $scratch/app $1"
}

for flags in "-O0" "-O2 -fPIE -pie" "-O2 -no-pie" "-O2 -gdwarf-4 -gz" "-O2 -gsplit-dwarf"; do
	echo "$flags"
	read -ra options <<<"$flags"
	build -g "${options[@]}"
	record_app
	finds_all
	record_app --caller-depth 1
	finds wrapper:wrapper:2 first:main:1 call:main:5
	record_app --caller-depth 2
	finds second:main:2
done

echo "a changed or missing program"
build -g -O2 -Wl,--build-id
record_app
mv app kept
finds_all
mv kept app
forget_places
touch -d yesterday app
finds_all
build -g -O0 -Wl,--build-id
falls_back 'has changed'
rm app
falls_back 'is not there'
build -g -O2 -Wl,--build-id=none
record_app
forget_places
finds_all
touch -d yesterday app
falls_back 'has changed'

echo "debug information in a file of its own"
build -g -O2 -Wl,--build-id
objcopy --only-keep-debug app app.debug
objcopy --strip-debug --add-gnu-debuglink=app.debug app
record_app
finds_all
forget_places
finds_all

echo "debug information that only debuginfod has"
served=served/buildid/$(readelf -n app | sed -n 's/.*Build ID: //p')
mkdir -p "$served"
mv app.debug "$served/debuginfo"
DEBUGINFOD_URLS=file://$scratch/served DEBUGINFOD_CACHE_PATH=$scratch/cache \
	falls_back 'lacks debug information'

echo "two functions with one body, as a linker folds them; and one function with two names"
for each in other:'["merged"]' wrapper_:'[]'; do
	build -g -O2 "-DALIAS=${each%:*}"
	record_app
	report 0 run --json
	gives '.rows[] | select(.function == "inlined").flags' "${each#*:}"
done

echo "no symbols"
build -O2 -s
record_app
report 0 run --json
gives '[.rows[].region | select(test("^app\\+0x"))] | length' 3

if [[ ${FC:-no} != no ]]; then
	source=$srcdir/tests/report/places.f90
	read -ra compiler <<<"$FC ${OPENMP_FCFLAGS:--fopenmp}"
	for level in -O0 -O2; do
		echo "Fortran $level"
		"${compiler[@]}" -g "$level" "$source" "${libraries[@]}" -o app
		record_app
		finds module:in_module:1 parallel:scopes:2 contained:contained:1
	done
fi
