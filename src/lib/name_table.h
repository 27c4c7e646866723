/* Entries that are found by their names, in any case. Each starts with a pointer to its name. */
#ifndef EZ_NAME_TABLE_H
#define EZ_NAME_TABLE_H

#include <stdbool.h>
#include <stddef.h>

/* It is empty when zeroed. */
struct ez_name_table {
	void **entries; /* in the order in which they came */
	size_t count, capacity;
	void **slots; /* twice the capacity, and probed linearly */
};

/* Null if there is none. */
void *ez_name_table_find(const struct ez_name_table *table, const char *name);

/* For a name that is not there yet. False if memory ran out. */
bool ez_name_table_add(struct ez_name_table *table, void *entry);

/* The entries are the caller's to release. */
void ez_name_table_free(struct ez_name_table *table);

#endif
