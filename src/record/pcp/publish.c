/* A process's totals as metrics of Performance Co-Pilot, with an instance for each region. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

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
	const struct rec_recording *recording;
	struct rec_mapped file;
	bool full;
	bool file_is_stale; /* it lacks a region or a metric */

	unsigned region_count;
	char region_names[MAX_REGIONS][MMV_STRINGMAX];
	mmv_instances2_t instances[MAX_REGIONS];
	size_t known_count;
	struct known {
		const mmv_instances2_t *site, *region; /* null if it is not published */
	} * known;				       /* by their indexes in the recording */

	unsigned metric_count;
	mmv_metric2_t metrics[REC_MAX_METRICS];
	struct metric_text {
		int32_t event;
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

/* metric_count if the event has none. */
static unsigned metric_of(const struct rec_publication *self, int32_t event)
{
	unsigned metric = STATUS_METRICS;

	while (metric < self->metric_count && self->texts[metric].event != event)
		metric++;
	return metric;
}

static const mmv_instances2_t **instance_of(const struct rec_publication *self,
					    const struct rec_node *node)
{
	return node->site != REC_NONE ? &self->known[node->site].site
				      : &self->known[node->region].region;
}

static bool name_taken(const struct rec_publication *self, const char *name)
{
	for (unsigned i = 0; i < self->metric_count; i++)
		if (strcmp(self->texts[i].name, name) == 0)
			return true;
	for (unsigned i = 0; i < self->region_count; i++)
		if (strcmp(self->region_names[i], name) == 0)
			return true;
	return false;
}

/* Once something is turned away all that follows is, so that status.unpublished never falls. */
static bool has_room(struct rec_publication *self, unsigned metrics, unsigned regions)
{
	self->full |= metrics > REC_MAX_METRICS || metrics * regions > REC_MAX_VALUES;
	return !self->full;
}

static void add_event(struct rec_publication *self, int32_t index)
{
	const struct rec_event *event = &rec_at(self->recording, REC_EVENT, index)->event;
	unsigned metric = self->metric_count, attempt = 1;

	if (metric_of(self, index) < metric || !has_room(self, metric + 1, self->region_count))
		return;

	struct metric_text *text = &self->texts[metric];
	text->event = index;
	do
		rec_event_metric_name(text->name, self->file.pid, event->name, attempt++);
	while (name_taken(self, text->name));
	snprintf(text->summary, MMV_STRINGMAX, "%.200s%s%.40s", event->name,
		 *event->unit ? ", in " : "", event->unit);
	snprintf(text->help, MMV_STRINGMAX,
		 "The total of %.100s over the intervals that have ended, %s.", event->name,
		 event->node_wide ? "from the thread that saw most. It counts the "
				    "whole node: do not add ranks up"
				  : "on all threads");
	rec_printable(text->summary);
	rec_printable(text->help);
	add_metric(self, MMV_SEM_COUNTER, rec_units(event->unit), text->summary, text->help);
}

static void add_region(struct rec_publication *self, const struct rec_node *node)
{
	const unsigned region = self->region_count;

	if (*instance_of(self, node) || !has_room(self, self->metric_count, region + 1))
		return;

	char *name = self->region_names[region];
	rec_region_name(name, self->recording, node, 1);
	for (unsigned attempt = region + 1; name_taken(self, name); attempt++)
		rec_region_name(name, self->recording, node, attempt);
	self->instances[region] = (mmv_instances2_t){(int)region, name};
	*instance_of(self, node) = &self->instances[region];
	self->region_count++;
	self->file_is_stale = true;
}

static bool add_what_is_new(struct rec_publication *self)
{
	const struct rec_list *lists = self->recording->lists;
	const size_t count = MAX(lists[REC_SITE].count, lists[REC_REGION].count);
	struct known *known = reallocarray(self->known, count, sizeof(*known));

	if (!known)
		return false;
	self->known = known;
	while (self->known_count < count)
		known[self->known_count++] = (struct known){0};
	for (size_t i = 0; i < lists[REC_TALLY].count; i++) {
		const struct rec_tally *tally = &lists[REC_TALLY].items[i].copy->tally;
		add_region(self, rec_node_of(self->recording, tally));
		for (unsigned column = 0; column < tally->column_count; column++)
			if (tally->columns[column].quality < REC_FAILED)
				add_event(self, tally->columns[column].event);
	}
	return true;
}

/* PCP's counters wrap at 64 bits. */
static void add(uint64_t *total, uint64_t amount)
{
	*total = *total == NO_VALUE ? amount : *total + amount;
}

static void sum_tally(struct rec_publication *self, const struct rec_tally *tally)
{
	const uint64_t intervals = rec_intervals(tally);
	const mmv_instances2_t *instance = *instance_of(self, rec_node_of(self->recording, tally));
	bool whole = true, failed = tally->cause != REC_NONE;

	if (!instance || intervals == 0) {
		self->totals[value_index(self, UNPUBLISHED, 0)] += intervals;
		return;
	}
	const unsigned region = (unsigned)instance->internal;
	for (unsigned i = 0; i < tally->column_count; i++) {
		const struct rec_column *column = &tally->columns[i];
		failed |= column->quality == REC_FAILED;
		self->totals[value_index(self, ESTIMATED, region)] |=
			column->quality == REC_ESTIMATED;
		if (column->quality >= REC_FAILED)
			continue;
		const bool node_wide =
			rec_at(self->recording, REC_EVENT, column->event)->event.node_wide;
		uint64_t *totals = node_wide ? self->thread_totals : self->totals;
		const unsigned metric = metric_of(self, column->event);
		if (metric < self->metric_count)
			add(&totals[value_index(self, metric, region)],
			    rec_valid_sums(tally, i)->total);
		else
			whole = false;
	}
	self->totals[value_index(self, INTERVALS, region)] += intervals;
	self->totals[value_index(self, FAILED, region)] += failed ? intervals : 0;
	self->totals[value_index(self, UNPUBLISHED, 0)] += whole ? 0 : intervals;
}

static void sum_up(struct rec_publication *self)
{
	const struct rec_recording *recording = self->recording;
	const unsigned first_event = value_index(self, STATUS_METRICS, 0);
	const unsigned end = value_index(self, self->metric_count, 0);
	const int rank = recording->identity.job.rank;

	for (unsigned i = 0; i < end; i++) {
		self->totals[i] = i < first_event ? 0 : NO_VALUE;
		self->thread_totals[i] = NO_VALUE;
	}
	self->totals[value_index(self, RANK, 0)] = rank == REC_UNKNOWN ? NO_VALUE : (uint64_t)rank;
	self->totals[value_index(self, UNPUBLISHED, 0)] = recording->unrecorded;
	for (size_t thread = 0; thread < recording->lists[REC_THREAD].count; thread++) {
		const struct rec_list *tallies = &recording->by_thread[thread].tallies;
		for (size_t i = 0; i < tallies->count; i++)
			sum_tally(self, &tallies->items[i].copy->tally);
		/* Threads that count a node-wide event at the same time all see the same thing. */
		for (unsigned i = first_event; tallies->count > 0 && i < end; i++) {
			const uint64_t own = self->thread_totals[i];
			if (own != NO_VALUE &&
			    (self->totals[i] == NO_VALUE || own > self->totals[i]))
				self->totals[i] = own;
			self->thread_totals[i] = NO_VALUE;
		}
	}
}

static int publish(struct rec_publication **publication, const struct rec_recording *recording,
		   const char *folder)
{
	struct rec_publication *self = *publication;

	if (recording->lists[REC_TALLY].count == 0)
		return 0;
	if (!self) {
		if (!(self = calloc(1, sizeof(*self))))
			return ENOMEM;
		self->recording = recording;
		self->file.pid = recording->identity.pid;
		add_status_metrics(self);
		*publication = self;
	}
	if (!add_what_is_new(self))
		return ENOMEM;
	sum_up(self);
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
	free(publication->known);
	free(publication);
}

static char *folder(void)
{
	const char *temporary = pmGetOptionalConfig("PCP_TMP_DIR");
	char *path;

	return temporary && asprintf(&path, "%s/mmv", temporary) >= 0 ? path : NULL;
}

EZ_EXPORT const struct rec_publisher ezpm_pcp_publisher = {folder, publish, withdraw};
