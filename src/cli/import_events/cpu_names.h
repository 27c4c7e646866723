/* How event files and the vendors' lists name a CPU. */
#ifndef EZ_IMPORT_CPU_NAMES_H
#define EZ_IMPORT_CPU_NAMES_H

#include "lib/tool.h"

/* As a section of an event file starts. */
static inline const char *ez_vendor_word(enum ez_vendor vendor)
{
	static const char *const words[EZ_VENDORS] = {
		[EZ_VENDOR_INTEL] = "intel",
		[EZ_VENDOR_AMD] = "amd",
		[EZ_VENDOR_ARM] = "arm",
		[EZ_VENDOR_POWER] = "power",
	};
	return words[vendor];
}

static inline bool ez_is_x86(const struct ez_cpu_id *id)
{
	return id->vendor == EZ_VENDOR_INTEL || id->vendor == EZ_VENDOR_AMD;
}

/* One model has two lists: Skylake-SP's, and from this stepping on Cascade Lake's. */
#define EZ_CASCADE_LAKE 5

static inline bool ez_steppings_differ(const struct ez_cpu_id *id)
{
	return id->vendor == EZ_VENDOR_INTEL && id->family == 6 && id->model == 0x55;
}

/* As in /proc/cpuinfo, and at the start of a line of mapfile.csv. */
static inline const char *ez_x86_vendor(enum ez_vendor vendor)
{
	return vendor == EZ_VENDOR_INTEL ? "GenuineIntel" : "AuthenticAMD";
}

#endif
