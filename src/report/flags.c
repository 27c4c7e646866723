#include "report/flags.h"

const char *const ez_flag_names[EZ_FLAGS] = {
	"estimated", "failed",	"dropped",    "partial",  "unfinished", "job-incomplete",
	"merged",    "misused", "one-thread", "spinning", "runs-differ"};

void ez_print_flags(FILE *out, unsigned flags, const char *quote, const char *separator)
{
	for (size_t bit = 0; flags; bit++, flags >>= 1)
		if (flags & 1)
			fprintf(out, "%s%s%s%s", quote, ez_flag_names[bit], quote,
				flags > 1 ? separator : "");
}
