/* The aliases that Linux puts into the sysfs folder of a CPU's PMU. */
#ifndef EZ_ALIASES_H
#define EZ_ALIASES_H

#include "lib/tool.h"

/* For a made-up machine. It leaves out those that only repeat a generic name. */
void ez_add_aliases(const struct ez_cpu_id *cpu, struct ez_model_core *core);

#endif
