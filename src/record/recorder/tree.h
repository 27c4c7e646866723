/*
 * Finding a record again. Its key is a hash of all that tells it from others; among REC_MAX_REGIONS
 * records, two have the same by chance once in two billion runs. The bits of the key lead through a
 * binary tree of the records themselves, which thus stays shallow and needs no memory of its own.
 */
#ifndef REC_TREE_H
#define REC_TREE_H

#include "record/records.h"

/* Different numbers give different keys. */
static inline uint64_t rec_mix(uint64_t number)
{
	number *= 0x9e3779b97f4a7c15;
	return number ^ number >> 32;
}

static inline uint64_t rec_hash(uint64_t seed, const void *bytes, size_t size)
{
	uint64_t hash = rec_mix(seed) ^ 0xcbf29ce484222325; /* FNV-1a */

	for (size_t i = 0; i < size; i++)
		hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
	return rec_mix(hash);
}

/* The link to the record with this key, or the null link where it belongs. A tree starts null. */
static inline void **rec_link_to(void **link, uint64_t key)
{
	struct rec_entry *entry;

	for (uint64_t path = key; (entry = *link) && entry->key != key; path >>= 1)
		link = &entry->branches[path & 1];
	return link;
}

#endif
