/* The one place where the library speaks, and the variables that it obeys. */
#ifndef EZ_WARNING_H
#define EZ_WARNING_H

#include <stdbool.h>

/* Writes the message to stderr, unless this process has done so before or is told to be quiet. */
void ez_warn(const char *message);
void ez_forget_warnings(void);

/* A variable that is on or off. Any other value is reported, and counts as unset. */
bool ez_setting(const char *variable, bool if_unset);

#endif
