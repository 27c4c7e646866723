#include "report/flags.h"

#include <string.h>

const char *const ez_flag_names[EZ_FLAGS] = {
	"estimated",	  "failed",   "dropped",     "partial",	   "unfinished",
	"job-incomplete", "merged",   "misused",     "one-thread", "spinning",
	"runs-differ",	  "modelled", "inconsistent"};

struct ez_flag_list ez_flag_list(unsigned flags)
{
	struct ez_flag_list list = {""};
	char *end = list.text;
	for (size_t bit = 0; flags; bit++, flags >>= 1)
		if (flags & 1)
			end = stpcpy(stpcpy(end, ez_flag_names[bit]), flags > 1 ? ", " : "");
	return list;
}
