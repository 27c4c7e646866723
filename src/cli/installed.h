/* Finding the command itself, the files that were installed with it, and other programs. */
#ifndef EZ_INSTALLED_H
#define EZ_INSTALLED_H

/* An absolute path that lasts as long as the process. It ends the process if /proc is missing. */
const char *ez_own_path(void);

/* The absolute path of a file from $(libdir)/ezpm, to be freed. Null if it is missing. */
char *ez_find_installed(const char *name);

/*
 * The absolute path of the file that execvp would run, to be freed. If there is none, it is null
 * and errno is what execvp would give.
 */
char *ez_find_program(const char *command);

#endif
