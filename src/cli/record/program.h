/* Whether the recorder can get into a program. Part of the ezpm command. */
#ifndef REC_PROGRAM_H
#define REC_PROGRAM_H

/*
 * command: as execvp takes it. Returns what stands in the way and what to do, as the rest of a
 * sentence that starts with the program's name; or null if nothing is known to.
 */
const char *rec_obstacle(const char *command);

#endif
