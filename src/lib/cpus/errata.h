/* Where a CPU miscounts and the kernel does not know, and where libpfm4 has a wrong code. */
#ifndef EZ_ERRATA_H
#define EZ_ERRATA_H

#include "lib/event.h"

/* A bit for each general counter that the kernel may give the term, and that would miscount it. */
uint32_t ez_bad_counters_of(const struct ez_core_pmu *pmu, const struct ez_term *term);

/* A name that libpfm4 4.13 encodes otherwise than the vendor's list does. */
struct ez_libpfm_erratum {
	const char *pmus;	   /* libpfm4's names, with blanks between them */
	const char *event, *umask; /* libpfm4's main spellings */
	uint64_t config, config1;  /* a config of 0: the vendor lists no such event for this CPU */
};

/* Takes the event and its unit mask in any case. Null if libpfm4 is right. */
const struct ez_libpfm_erratum *ez_libpfm_erratum(const char *pmu, const char *event,
						  const char *umask);

#endif
