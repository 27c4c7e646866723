/* Looking at a program before it is run. */
#ifndef REC_PROGRAM_H
#define REC_PROGRAM_H

#include <limits.h>
#include <stdbool.h>

/* Stores the file that execvp would run; or, if there is none, the command itself. */
bool rec_find_program(const char *command, char path[PATH_MAX]);

/* Completes a sentence on why the recorder could not work in it. Null if it sees no reason. */
const char *rec_obstacle(const char *path);

#endif
