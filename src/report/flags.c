#include "report/flags.h"

#include "common/strings.h"

static const char *const names[EZ_FLAGS] = {"estimated",  "failed",	    "dropped",	  "partial",
					    "unfinished", "job-incomplete", "merged",	  "misused",
					    "one-thread", "spinning",	    "runs-differ"};

char *ez_flag_list(unsigned flags)
{
	char *list = ez_copy("");
	for (size_t bit = 0; flags; bit++, flags >>= 1)
		if (flags & 1)
			ez_append(&list, "%s%s", names[bit], flags > 1 ? ", " : "");
	return list;
}

void ez_print_flags(FILE *out, unsigned flags, const char *quote, const char *separator)
{
	for (size_t bit = 0; flags; bit++, flags >>= 1)
		if (flags & 1)
			fprintf(out, "%s%s%s%s", quote, names[bit], quote,
				flags > 1 ? separator : "");
}
