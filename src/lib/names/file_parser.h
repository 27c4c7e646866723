/* The lines of an event file: docs/event-files.md. */
#ifndef EZ_FILE_PARSER_H
#define EZ_FILE_PARSER_H

#include "lib/machine.h"

#define EZ_MOST_DEFINITIONS 100000 /* in one file */

/* The core types of a machine that a section is for: bit N is the machine's PMU N. */
struct ez_section {
	uint32_t cores;
	/* The same for a hybrid CPU's small cores, if the kernel shows no PMU of theirs. */
	uint32_t hidden_cores;
};

/* A line that is no comment and no sound section. The texts point into the file's. */
struct ez_definition {
	const char *name; /* "" if it has none */
	const char *sum;  /* not yet checked */
	const char *description;
	const char *file;
	unsigned line;
	struct ez_section section;
	const char *flaw; /* what is wrong in that line, or null */
	bool misplaced;	  /* it is for no CPU, as it is no definition or its section is flawed */
	size_t next;	  /* for the index of names */
};

struct ez_definitions {
	size_t count;
	struct ez_definition *all; /* released with free */
};

/* These add to the definitions, and return false if memory runs out. */

/* Cuts up the text, which has a terminator after its length. */
bool ez_parse_event_file(char *text, size_t length, const char *file,
			 const struct ez_machine *machine, struct ez_definitions *definitions);

/* For a file that cannot be read at all. */
bool ez_add_file_flaw(const char *file, const char *flaw, struct ez_definitions *definitions);

#endif
