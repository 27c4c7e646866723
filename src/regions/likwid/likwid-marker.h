/* LIKWID's marker macros, over libezpm's named regions. See ezpm-likwid(7). */
#ifndef EZPM_LIKWID_MARKER_H
#define EZPM_LIKWID_MARKER_H

/* "pkg-config --cflags ezpm-likwid" defines LIKWID_PERFMON. Without it the macros vanish. */
#ifdef LIKWID_PERFMON
#include "likwid.h"
#define EZPM_LIKWID_CALL_(call) call
#else
#define EZPM_LIKWID_CALL_(call)
#endif

#define LIKWID_MARKER_INIT EZPM_LIKWID_CALL_(likwid_markerInit())
#define LIKWID_MARKER_THREADINIT EZPM_LIKWID_CALL_(likwid_markerThreadInit())
#define LIKWID_MARKER_REGISTER(tag) EZPM_LIKWID_CALL_(likwid_markerRegisterRegion(tag))
#define LIKWID_MARKER_START(tag) EZPM_LIKWID_CALL_(likwid_markerStartRegion(tag))
#define LIKWID_MARKER_STOP(tag) EZPM_LIKWID_CALL_(likwid_markerStopRegion(tag))
#define LIKWID_MARKER_RESET(tag) EZPM_LIKWID_CALL_(likwid_markerResetRegion(tag))
#define LIKWID_MARKER_GET(tag, event_count, events, seconds, calls)                                \
	EZPM_LIKWID_CALL_(likwid_markerGetRegion(tag, event_count, events, seconds, calls))
#define LIKWID_MARKER_SWITCH EZPM_LIKWID_CALL_(likwid_markerNextGroup())
#define LIKWID_MARKER_WRITE_FILE(file) EZPM_LIKWID_CALL_(likwid_markerWriteFile(file))
#define LIKWID_MARKER_CLOSE EZPM_LIKWID_CALL_(likwid_markerClose())

/* libezpm counts nothing on GPUs. */
#ifndef LIKWID_NVMON
#define LIKWID_NVMARKER_INIT
#define LIKWID_NVMARKER_THREADINIT
#define LIKWID_NVMARKER_REGISTER(tag)
#define LIKWID_NVMARKER_START(tag)
#define LIKWID_NVMARKER_STOP(tag)
#define LIKWID_NVMARKER_RESET(tag)
#define LIKWID_NVMARKER_GET(...)
#define LIKWID_NVMARKER_SWITCH
#define LIKWID_NVMARKER_CLOSE

#define NVMON_MARKER_INIT
#define NVMON_MARKER_THREADINIT
#define NVMON_MARKER_REGISTER(tag)
#define NVMON_MARKER_START(tag)
#define NVMON_MARKER_STOP(tag)
#define NVMON_MARKER_RESET(tag)
#define NVMON_MARKER_GET(...)
#define NVMON_MARKER_SWITCH
#define NVMON_MARKER_WRITE_FILE(file)
#define NVMON_MARKER_CLOSE
#endif

#ifndef LIKWID_ROCMON
#define ROCMON_MARKER_INIT
#define ROCMON_MARKER_THREADINIT
#define ROCMON_MARKER_REGISTER(tag)
#define ROCMON_MARKER_START(tag)
#define ROCMON_MARKER_STOP(tag)
#define ROCMON_MARKER_RESET(tag)
#define ROCMON_MARKER_GET(...)
#define ROCMON_MARKER_SWITCH
#define ROCMON_MARKER_WRITE_FILE(file)
#define ROCMON_MARKER_CLOSE
#endif

#endif
