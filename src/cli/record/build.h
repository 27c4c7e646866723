/* Tells one build of a command from another, from outside and before it runs. */
#ifndef EZ_RECORD_BUILD_H
#define EZ_RECORD_BUILD_H

/*
 * A recording's member "build", to be freed; null if there is too much code to look through.
 * It starts and reaps children, so call it before any counter is opened for the program.
 */
char *ez_describe_build(char *const *command);

#endif
