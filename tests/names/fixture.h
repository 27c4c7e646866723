/* Shows the library a made-up sysfs and tracefs, and fails the test if it looks anywhere else. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "support/check.h"

#define CHECK_NAME(name, description) check_name_at(__FILE__, __LINE__, name, description)
#define CHECK_REFUSED(name, code, words) check_refused_at(__FILE__, __LINE__, name, code, words)

/* From here on the machine is that of machines/NAME.txt; "kernel" has no PMU. */
void fixture_use(const char *name);

/* Makes every path with this start fail with this errno. Null ends that. */
void fixture_break(const char *start, int error);

/*
 * Returns what ez_resolve does. *text is the command's message, which must be one printable line
 * and offer only a real name, or else "account", or the terms, joined by " + " and each written as
 * TYPE/CONFIG[/CONFIG1/CONFIG2][ bpTYPE] MODES[ xWEIGHT]. The next call overwrites it.
 */
int fixture_resolve(const char *name, const char **text);

void check_name_at(const char *file, int line, const char *name, const char *description);
void check_refused_at(const char *file, int line, const char *name, int code, const char *words);

#endif
