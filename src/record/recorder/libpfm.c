/* libpfm4's functions, for the recorder's copy of the library. */
#include "record/recorder/libpfm.h"

#include <dlfcn.h>
#include <perfmon/pfmlib.h>

static void *_Atomic library;

void rec_prepare_libpfm(bool is_needed)
{
	if (!library)
		library = dlopen("libpfm.so.4", RTLD_NOW | (is_needed ? 0 : RTLD_NOLOAD));
}

#define FORWARD(type, name, failure, parameters, ...)                                              \
	type name parameters                                                                       \
	{                                                                                          \
		static __typeof__(name) *_Atomic real;                                             \
		rec_prepare_libpfm(true);                                                          \
		if (!real && library)                                                              \
			real = (__typeof__(name) *)dlsym(library, #name);                          \
		return real ? real(__VA_ARGS__) : (failure);                                       \
	}

FORWARD(int, pfm_initialize, PFM_ERR_NOINIT, (void), )
FORWARD(const char *, pfm_strerror, "libpfm.so.4 cannot be loaded", (int code), code)
FORWARD(int, pfm_find_event, PFM_ERR_NOINIT, (const char *str), str)
FORWARD(int, pfm_get_event_next, -1, (int idx), idx)
FORWARD(int, pfm_get_pmu_info, PFM_ERR_NOINIT, (pfm_pmu_t pmu, pfm_pmu_info_t *output), pmu, output)
FORWARD(int, pfm_get_event_info, PFM_ERR_NOINIT, (int idx, pfm_os_t os, pfm_event_info_t *output),
	idx, os, output)
FORWARD(int, pfm_get_event_attr_info, PFM_ERR_NOINIT,
	(int eidx, int aidx, pfm_os_t os, pfm_event_attr_info_t *output), eidx, aidx, os, output)
FORWARD(int, pfm_get_os_event_encoding, PFM_ERR_NOINIT,
	(const char *str, int dfl_plm, pfm_os_t os, void *args), str, dfl_plm, os, args)
