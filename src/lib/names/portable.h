/* The names that mean the same on every CPU: libezpm's own, and all of PAPI's presets. */
#ifndef EZ_PORTABLE_H
#define EZ_PORTABLE_H

#include <stdbool.h>

#include "lib/cpus/quantity.h"

struct ez_portable_name {
	const char *name;	   /* null ends the table */
	const char *alias_of;	   /* null for the main spelling */
	const char *generic;	   /* the generic event that it stands for, or else */
	enum ez_quantity quantity; /* what to ask the CPU tables for */
	bool must_count;	   /* the test loop of a lookup makes every real CPU count it */
	const char *description;   /* null for an alias */
};

extern const struct ez_portable_name ez_portable_names[];

#endif
