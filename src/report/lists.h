/* Growing arrays, pools of memory, and numbers for names. */
#ifndef EZ_REPORT_LISTS_H
#define EZ_REPORT_LISTS_H

#include <stddef.h>

#include "common/json.h"
#include "common/lists.h"
#include "common/messages.h"
#include "common/output.h"

/* Zeroed memory that is released all at once. Starts as {0}. */
struct ez_pool {
	size_t count, left;
	char **blocks, *next;
};

void *ez_take(struct ez_pool *pool, size_t size) __attribute__((returns_nonnull));
void ez_pool_free(struct ez_pool *pool);

#endif
