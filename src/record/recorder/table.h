/* Hash tables and memory that stay out of the program's heap, and out of its forked children. */
#ifndef REC_TABLE_H
#define REC_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, and zeroed again in the child of any kind of fork. Null if memory has run out. */
void *rec_private_memory(size_t size);

/* Starts as {0}. Several values may have one key. */
struct rec_table {
	size_t size, count; /* the size is 0 or a power of two */
	struct rec_slot {
		uint64_t key;
		void *value; /* null in a free slot */
	} * slots;
};

/* Keys must have been through this. Different numbers give different keys. */
static inline uint64_t rec_mix(uint64_t number)
{
	number *= 0x9e3779b97f4a7c15;
	return number ^ number >> 32;
}

uint64_t rec_hash(uint64_t seed, const void *bytes, size_t size);

/* The next value with the key, or null. *at starts as the key. */
static inline void *rec_table_next(const struct rec_table *table, uint64_t key, size_t *at)
{
	while (table->size) {
		const struct rec_slot *slot = &table->slots[(*at)++ & (table->size - 1)];
		if (slot->key == key || !slot->value)
			return slot->value;
	}
	return NULL;
}

/* For keys that are unique. */
static inline void *rec_table_find(const struct rec_table *table, uint64_t key)
{
	return rec_table_next(table, key, &(size_t){key});
}

/* Sets value to each that has the key, and to null after the last. */
#define REC_EACH_MATCH(value, table, key)                                                          \
	for (size_t at_ = (key); ((value) = rec_table_next(table, key, &at_));)

/* False if memory has run out. */
bool rec_table_add(struct rec_table *table, uint64_t key, void *value);

void rec_table_clear(struct rec_table *table);

#endif
