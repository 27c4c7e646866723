#include "report/measures.h"

#include "common/lists.h"
#include "common/top_down.h"
#include "lib/tool.h"

static const char *const spinning[] = {"task-clock", "cycles", "instructions",
				       "branches",   "loads",  NULL};

bool ez_is_any_event(const char *const *events, const char *name, const char *meaning)
{
	while (*events && !ez_is_event(*events, name, meaning))
		events++;
	return *events;
}

/* The letter keeps apart an event, a ratio and a user's ratio of the same name. */
static struct ez_measure *measure_named(struct ez_measures *measures, char letter, const char *name)
{
	EZ_AUTO char *key = ez_format("%c%s", letter, name ? name : "");
	ez_lower(key, key, strlen(key));
	const size_t number = ez_number_of(measures->numbers, key);
	if (number == measures->count) {
		struct ez_measure *measure = ez_need(malloc(sizeof(*measure)));
		*measure = (struct ez_measure){.number = number, .name = ez_copy(name)};
		*EZ_APPEND(measures->all, measures->count) = measure;
	}
	return measures->all[number];
}

void ez_start_measures(struct ez_measures *measures)
{
	if (!measures->numbers)
		measures->numbers = json_object();
	while (measures->ratio_count < ez_ratio_count()) {
		const struct ez_ratio *ratio = ez_ratio_at(measures->ratio_count);
		struct ez_measure *measure =
			measure_named(measures, ez_ratio_is_users(ratio) ? 'u' : 'r', ratio->name);
		measure->kind = EZ_RATIO;
		measure->ratio = ratio;
		measure->grows_while_spinning = ez_is_any_event(spinning, ratio->dividend, NULL) ||
						ez_is_any_event(spinning, ratio->divisor, NULL);
		*EZ_APPEND(measures->ratios, measures->ratio_count) = measure;
	}
	measures->no_events = measure_named(measures, '-', NULL);
}

/* Comparing names is too slow to do for each file. */
static void classify(const struct ez_measures *measures, struct ez_measure *event)
{
	event->is_wall_clock = ez_measure_is(event, "wall-clock");
	event->grows_while_spinning = ez_is_any_event(spinning, event->name, event->meaning);
	event->is_peak = ez_measure_is(event, "peak-memory");
	for (const char *const *each = ez_top_down_events; *each; each++)
		if (ez_measure_is(event, *each))
			event->top_down_event = each;
	event->term_count = 0;
	for (size_t i = 0; i < measures->ratio_count; i++) {
		const struct ez_ratio *ratio = measures->ratios[i]->ratio;
		*EZ_APPEND(event->terms, event->term_count) =
			(ez_measure_is(event, ratio->dividend) ? EZ_DIVIDEND : 0U) |
			(ez_measure_is(event, ratio->divisor) ? EZ_DIVISOR : 0U) |
			(ez_measure_is(event, ratio->second_divisor) ? EZ_SECOND_DIVISOR : 0U) |
			(ez_measure_is(event, ratio->second_dividend) ? EZ_SECOND_DIVIDEND : 0U);
		measures->ratios[i]->modelled |= event->modelled && event->terms[i];
		/* The others are left to derived.c. */
		if (ratio->scale != EZ_RATIO_TOP_DOWN && !ratio->second_dividend)
			measures->ratios[i]->terms_seen |= event->terms[i];
	}
}

struct ez_measure *ez_event_measure(struct ez_measures *measures, const struct ez_event_info *event)
{
	struct ez_measure *measure = measure_named(measures, 'e', event->name);
	const bool learns_meaning = event->meaning && !measure->meaning;
	if (learns_meaning)
		measure->meaning = ez_copy(event->meaning);
	measure->modelled |= event->modelled;
	if (!measure->unit)
		measure->unit = ez_copy(event->unit);
	if (event->node_wide)
		measure->kind = EZ_NODE_WIDE;
	if (learns_meaning || measure->term_count < measures->ratio_count)
		classify(measures, measure);
	return measure;
}

bool ez_measure_is(const struct ez_measure *measure, const char *event)
{
	return event && measure->name && measure->kind != EZ_RATIO &&
	       ez_is_event(event, measure->name, measure->meaning);
}

const struct ez_measure *ez_find_measure(const struct ez_measures *measures, const char *name)
{
	const struct ez_measure *found = NULL;
	for (size_t i = 0; i < measures->count; i++) {
		const struct ez_measure *measure = measures->all[i];
		const bool is_named = measure->name && ez_same_name(name, measure->name);
		/* A share without values gives way to a user's ratio of its name. */
		if (is_named && (measure->region_count > 0 || !measure->ratio))
			return measure;
		if (is_named || (!found && ez_measure_is(measure, name)))
			found = measure;
	}
	return found;
}

void ez_measures_free(struct ez_measures *measures)
{
	for (size_t i = 0; i < measures->count; i++) {
		free(measures->all[i]->name);
		free(measures->all[i]->unit);
		free(measures->all[i]->meaning);
		free(measures->all[i]->terms);
		free(measures->all[i]);
	}
	free(measures->all);
	free(measures->ratios);
	json_decref(measures->numbers);
}
