/* What libezpm-regions and libezpm-likwid share. */
#ifndef EZ_REGIONS_FRONT_H
#define EZ_REGIONS_FRONT_H

#include "loader/loader.h"
#include "regions/recorder_table.h"

static const struct ez_recorder_table *ez_loaded_table;

__attribute__((constructor(101))) static void load_recorder(void)
{
	ez_loaded_table = ez_load_recorder("ezpm_recorder_table_1");
}

/* Null when nothing records. */
static inline const struct ez_recorder_table *ez_recorder(void)
{
	return ez_loaded_table;
}

/*
 * A Fortran string's length without its trailing blanks, and without the null byte that some
 * programs add for C. The hidden length is an int or a size_t, and its low half serves for both.
 */
static inline size_t ez_unpadded(const char *name, unsigned length)
{
	while (length > 0 && (name[length - 1] == ' ' || name[length - 1] == '\0'))
		length--;
	return length;
}

#endif
