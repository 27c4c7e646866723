/* The OpenMP runtimes that the recorder and the report know. */
#ifndef EZ_OPENMP_LIBRARIES_H
#define EZ_OPENMP_LIBRARIES_H

#include <fnmatch.h>
#include <stdbool.h>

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

#endif
