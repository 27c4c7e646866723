/* What the kernel would tell about a CPU that --cpu makes up. */
#ifndef EZ_MADE_UP_H
#define EZ_MADE_UP_H

#include "lib/tool.h"

#define EZ_MOST_ALIASES 72

/* Stores and returns those of its PMU's folder in sysfs. row: null if only libpfm4 knows it. */
const struct ez_alias *ez_made_up_aliases(enum ez_vendor vendor, const struct ez_cpu *row,
					  struct ez_alias aliases[EZ_MOST_ALIASES]);

/* As in struct ez_machine. */
unsigned ez_made_up_sve_granules(const struct ez_cpu *row);

#endif
