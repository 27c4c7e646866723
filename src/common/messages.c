#include "common/messages.h"

#include <stdio.h>
#include <stdlib.h>

const char *ez_subcommand;

static void print_command(void)
{
	fprintf(stderr, "ezpm%s%s", ez_subcommand ? " " : "", ez_subcommand ? ez_subcommand : "");
}

__attribute__((format(printf, 1, 0))) static void complain(const char *format, va_list arguments)
{
	char *text = ez_vformat(format, arguments);
	char *safe = ez_terminal_safe(text);
	fflush(stdout);
	print_command();
	fprintf(stderr, ": %s\n", safe);
	free(safe);
	free(text);
}

int ez_error(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	complain(format, arguments);
	va_end(arguments);
	return EZ_EXIT_NO;
}

int ez_usage_error(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	complain(format, arguments);
	va_end(arguments);
	fputs("Try '", stderr);
	print_command();
	fputs(" --help'.\n", stderr);
	return EZ_EXIT_USAGE;
}
