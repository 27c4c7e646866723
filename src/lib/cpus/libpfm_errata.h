/* The names that libpfm4 4.13 encodes otherwise than the vendors' lists do. */
#ifndef EZ_LIBPFM_ERRATA_H
#define EZ_LIBPFM_ERRATA_H

#include <stdint.h>

struct ez_libpfm_erratum {
	const char *pmus;	   /* libpfm4's names, with a blank on either side of each */
	const char *event, *umask; /* libpfm4's main spellings */
	uint64_t config, config1;  /* a config of 0: the vendor lists no such event for this CPU */
};

/* Takes the event and its unit mask in any case. Null if libpfm4 is right. */
const struct ez_libpfm_erratum *ez_libpfm_erratum(const char *pmu, const char *event,
						  const char *umask);

#endif
