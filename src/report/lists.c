#include "report/lists.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_BLOCK 256
#define MOST_DOUBLINGS 8

void *ez_list_grow(void *array, size_t count, size_t size)
{
	array = ez_grow(array, count, size);
	memset((char *)array + count * size, 0, size);
	return array;
}

void *ez_take(struct ez_pool *pool, size_t size)
{
	size = (size + _Alignof(max_align_t) - 1) & ~(_Alignof(max_align_t) - 1);
	if (!pool->next || size > pool->left) {
		pool->left =
			size + ((size_t)SMALLEST_BLOCK
				<< (pool->count < MOST_DOUBLINGS ? pool->count : MOST_DOUBLINGS));
		pool->next = EZ_ZEROED(pool->left, char);
		*EZ_APPEND(pool->blocks, pool->count) = pool->next;
	}
	pool->left -= size;
	pool->next += size;
	return pool->next - size;
}

void ez_pool_free(struct ez_pool *pool)
{
	for (size_t i = 0; i < pool->count; i++)
		free(pool->blocks[i]);
	free(pool->blocks);
	*pool = (struct ez_pool){0};
}

size_t ez_number_of(json_t *numbers, const char *key)
{
	const json_t *known = json_object_get(numbers, key);
	if (known)
		return (size_t)json_integer_value(known);
	size_t number = json_object_size(numbers);
	json_object_set_new_nocheck(numbers, key, json_integer((json_int_t)number));
	return number;
}

char *ez_copy(const char *text)
{
	return text ? ez_need(strdup(text)) : NULL;
}
