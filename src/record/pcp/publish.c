/* A process's totals as metrics of Performance Co-Pilot, with an instance for each region. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/tool.h"
#include "record/pcp/names.h"
#include "record/pcp/publisher.h"

#define MAX_REGIONS (REC_MAX_VALUES / STATUS_METRICS)
#define REGION_DOMAIN 1
#define NO_VALUE UINT64_MAX

/* The metrics of the events follow these. */
enum {
	RANK,
	UNPUBLISHED,
	INTERVALS,
	FAILED,
	ESTIMATED,
	STATUS_METRICS
};

static const struct status_metric {
	const char *name;
	mmv_metric_sem_t semantics;
	char *summary, *help;
} status_metrics[STATUS_METRICS] = {
	{"rank", MMV_SEM_DISCRETE, "rank of the process in its job",
	 "There is no value if no launcher gave the process a rank."},
	{"unpublished", MMV_SEM_COUNTER, "intervals that these metrics lack, wholly or in part",
	 "PCP takes 10,000 values from a process. Regions and events beyond those are only in the "
	 "files of ezpm record."},
	{"intervals", MMV_SEM_COUNTER, "intervals that have ended, on all threads",
	 "Each is from a begin to its end. Failed intervals are included."},
	{"failed", MMV_SEM_COUNTER, "intervals in which a count was lost",
	 "The program's call failed, or an event of -e did. ezpm report gives the cause."},
	{"estimated", MMV_SEM_INSTANT, "1 if the region's totals include estimates, else 0",
	 "Under EZPM_MULTIPLEX=1 hardware events may take turns, and their counts are scaled."},
};

/* Regions and metrics keep their places, which are their ids, for the life of the process. */
struct rec_publication {
	const json_t *tables;
	json_t *places; /* of the sites, regions and events that are published, as "site 3" */
	json_t *names;	/* that are taken */
	struct rec_mapped file;
	bool full;
	bool file_is_stale; /* it lacks a region or a metric */

	unsigned region_count;
	char region_names[MAX_REGIONS][MMV_STRINGMAX];
	mmv_instances2_t instances[MAX_REGIONS];

	unsigned metric_count;
	mmv_metric2_t metrics[REC_MAX_METRICS];
	struct metric_text {
		char name[MMV_STRINGMAX], summary[MMV_STRINGMAX], help[MMV_STRINGMAX];
	} texts[REC_MAX_METRICS];

	uint64_t totals[REC_MAX_VALUES], thread_totals[REC_MAX_VALUES]; /* by value_index */
};

static unsigned value_index(const struct rec_publication *self, unsigned metric, unsigned region)
{
	return metric * self->region_count + region;
}

/* Its name is in its text already. */
static void add_metric(struct rec_publication *self, mmv_metric_sem_t semantics, pmUnits units,
		       char *summary, char *help)
{
	const unsigned item = self->metric_count++;

	self->metrics[item] = (mmv_metric2_t){
		.name = self->texts[item].name,
		.item = item,
		.type = MMV_TYPE_U64,
		.semantics = semantics,
		.dimension = units,
		.indom = item >= INTERVALS ? REGION_DOMAIN : 0,
		.shorttext = summary,
		.helptext = help,
	};
	self->file_is_stale = true;
}

static void add_status_metrics(struct rec_publication *self)
{
	for (unsigned i = 0; i < STATUS_METRICS; i++) {
		const struct status_metric *status = &status_metrics[i];
		sprintf(self->texts[i].name, "ezpm.pid%d.status.%s", self->file.pid, status->name);
		add_metric(self, status->semantics,
			   (pmUnits){.dimCount = status->semantics == MMV_SEM_COUNTER},
			   status->summary, status->help);
	}
}

static bool take_name(struct rec_publication *self, const char *name)
{
	return !json_object_get(self->names, name) &&
	       json_object_set_new(self->names, name, json_true()) == 0;
}

/* Once something is turned away all that follows is, so that status.unpublished never falls. */
static bool has_room(struct rec_publication *self, unsigned metrics, unsigned regions)
{
	self->full |= metrics > REC_MAX_METRICS || metrics * regions > REC_MAX_VALUES;
	return !self->full;
}

/* These two return the new place, or REC_NONE if there is no room. */

static int add_event(struct rec_publication *self, const json_t *event)
{
	const json_t *unit = json_object_get(event, "unit");
	char name[MMV_STRINGMAX] = "";
	unsigned attempt = 1;

	if (!event || !has_room(self, self->metric_count + 1, self->region_count))
		return REC_NONE;
	struct metric_text *text = &self->texts[self->metric_count];
	rec_add_text(name, "", json_object_get(event, "name"), MMV_STRINGMAX);
	do
		rec_event_metric_name(text->name, self->file.pid, name, attempt++);
	while (!take_name(self, text->name));
	snprintf(text->summary, MMV_STRINGMAX, "%.190s", name);
	rec_add_text(text->summary, ", in ", unit, 40);
	snprintf(text->help, MMV_STRINGMAX,
		 "The total of %.100s over the intervals that have ended, %s.", name,
		 json_is_true(json_object_get(event, "node_wide"))
			 ? "from the thread that saw most. It counts the whole node: do not add "
			   "ranks up"
			 : "on all threads");
	add_metric(self, MMV_SEM_COUNTER, rec_units(unit), text->summary, text->help);
	return (int)self->metric_count - 1;
}

static int add_region(struct rec_publication *self, const json_t *tally)
{
	const unsigned region = self->region_count;

	if (!has_room(self, self->metric_count, region + 1))
		return REC_NONE;
	char *name = self->region_names[region];
	rec_region_name(name, self->tables, tally, 1);
	for (unsigned attempt = region + 1; !take_name(self, name); attempt++)
		rec_region_name(name, self->tables, tally, attempt);
	self->instances[region] = (mmv_instances2_t){(int)region, name};
	self->file_is_stale = true;
	return (int)self->region_count++;
}

/* The place of the entry with this index in a table. For a new one, it calls add with the rest. */
static int place_of(struct rec_publication *self, const char *table, const json_t *index,
		    int (*add)(struct rec_publication *, const json_t *), const json_t *subject)
{
	char key[64];

	snprintf(key, sizeof(key), "%s %lld", table, json_integer_value(index));
	const json_t *known = json_object_get(self->places, key);
	const int place = known ? (int)json_integer_value(known) : add(self, subject);
	if (!known && place != REC_NONE)
		json_object_set_new(self->places, key, json_integer(place));
	return place;
}

/* PCP's counters wrap at 64 bits. A large count is a string. */
static void add_count(uint64_t *total, const json_t *count)
{
	uint64_t amount = (uint64_t)json_integer_value(count);

	for (const char *digit = json_string_value(count); digit && *digit; digit++)
		amount = 10 * amount + (uint64_t)(*digit - '0');
	*total = *total == NO_VALUE ? amount : *total + amount;
}

/* Returns whether all of them are published. */
static bool sum_counts(struct rec_publication *self, const json_t *counts, unsigned region)
{
	const json_t *count;
	bool whole = true;
	size_t i;

	json_array_foreach(counts, i, count)
	{
		const json_t *event = rec_entry(self->tables, "events", json_array_get(count, 0));
		const int metric =
			place_of(self, "event", json_array_get(count, 0), add_event, event);
		uint64_t *totals = json_is_true(json_object_get(event, "node_wide"))
					   ? self->thread_totals
					   : self->totals;
		if (metric != REC_NONE)
			add_count(&totals[value_index(self, (unsigned)metric, region)],
				  json_array_get(count, 1));
		whole &= metric != REC_NONE;
	}
	return whole;
}

static void sum_tallies(struct rec_publication *self, const json_t *tallies, const char *table)
{
	const json_t *tally;
	size_t i;

	json_array_foreach(tallies, i, tally)
	{
		const uint64_t intervals =
			(uint64_t)json_integer_value(json_object_get(tally, "intervals"));
		const int place =
			place_of(self, table, json_object_get(tally, table), add_region, tally);
		const unsigned region = (unsigned)place;
		const json_t *estimated = json_object_get(tally, "estimated");
		bool whole = place != REC_NONE;
		if (whole) {
			self->totals[value_index(self, INTERVALS, region)] += intervals;
			if (json_object_get(tally, "cause") || json_object_get(tally, "failed"))
				self->totals[value_index(self, FAILED, region)] += intervals;
			self->totals[value_index(self, ESTIMATED, region)] |= estimated != NULL;
			whole &= sum_counts(self, json_object_get(tally, "exact"), region);
			whole &= sum_counts(self, estimated, region);
		}
		self->totals[value_index(self, UNPUBLISHED, 0)] += whole ? 0 : intervals;
	}
}

/* False if it has met a new region or event, which moves the values. */
static bool sum_up(struct rec_publication *self, const struct rec_recording *recording)
{
	const size_t known = json_object_size(self->places);
	const unsigned first_event = value_index(self, STATUS_METRICS, 0);
	const unsigned end = value_index(self, self->metric_count, 0);
	const int rank = recording->identity.job.rank;
	const json_t *thread;
	size_t index;

	for (unsigned i = 0; i < end; i++) {
		self->totals[i] = i < first_event ? 0 : NO_VALUE;
		self->thread_totals[i] = NO_VALUE;
	}
	self->totals[value_index(self, RANK, 0)] = rank == REC_UNKNOWN ? NO_VALUE : (uint64_t)rank;
	add_count(&self->totals[value_index(self, UNPUBLISHED, 0)],
		  json_object_get(recording->state, "unrecorded"));
	json_array_foreach(json_object_get(self->tables, "threads"), index, thread)
	{
		sum_tallies(self, json_object_get(thread, "tallies"), "site");
		sum_tallies(self, json_object_get(thread, "region_tallies"), "region");
		/* Threads that count a node-wide event at the same time all see the same thing. */
		for (unsigned i = first_event; i < end; i++) {
			const uint64_t own = self->thread_totals[i];
			if (own != NO_VALUE &&
			    (self->totals[i] == NO_VALUE || own > self->totals[i]))
				self->totals[i] = own;
			self->thread_totals[i] = NO_VALUE;
		}
	}
	return json_object_size(self->places) == known;
}

static int publish(struct rec_publication **publication, const struct rec_recording *recording,
		   const char *folder)
{
	struct rec_publication *self = *publication;

	if (!self) {
		if (!(self = calloc(1, sizeof(*self))))
			return ENOMEM;
		self->places = json_object();
		self->names = json_object();
		self->file.pid = recording->identity.pid;
		add_status_metrics(self);
		*publication = self;
	}
	self->tables = recording->tables;
	if (!sum_up(self, recording))
		sum_up(self, recording);
	if (self->region_count == 0)
		return 0;
	if (!self->file_is_stale) {
		rec_mapped_store(&self->file, self->totals);
		return 0;
	}
	const mmv_indom2_t regions = {
		REGION_DOMAIN, self->region_count, self->instances, "regions",
		"Each is a path of names, or a call of ezpm_begin: a function and an offset."};
	const int error = rec_mapped_replace(&self->file, folder, self->metrics, self->metric_count,
					     &regions, self->totals);
	self->file_is_stale = error != 0;
	if (error && error != EBUSY) /* no totals are better than frozen ones */
		rec_mapped_remove(&self->file);
	return error;
}

static void withdraw(struct rec_publication *publication)
{
	rec_mapped_remove(&publication->file);
	json_decref(publication->places);
	json_decref(publication->names);
	free(publication);
}

static char *folder(void)
{
	const char *temporary = pmGetOptionalConfig("PCP_TMP_DIR");
	char *path;

	return temporary && asprintf(&path, "%s/mmv", temporary) >= 0 ? path : NULL;
}

EZ_EXPORT const struct rec_publisher ezpm_pcp_publisher = {folder, publish, withdraw};
