/* Growing arrays, pools of memory, and numbers for names. */
#ifndef EZ_REPORT_LISTS_H
#define EZ_REPORT_LISTS_H

#include <stddef.h>

#include "common/json.h"
#include "common/messages.h"
#include "common/output.h"

/* Makes room for element number count, and zeroes it. The array grows by nothing else. */
void *ez_list_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds a zeroed element, and gives its address. Earlier elements may move. */
#define EZ_APPEND(array, count)                                                                    \
	((array) = ez_list_grow(array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])

#define EZ_ZEROED(count, type) ((type *)ez_need(calloc((size_t)(count) + 1, sizeof(type))))
#define EZ_COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

/* Zeroed memory that is released all at once. Starts as {0}. */
struct ez_pool {
	size_t count, left;
	char **blocks, *next;
};

void *ez_take(struct ez_pool *pool, size_t size) __attribute__((returns_nonnull));
void ez_pool_free(struct ez_pool *pool);

/* Numbers the distinct keys of a JSON object from 0, in the order of their arrival. */
size_t ez_number_of(json_t *numbers, const char *key);

char *ez_copy(const char *text); /* null for null */

#endif
