/* From addresses in memory to files and addresses that still mean something after the run. */
#ifndef REC_SITES_H
#define REC_SITES_H

#include "record/records.h"

/* Fills in the executable's path and what tells its builds apart. It keeps the pointer. */
void rec_describe_program(struct rec_identity *identity);

/* Whether the text is a constant of the executable. A library's may be unloaded. */
bool rec_is_literal(const char *text);

/* Only the executable's code is sure to stay where it is. */
bool rec_is_in_program(uintptr_t address);

/* A number for an address and what is loaded there, since one library may take another's place. */
uint64_t rec_key_of(uintptr_t address);

/* The dynamic linker's name for the library at an address; empty for anything else. */
const char *rec_library_at(const void *address);

/* The index of the site with this key and these frames, or REC_NONE if memory has run out. */
int32_t rec_site_at(uint64_t key, void *const *return_addresses, unsigned count);

#endif
