/* From addresses in memory to files and addresses that still mean something after the run. */
#ifndef REC_SITES_H
#define REC_SITES_H

#include "record/records.h"

/* How often a library was closed. After that, an address may mean another one. */
extern __attribute__((visibility("hidden"))) atomic_uint rec_unloads;

/* Fills in the executable's path and what tells its builds apart. It keeps the pointer. */
void rec_describe_program(struct rec_identity *identity);

/* Whether the text is a constant of the executable. A library's may be unloaded. */
bool rec_is_literal(const char *text);

/* The dynamic linker's name for the library at an address; empty for anything else. */
const char *rec_library_at(const void *address);

/* The index of the site with these return addresses, or REC_NONE if memory has run out. */
int32_t rec_site_at(void *const *return_addresses, unsigned count);

#endif
