/* LIKWID's marker functions, for C and Fortran, as tags of the recorder's. */
#include "regions/likwid/likwid.h"

#include <sched.h>

#include "regions/front.h"

static int start(const char *tag, size_t length)
{
	return ez_recorder() ? ez_recorder()->tag_begin(tag, length) : 0;
}

static int stop(const char *tag, size_t length)
{
	return ez_recorder() ? ez_recorder()->tag_end(tag, length) : 0;
}

static int reset(const char *tag, size_t length)
{
	return ez_recorder() ? ez_recorder()->tag_reset(tag, length) : 0;
}

/* As in LIKWID, a program may pass null for what it does not want. */
static void get(const char *tag, size_t length, int *event_count, double *events, double *seconds,
		int *calls)
{
	int stored = event_count && events ? *event_count : 0, intervals = 0;
	double time = 0;

	if (!ez_recorder() ||
	    ez_recorder()->tag_read(tag, length, &stored, events, &time, &intervals) != 0)
		stored = 0;
	if (event_count)
		*event_count = stored;
	if (seconds)
		*seconds = time;
	if (calls)
		*calls = intervals;
}

static void nothing(void)
{
}

#define ALIAS(target) __attribute__((alias(#target)))

void likwid_markerInit(void) ALIAS(nothing);
void likwid_markerThreadInit(void) ALIAS(nothing);
void likwid_markerNextGroup(void) ALIAS(nothing);
void likwid_markerClose(void) ALIAS(nothing);

int likwid_markerRegisterRegion(const char *tag)
{
	(void)tag;
	return 0;
}

int likwid_markerWriteFile(const char *file) ALIAS(likwid_markerRegisterRegion);

int likwid_markerStartRegion(const char *tag)
{
	return start(tag, EZ_NAME_TERMINATED);
}

int likwid_markerStopRegion(const char *tag)
{
	return stop(tag, EZ_NAME_TERMINATED);
}

int likwid_markerResetRegion(const char *tag)
{
	return reset(tag, EZ_NAME_TERMINATED);
}

void likwid_markerGetRegion(const char *tag, int *event_count, double *events, double *seconds,
			    int *calls)
{
	get(tag, EZ_NAME_TERMINATED, event_count, events, seconds, calls);
}

int likwid_getProcessorId(void)
{
	return sched_getcpu();
}

int likwid_pinThread(int cpu)
{
	cpu_set_t only;

	CPU_ZERO(&only);
	CPU_SET((size_t)cpu, &only);
	return sched_setaffinity(0, sizeof(only), &only) == 0;
}

int likwid_pinProcess(int cpu) ALIAS(likwid_pinThread);

/* Fortran's subroutines. */

void likwid_markerinit_(void) ALIAS(nothing);
void likwid_markerthreadinit_(void) ALIAS(nothing);
void likwid_markerregisterregion_(void) ALIAS(nothing);
void likwid_markernextgroup_(void) ALIAS(nothing);
void likwid_markerwritefile_(void) ALIAS(nothing);
void likwid_markerclose_(void) ALIAS(nothing);

void likwid_markerstartregion_(const char *tag, unsigned length);
void likwid_markerstopregion_(const char *tag, unsigned length);
void likwid_markerresetregion_(const char *tag, unsigned length);
void likwid_markergetregion_(const char *tag, int *event_count, double *events, double *seconds,
			     int *calls, unsigned length);

void likwid_markerstartregion_(const char *tag, unsigned length)
{
	start(tag, ez_unpadded(tag, length));
}

void likwid_markerstopregion_(const char *tag, unsigned length)
{
	stop(tag, ez_unpadded(tag, length));
}

void likwid_markerresetregion_(const char *tag, unsigned length)
{
	reset(tag, ez_unpadded(tag, length));
}

void likwid_markergetregion_(const char *tag, int *event_count, double *events, double *seconds,
			     int *calls, unsigned length)
{
	get(tag, ez_unpadded(tag, length), event_count, events, seconds, calls);
}
