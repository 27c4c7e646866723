/*
 * The standard input of the measured program. It is ours, untouched, unless it is to be repeated.
 * Even then, a pipe loses only what some run has read.
 */
#ifndef EZ_MEASURE_INPUT_H
#define EZ_MEASURE_INPUT_H

#include <stdbool.h>

/* Before the first run, if more may follow. */
void ez_repeat_input(void);

/* False if a further run would miss what an earlier one has read. */
bool ez_input_repeats(void);

/* Tells the user what each run gets. */
const char *ez_describe_input(void);

/* Returns the descriptor for the next run to read, or -1 with errno set. */
int ez_open_input(void);

/* Feeds the run until this descriptor is readable. */
void ez_feed_input(int awaited);

/* After the run. Returns an exit status, and says so if the input could not be saved. */
int ez_close_input(void);

#endif
