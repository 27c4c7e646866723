/* What libpfm4 knows. The caller holds the library's lock. */
#ifndef EZ_PFM_H
#define EZ_PFM_H

#include "lib/names/catalog.h" /* first: libpfm4's own copy of perf_event.h is out of date */

#include <perfmon/pfmlib_perf_event.h>

/*
 * Starts libpfm4 unless it is running. It folds case by the thread's locale, and in Turkish i is
 * not the small I, so the thread is in the C locale until ez_pfm_leave. All the rest is for use
 * between the two, which do not nest.
 */
int ez_pfm_enter(struct ez_failure *failure);
void ez_pfm_leave(void);

/* Whether a name starts with PREFIX:: for one of libpfm4's PMUs. This one enters by itself. */
bool ez_pfm_has_prefix(const char *name);

/* Present or not, up to one without a name. The CPU models come first, and of those the oldest. */
extern pfm_pmu_info_t ez_pfm_pmus[];

/* The PMU that a name's PREFIX:: stands for, or null. */
const pfm_pmu_info_t *ez_pfm_prefix(const char *name);

/* Whether the machine, made up or not, has the PMU. */
bool ez_pfm_is_here(const struct ez_machine *machine, const pfm_pmu_info_t *pmu);

bool ez_pfm_knows_cpu(const struct ez_machine *machine);

/* By its index, or by the first length bytes of a name without prefix and unit masks. */
bool ez_pfm_event(int index, pfm_event_info_t *event);
bool ez_pfm_find(const pfm_pmu_info_t *pmu, const char *name, size_t length,
		 pfm_event_info_t *event);

bool ez_pfm_is_named(int index, const char *name); /* in any case */

/* A unit mask or a modifier. */
bool ez_pfm_attribute(const pfm_event_info_t *event, int index, pfm_event_attr_info_t *attribute);

/*
 * rest: the unit masks and modifiers, each after a colon. Unless full_name is null, it gets the
 * name with all defaults written out, to be released with free. Returns libpfm4's error.
 */
int ez_pfm_encode(const pfm_pmu_info_t *pmu, const char *event, const char *rest,
		  struct perf_event_attr *attr, char **full_name);

/* Writes "A, B, C", and ends with "..." if there is no room for all. */
void ez_pfm_list_masks(const pfm_event_info_t *event, char *text, size_t size);

#endif
