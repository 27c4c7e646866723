#include "record/recorder/table.h"

#include <sys/mman.h>

#define FIRST_SIZE 256

void *rec_private_memory(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	madvise(memory, size, MADV_WIPEONFORK);
	return memory;
}

uint64_t rec_hash(uint64_t seed, const void *bytes, size_t size)
{
	uint64_t hash = seed ^ 0xcbf29ce484222325; /* FNV-1a */

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
	return rec_mix(hash);
}

static void put(struct rec_table *table, struct rec_slot slot)
{
	size_t at = slot.key;

	while (table->slots[at & (table->size - 1)].value)
		at++;
	table->slots[at & (table->size - 1)] = slot;
	table->count++;
}

static bool grow(struct rec_table *table)
{
	struct rec_table larger = {.size = table->size ? 2 * table->size : FIRST_SIZE};

	if (!(larger.slots = rec_private_memory(larger.size * sizeof(*larger.slots))))
		return false;
	for (size_t i = 0; i < table->size; i++)
		if (table->slots[i].value)
			put(&larger, table->slots[i]);
	rec_table_clear(table);
	*table = larger;
	return true;
}

bool rec_table_add(struct rec_table *table, uint64_t key, void *value)
{
	if (2 * table->count >= table->size && !grow(table))
		return false;
	put(table, (struct rec_slot){key, value});
	return true;
}

void rec_table_clear(struct rec_table *table)
{
	if (table->slots)
		munmap(table->slots, table->size * sizeof(*table->slots));
	*table = (struct rec_table){0};
}
