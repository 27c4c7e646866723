#include "report/lists.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_BLOCK 256
#define MOST_DOUBLINGS 8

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
