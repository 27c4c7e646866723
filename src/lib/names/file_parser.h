/* The lines of an event file: docs/extending.md. */
#ifndef EZ_FILE_PARSER_H
#define EZ_FILE_PARSER_H

#include "lib/machine.h"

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
	bool unassigned;  /* it is for no CPU, as it is no definition or its section is flawed */
	const struct ez_definition *next_in_bucket;
};

struct ez_definitions {
	size_t count;
	struct ez_definition *all; /* released with free */
};

/* The most definitions that ez_parse_event_file adds for the text. At least 1. */
size_t ez_count_lines(const char *text);

/* Cuts up the text, which has a terminator after its length. The definitions must have room. */
void ez_parse_event_file(char *text, size_t length, const char *file,
			 const struct ez_machine *machine, struct ez_definitions *definitions);

/* The one definition of a file that cannot be read at all. */
struct ez_definition ez_file_flaw(const char *file, const char *flaw);

#endif
