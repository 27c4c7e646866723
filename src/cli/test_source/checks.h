/* The checks of ezpm test-source. Each needs a process of its own, which it ends. */
#ifndef EZ_SOURCE_CHECKS_H
#define EZ_SOURCE_CHECKS_H

#include <stdbool.h>

/* Lives in memory that the parent shares, so that it outlasts a crash. */
struct ez_source_verdict {
	bool reached, passed;
	char doing[192]; /* the plug-in's function that was called last */
	char detail[1024];
};

struct ez_source_check {
	const char *name; /* null ends the table */
	const char *claim;
	bool basic; /* if it fails, the later ones cannot run */
	void (*run)(void);
};

extern const struct ez_source_check ez_source_checks[];

/* A call into the plug-in that takes over timeout seconds ends the process with SIGALRM. */
_Noreturn void ez_source_check_run(const struct ez_source_check *check, const char *file,
				   unsigned timeout, struct ez_source_verdict *verdict);

#endif
