/* Takes the place of places.c where libdw is missing. */
#include "common/places.h"

#include <stddef.h>

struct ez_binary *ez_open_binary(const struct ez_module *module, const char **problem)
{
	(void)module;
	*problem = "cannot be read, as ezpm was built without libdw (libdw-dev)";
	return NULL;
}

void ez_locate_call(struct ez_binary *binary, uint64_t address, uint64_t *depth,
		    struct ez_position *position)
{
	(void)binary, (void)address, (void)depth, (void)position;
}

void ez_close_binary(struct ez_binary *binary)
{
	(void)binary;
}
