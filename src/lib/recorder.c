/* Under ezpm record, the library loads the recorder as it is loaded itself. */
#include "lib/tool.h"
#include "loader/loader.h"

const struct ez_recorder_calls *ez_recorder_calls;

__attribute__((constructor(101))) static void load_recorder(void)
{
	ez_recorder_calls = ez_load_recorder("ezpm_recorder_calls_1");
}
