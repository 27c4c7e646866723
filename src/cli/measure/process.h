/* Runs a command several times, with the same input each time. */
#ifndef EZ_MEASURE_PROCESS_H
#define EZ_MEASURE_PROCESS_H

#include <stdbool.h>

/* From the start to the end, signals such as Ctrl-C are only noted. */
void ez_start_runs(void);
void ez_end_runs(void);

/* The signal that has asked us to stop, or 0. */
int ez_interruption(void);

/* Tells the user what each run gets as its input. */
const char *ez_describe_input(void);

/* Returns the command's exit status as a shell gives it. Reports a failure to start it. */
int ez_run_command(char *const *command, bool output_to_stderr);

#endif
