/* Runs a command several times, with the same input each time. */
#ifndef EZ_MEASURE_PROCESS_H
#define EZ_MEASURE_PROCESS_H

#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

struct ez_runner {
	enum ez_input {
		EZ_INPUT_NONE,
		EZ_INPUT_TERMINAL,
		EZ_INPUT_FILE,
		EZ_INPUT_PIPE
	} input;
	off_t input_start; /* of a file */
	FILE *saved_input; /* what has come from a pipe so far */
	bool output_to_stderr;
	sigset_t awaited, original_mask;
	int interruption; /* the signal that asked us to stop, or 0 */
};

/* From here until ez_runner_close, signals such as Ctrl-C only set interruption. */
void ez_runner_open(struct ez_runner *runner, bool output_to_stderr);
void ez_runner_close(struct ez_runner *runner);

/* Whether a signal has asked us to stop. */
bool ez_runner_interrupted(struct ez_runner *runner);

/* Returns the command's exit status as a shell gives it. Reports a failure to start it. */
int ez_run_command(struct ez_runner *runner, char *const *command);

#endif
