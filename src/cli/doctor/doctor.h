/* The parts of ezpm doctor. They gather facts as its JSON, which docs/formats.md describes. */
#ifndef EZ_DOCTOR_H
#define EZ_DOCTOR_H

#include "cli/cli.h"
#include "lib/tool.h"

/* The events whose counts the kernels of known size predict. A null name ends the list. */
struct ez_known_work_event {
	const char *name, *heading;
};
extern const struct ez_known_work_event ez_known_work_events[];

/* These two fill in a core type's facts. The thread must be on that type of core. */
void ez_probe_pmu(const struct ez_core_pmu *pmu, unsigned core, json_t *facts);
void ez_measure_known_work(const struct ez_core_pmu *pmu, unsigned core, json_t *facts);

/* The array "known_work" of a simulated process, and the facts "simulator" of any. */
json_t *ez_measure_simulated_work(void);
json_t *ez_examine_simulator(void);

/* One element of "known_work": fresh pages against page faults, which needs no PMU. */
json_t *ez_measure_page_faults(void);

/* An element of "empty_intervals", or null if the events cannot be counted. */
json_t *ez_measure_empty_interval(const char *first_event, const char *second_event);

/* Gathers all facts. */
json_t *ez_examine(void);

/* Judges the facts. Returns the array "findings". */
json_t *ez_diagnose(const json_t *facts);

#endif
