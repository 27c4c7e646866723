/* The definitions in all event files. The caller holds the library's lock. */
#ifndef EZ_EVENT_FILES_H
#define EZ_EVENT_FILES_H

#include "lib/names/file_parser.h"

/*
 * Reads the files, unless it last did so for the same machine and none has changed. Unless
 * described is set, descriptions may be empty. Returns 0, or the errno of a shortage.
 */
int ez_event_files_load(const struct ez_machine *machine, bool described);

/* In the order of precedence. They last until the next load, and their file names for good. */
const struct ez_definitions *ez_event_files_loaded(void);

/* The next one that ez_is_spelling_of takes the name for, or null. Start with a null previous. */
const struct ez_definition *ez_event_files_find(const char *name,
						const struct ez_definition *previous);

/* Fails with the definition's file, line and flaw. */
int ez_event_files_fail(const struct ez_definition *definition, const char *flaw,
			struct ez_failure *failure);

#endif
