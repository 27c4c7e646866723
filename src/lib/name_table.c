#include "lib/name_table.h"

#include <stdlib.h>

#include "lib/sys.h"
#include "lib/text.h"

#define MOST_ENTRIES (1 << 24)

static const char *name_of(const void *entry)
{
	return *(const char *const *)entry;
}

static void **slot_of(const struct ez_name_table *table, const char *name)
{
	size_t mask = 2 * table->capacity - 1;
	size_t slot = ez_hash(name) & mask;

	while (table->slots[slot] && !ez_same_name(name_of(table->slots[slot]), name))
		slot = (slot + 1) & mask;
	return &table->slots[slot];
}

static void put(struct ez_name_table *table, void *entry)
{
	*slot_of(table, name_of(entry)) = entry;
	table->entries[table->count++] = entry;
}

static bool grow(struct ez_name_table *table)
{
	struct ez_name_table larger = {.capacity = table->capacity ? 2 * table->capacity : 32};

	if (larger.capacity > MOST_ENTRIES)
		return false;
	larger.entries = ez_sys_allocate(larger.capacity * sizeof(void *));
	larger.slots = ez_sys_allocate(2 * larger.capacity * sizeof(void *));
	if (!larger.entries || !larger.slots) {
		ez_name_table_free(&larger);
		return false;
	}
	struct ez_name_table smaller = *table;

	*table = larger;
	for (size_t i = 0; i < smaller.count; i++)
		put(table, smaller.entries[i]);
	ez_name_table_free(&smaller);
	return true;
}

void *ez_name_table_find(const struct ez_name_table *table, const char *name)
{
	return table->count ? *slot_of(table, name) : NULL;
}

bool ez_name_table_add(struct ez_name_table *table, void *entry)
{
	if (table->count == table->capacity && !grow(table))
		return false;
	put(table, entry);
	return true;
}

void ez_name_table_free(struct ez_name_table *table)
{
	free(table->slots);
	free(table->entries);
}
