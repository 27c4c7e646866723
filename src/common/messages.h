/* Messages on stderr, after "ezpm SUBCOMMAND: ". The whole line is made safe for a terminal. */
#ifndef EZ_MESSAGES_H
#define EZ_MESSAGES_H

#include "common/strings.h"

enum ez_exit {
	EZ_EXIT_YES,
	EZ_EXIT_NO, /* the answer is no, or the work failed */
	EZ_EXIT_USAGE,
	EZ_EXIT_CANNOT_RUN = 126, /* these three as a shell has them */
	EZ_EXIT_NOT_FOUND,
	EZ_EXIT_SIGNALLED
};

extern const char *ez_subcommand; /* null until main has chosen one */

int ez_error(const char *format, ...) EZ_PRINTF(1);	  /* returns EZ_EXIT_NO */
int ez_usage_error(const char *format, ...) EZ_PRINTF(1); /* points to --help; EZ_EXIT_USAGE */

#endif
