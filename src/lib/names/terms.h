/* TERM=VALUE,... as perf writes it between slashes, and event files after a name. */
#ifndef EZ_TERMS_H
#define EZ_TERMS_H

#include "lib/names/query.h"

#define EZ_PMU_FILE_SIZE 256

struct ez_encoding {
	struct ez_query *query;
	const char *pmu; /* the folder in sysfs that defines the terms; or null, and then */
	unsigned core;	 /* the vendor of this core type defines them */
	struct ez_native native;
	int weight;
	bool filled; /* some term has set bits, even if to 0 */
};

/* For one of the machine's core PMUs. */
struct ez_encoding ez_core_encoding(struct ez_query *query, unsigned core);

/* Cuts up the text, which is in lower case. EZ_NOT_MINE for a word that is no term and no alias. */
int ez_apply_terms(struct ez_encoding *encoding, char *terms);

/* The same for one term of an event file, which has no aliases. */
int ez_apply_field(struct ez_encoding *encoding, char *term);

/* EZ_NOT_MINE if the core PMU has no alias of that name. */
int ez_query_add_alias(struct ez_query *query, unsigned core, const char *alias);

/* Reads the file of this name, in any case, in the PMU's folder or in one such as "/events". */
bool ez_read_pmu_file(struct ez_query *query, const char *pmu, const char *folder, const char *name,
		      char text[EZ_PMU_FILE_SIZE]);

#endif
