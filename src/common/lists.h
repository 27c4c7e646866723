/* Growing arrays, and numbers for names. */
#ifndef EZ_COMMON_LISTS_H
#define EZ_COMMON_LISTS_H

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "common/strings.h"

/* Adds a zeroed element, and gives its address. Earlier elements may move. */
#define EZ_APPEND(array, count)                                                                    \
	((array) = ez_grow(array, count, sizeof(__typeof__(*(array)))),                            \
	 (__typeof__(array))memset(&(array)[(count)++], 0, sizeof(__typeof__(*(array)))))

/* Has a spare element, so it is never null. */
#define EZ_ZEROED(count, type) ((type *)ez_need(calloc((size_t)(count) + 1, sizeof(type))))

#define EZ_COMPARE(first, second) (((first) > (second)) - ((first) < (second)))

/* As qsort, but an empty array may be null. */
#define EZ_SORT(array, count, compare)                                                             \
	((count) ? qsort(array, count, sizeof(__typeof__(*(array))), compare) : (void)0)

static inline int ez_compare_doubles(const void *first, const void *second)
{
	return EZ_COMPARE(*(const double *)first, *(const double *)second);
}

/* Numbers the distinct keys of a JSON object from 0, in the order of their arrival. */
static inline size_t ez_number_of(json_t *numbers, const char *key)
{
	const json_t *known = json_object_get(numbers, key);
	if (known)
		return (size_t)json_integer_value(known);
	const size_t number = json_object_size(numbers);
	json_object_set_new_nocheck(numbers, key, json_integer((json_int_t)number));
	return number;
}

#endif
