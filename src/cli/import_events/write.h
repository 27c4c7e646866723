/* The event file, and the account of what is in it. */
#ifndef EZ_IMPORT_WRITE_H
#define EZ_IMPORT_WRITE_H

#include <jansson.h>

/*
 * sections: objects with "cpu" (a section's words up to the models), "models", "steppings" (as
 * more words, or "") and "events", which is from ez_encode_list.
 * path: "-" for stdout, or null for stem.events in the user's folder. Returns an exit status.
 */
int ez_write_event_file(const json_t *sections, const char *origin, const char *path,
			const char *stem);

#endif
