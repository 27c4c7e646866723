#include "common/messages.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *ez_command = "ezpm";

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments)
{
	EZ_AUTO char *text = ez_vformat(format, arguments);
	EZ_AUTO char *safe = ez_terminal_safe(text);
	fflush(stdout);
	fprintf(stderr, "%s: %s\n", ez_command, safe);
}

int ez_error(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	complain(format, arguments);
	va_end(arguments);
	return EZ_EXIT_NO;
}

int ez_cannot_run(const char *program, int error, const char *advice)
{
	ez_error("cannot run '%s': %s%s", program, strerror(error), error == ENOENT ? advice : "");
	return error == ENOENT ? EZ_EXIT_NOT_FOUND : EZ_EXIT_CANNOT_RUN;
}

void ez_suggest_help(void)
{
	fprintf(stderr, "Try '%s --help'.\n", ez_command);
}

void ez_usage_error(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	complain(format, arguments);
	va_end(arguments);
	ez_suggest_help();
	exit(EZ_EXIT_USAGE);
}

void ez_exit(int status)
{
	if (fflush(stdout) != 0)
		exit(ez_error("cannot write the output: %s", strerror(errno)));
	exit(ferror(stdout) ? ez_error("cannot write the output") : status);
}
