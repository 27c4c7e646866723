/* LIKWID's markers, with tags that overlap. Prints what LIKWID_MARKER_GET gives for one. */
#include <likwid-marker.h>
#include <stdio.h>
#include <string.h>

#include "touch.h"

#define EVERY_MARKER(prefix)                                                                       \
	prefix##INIT;                                                                              \
	prefix##THREADINIT;                                                                        \
	prefix##REGISTER("gpu");                                                                   \
	prefix##START("gpu");                                                                      \
	prefix##STOP("gpu");                                                                       \
	prefix##GET("gpu", 0, 0, 0, 0, 0);                                                         \
	prefix##RESET("gpu");                                                                      \
	prefix##SWITCH;                                                                            \
	prefix##WRITE_FILE("gpu.txt");                                                             \
	prefix##CLOSE

static void mark_for_gpus(void)
{
	EVERY_MARKER(NVMON_MARKER_);
	EVERY_MARKER(ROCMON_MARKER_);
}

int main(int argc, char **argv)
{
	int event_count = 4, calls = -1;
	double events[4] = {0}, seconds = -1;

	LIKWID_MARKER_INIT;
	LIKWID_MARKER_THREADINIT;
	LIKWID_MARKER_REGISTER("first");
	for (int round = 0; round < 3; round++) {
		LIKWID_MARKER_START("first");
		touch(500);
		LIKWID_MARKER_START("second");
		touch(1000);
		LIKWID_MARKER_STOP("first");
		touch(2000);
		LIKWID_MARKER_STOP("second");
		if (round == 0) {
			LIKWID_MARKER_RESET("first");
		}
		LIKWID_MARKER_SWITCH;
	}
	LIKWID_MARKER_GET("first", &event_count, events, &seconds, &calls);
	printf("%d %d %.0f %d\n", event_count, calls, events[0] / 1000, seconds > 0);
	if (argc == 2 && strcmp(argv[1], "reset") == 0) {
		LIKWID_MARKER_RESET("first");
		LIKWID_MARKER_RESET("second");
	}
	LIKWID_MARKER_WRITE_FILE("markers.txt");
	LIKWID_MARKER_CLOSE;
	mark_for_gpus();
	return 0;
}
