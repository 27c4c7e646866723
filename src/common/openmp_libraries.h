/* The OpenMP runtimes that the recorder and the report know. */
#ifndef EZ_OPENMP_LIBRARIES_H
#define EZ_OPENMP_LIBRARIES_H

#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* patterns: as for fnmatch, with a null after the last. */
static inline bool ez_matches_any(const char *name, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, name, 0) != 0)
		patterns++;
	return *patterns;
}

/* name: without its folder. Python's packages bring copies such as libgomp-a34b3233.so.1. */
static inline bool ez_is_openmp_library(const char *name)
{
	static const char *const patterns[] = {"libgomp[.-]*", "libomp[.-]*", "libiomp*",
					       "libnvomp*",    "libxlsmp*",   "libcraymp*",
					       "libfjomp*",    NULL};
	return ez_matches_any(name, patterns);
}

/* Whether its threads spin while they wait. A variable of its own overrides the standard one. */
static inline bool ez_openmp_spins(const char *name)
{
	const char *own = getenv(strstr(name, "gomp") ? "GOMP_SPINCOUNT" : "KMP_BLOCKTIME");
	const char *policy = getenv("OMP_WAIT_POLICY");
	char *end;

	if (own && *own)
		return strtoul(own, &end, 10) != 0 || end == own;
	return !policy || !strcasestr(policy, "passive");
}

#endif
