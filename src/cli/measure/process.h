/* Runs commands one after another, and notes signals meanwhile. */
#ifndef EZ_MEASURE_PROCESS_H
#define EZ_MEASURE_PROCESS_H

#include <stdbool.h>

enum ez_program_output {
	EZ_OUTPUT_KEPT,
	EZ_OUTPUT_TO_STDERR,
	EZ_OUTPUT_DISCARDED /* stdout only */
};

/* From the start to the end, signals such as Ctrl-C are only noted. */
void ez_start_runs(void);
void ez_end_runs(void);

/* The signal that has asked us to stop, or 0. */
int ez_interruption(void);

/* Dies of that signal, if there was one. A shell stops a loop only if its command does. */
void ez_die_if_interrupted(void);

/*
 * These return the exit status as a shell gives it, and report a failure to start. The command gets
 * the input that input.h provides; the script gets none, and writes to stderr.
 */
int ez_run_command(char *const *command, enum ez_program_output output);
int ez_run_script(const char *script);

#endif
