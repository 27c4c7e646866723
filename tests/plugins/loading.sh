#!/bin/bash
# Which files get loaded, which never do, and what the user is told about a flawed one.
# shellcheck source=common.sh
. "${srcdir:?}/tests/plugins/common.sh"

while read -r flaw message; do
	lookup "-12 *$built/flawed.so: *$message*" flawed::ticks EZPM_SOURCE_PATH="$built" FLAW="$flaw"
done <<'END'
version-0 version is 0
next-version version is 2
no-describe no describe function
no-open no open function
no-read no read function
no-close no close function
null-name event number 2 has no name
empty-name event number 2 has no name
repeated-name "TICKS" is repeated
odd-name in its name
long-name over 128 characters
odd-unit control character
no-scope needs a scope
no-safe-interval no safe_ns
too-many over 65536 events
END
lookup '-4 *no events*' flawed::ticks EZPM_SOURCE_PATH="$built" FLAW=no-events
lookup '-5 *ask the keeper' flawed::ticks EZPM_SOURCE_PATH="$built" FLAW=forbidden
lookup ok flawed::event-1 EZPM_SOURCE_PATH="$built" FLAW=most

mkdir good bad bad/folder.so
mkfifo bad/pipe.so
ln -s gone bad/link.so
echo 'not a library' >bad/mine.so
echo 'int nothing;' | $CC -shared -fPIC -x c - -o bad/other.so
cp "$built/flawed.so" good/Mine.so
cp "$built/flawed.so" here.so
lookup '-12 *bad/mine.so: cannot load it*' mine::ticks EZPM_SOURCE_PATH="$PWD/bad:$PWD/good"
lookup '-12 *bad/other.so: it exports no ezpm_source*' other::ticks EZPM_SOURCE_PATH="$PWD/bad"
lookup '-12 *not a regular file' folder::ticks EZPM_SOURCE_PATH="$PWD/bad"
lookup '-12 *not a regular file' pipe::ticks EZPM_SOURCE_PATH="$PWD/bad"
lookup '-12 *bad/link.so: cannot open*' link::ticks EZPM_SOURCE_PATH="$PWD/bad"
lookup ok MINE::Ticks EZPM_SOURCE_PATH="/missing::$PWD/here.so: $PWD/good/ :$PWD/bad"
lookup "-3 *absent.so in $PWD/good, *ezpm/sources. *" absent::ticks EZPM_SOURCE_PATH="$PWD/good"
lookup '-3 *Did you mean mine::ticks?' mien::ticks EZPM_SOURCE_PATH="$PWD/good" FLAW=describe-crashes

# The current directory serves only when it is spelled out.
lookup '-3 *' here::ticks
lookup '-3 *' here::ticks LD_LIBRARY_PATH="$PWD"
for path in '' : :/missing /missing: ' '; do
	lookup '-3 *EZPM_SOURCE_PATH adds folders*' here::ticks EZPM_SOURCE_PATH="$path"
done
lookup ok here::ticks EZPM_SOURCE_PATH=.
lookup ok mine::ticks EZPM_SOURCE_PATH=./good
lookup ok mine::ticks EZPM_SOURCE_PATH=good
for name in ./here ../here "$PWD/here" good/../../here here.so ''; do
	lookup '-[13] *' "$name::ticks" EZPM_SOURCE_PATH="$PWD/good:$PWD" FLAW=describe-crashes
done

# To load this one is fatal, and no other name loads it.
cp here.so good/perf.so
for name in task-clock perf::page-faults puppet::plain; do
	lookup ok "$name" EZPM_SOURCE_PATH="$PWD/good:$built" FLAW=describe-crashes
done
lookup '-3 *' perf::ticks EZPM_SOURCE_PATH="$PWD/good" FLAW=describe-crashes
