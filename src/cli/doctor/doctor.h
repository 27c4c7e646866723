/* The measurements of ezpm doctor. Each is a part of its JSON; see docs/command.md. */
#ifndef EZ_DOCTOR_H
#define EZ_DOCTOR_H

#include "cli/cli.h"
#include "lib/machine.h"

/* The events whose counts the kernels of known size predict. A null name ends the list. */
struct ez_known_work_event {
	const char *name, *heading;
};
extern const struct ez_known_work_event ez_known_work_events[];

/* Adds "counters", "user_reads", "error" and "known_work", measured on the core type. */
void ez_measure_pmu(const struct ez_machine *machine, unsigned core, json_t *facts);

/* One element of "known_work": fresh pages against page faults, which needs no PMU. */
json_t *ez_measure_page_faults(void);

/* An element of "empty_intervals", or null if the events cannot be counted. */
json_t *ez_measure_empty_interval(const char *first_event, const char *second_event);

/* Gathers all facts. */
json_t *ez_examine(void);

/* Judges the facts. Returns the array "findings". */
json_t *ez_diagnose(const json_t *facts);

#endif
