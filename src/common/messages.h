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

extern const char *ez_command; /* "ezpm", and the subcommand once main has chosen one */

/* Returns EZ_EXIT_NO. */
int ez_error(const char *format, ...) EZ_PRINTF(1);

/*
 * Says why an exec failed with this errno, and returns the status that a shell would give. The
 * advice, which may be "", ends the message if the program was not found.
 */
int ez_cannot_run(const char *program, int error, const char *advice);

/* Adds ez_suggest_help's line, and ends the process with EZ_EXIT_USAGE. */
_Noreturn void ez_usage_error(const char *format, ...) EZ_PRINTF(1);
void ez_suggest_help(void);

/* Ends the process with this status, unless stdout could not be written. */
_Noreturn void ez_exit(int status);

#endif
