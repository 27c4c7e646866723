/* A process's totals as metrics of Performance Co-Pilot, with an instance for each region. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/tool.h"
#include "record/pcp/names.h"
#include "record/pcp/publisher.h"

/* The agent ignores a file's values if there are more than 10,000, or more than 1,023 metrics. */
#define MAX_VALUES 10000
#define MAX_METRICS 1023
#define MAX_REGIONS (MAX_VALUES / STATUS_METRICS)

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
	const char *summary, *help;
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

struct metric_text {
	int32_t event;
	char name[MMV_STRINGMAX], summary[MMV_STRINGMAX], help[MMV_STRINGMAX];
};

/* Regions and metrics keep their places, which are their ids, for the life of the process. */
struct rec_publication {
	struct rec_mapped file;
	bool full;
	bool outgrown; /* the file lacks a region or a metric */

	unsigned region_count;
	size_t known_count;
	unsigned *known; /* by key_of: one more than its place here, or 0 */
	char region_names[MAX_REGIONS][MMV_STRINGMAX];
	mmv_instances2_t instances[MAX_REGIONS];

	unsigned metric_count;
	struct metric_text texts[MAX_METRICS];
	mmv_metric2_t metrics[MAX_METRICS];

	/* By value_index. A metric without instances uses the first region's. */
	uint64_t totals[MAX_VALUES], thread_totals[MAX_VALUES];
	pmAtomValue *values[MAX_VALUES];
};

/* Of the present call. */
static struct rec_publication *state;
static const struct rec_recording *source;

static unsigned value_index(unsigned metric, unsigned region)
{
	return metric * state->region_count + region;
}

static void add_metric(mmv_metric_sem_t semantics, pmUnits units, bool by_region)
{
	unsigned item = state->metric_count++;
	struct metric_text *text = &state->texts[item];

	state->metrics[item] = (mmv_metric2_t){
		.name = text->name,
		.item = item,
		.type = MMV_TYPE_U64,
		.semantics = semantics,
		.dimension = units,
		.indom = by_region ? REGION_DOMAIN : 0,
		.shorttext = text->summary,
		.helptext = text->help,
	};
	state->outgrown = true;
}

static void add_status_metrics(void)
{
	for (unsigned i = 0; i < STATUS_METRICS; i++) {
		const struct status_metric *status = &status_metrics[i];
		struct metric_text *text = &state->texts[i];
		snprintf(text->name, MMV_STRINGMAX, "ezpm.pid%d.status.%s", state->file.pid,
			 status->name);
		snprintf(text->summary, MMV_STRINGMAX, "%s", status->summary);
		snprintf(text->help, MMV_STRINGMAX, "%s", status->help);
		add_metric(status->semantics,
			   (pmUnits){.dimCount = status->semantics == MMV_SEM_COUNTER},
			   i >= INTERVALS);
	}
}

/* These return the count of their kind for one that is not there. */

static unsigned find_metric(int32_t event)
{
	unsigned metric = STATUS_METRICS;

	while (metric < state->metric_count && state->texts[metric].event != event)
		metric++;
	return metric;
}

static size_t key_of(const struct rec_node *node)
{
	return node->site != REC_NONE ? 2 * (size_t)node->site : 2 * (size_t)node->region + 1;
}

static unsigned find_region(const struct rec_node *node)
{
	return state->known[key_of(node)] ? state->known[key_of(node)] - 1 : state->region_count;
}

static bool name_taken(const char *name)
{
	for (unsigned i = 0; i < state->metric_count; i++)
		if (strcmp(state->texts[i].name, name) == 0)
			return true;
	for (unsigned i = 0; i < state->region_count; i++)
		if (strcmp(state->region_names[i], name) == 0)
			return true;
	return false;
}

/* Once something is turned away all that follows is, so that status.unpublished never falls. */
static bool has_room(unsigned metrics, unsigned regions)
{
	state->full |= metrics > MAX_METRICS || metrics * regions > MAX_VALUES;
	return !state->full;
}

static void admit_event(int32_t index)
{
	const struct rec_event *event = rec_at(source, REC_EVENT, index);
	unsigned metric = state->metric_count, attempt = 1;

	if (find_metric(index) < metric || !has_room(metric + 1, state->region_count))
		return;

	struct metric_text *text = &state->texts[metric];
	text->event = index;
	do
		rec_event_metric_name(text->name, state->file.pid, event->name, attempt++);
	while (name_taken(text->name));
	snprintf(text->summary, MMV_STRINGMAX, "%.200s%s%.40s", event->name,
		 *event->unit ? ", in " : "", event->unit);
	snprintf(text->help, MMV_STRINGMAX,
		 "The total of %.100s over the intervals that have ended, %s.", event->name,
		 event->node_wide ? "from the thread that saw most. It counts the "
				    "whole node: do not add ranks up"
				  : "on all threads");
	rec_printable(text->summary);
	rec_printable(text->help);
	add_metric(MMV_SEM_COUNTER, rec_units(event->unit), true);
}

static void admit_region(const struct rec_node *node)
{
	unsigned region = state->region_count;

	if (find_region(node) < region || !has_room(state->metric_count, region + 1))
		return;
	rec_region_name(state->region_names[region], source, node, 1);
	for (unsigned attempt = region + 1; name_taken(state->region_names[region]); attempt++)
		rec_region_name(state->region_names[region], source, node, attempt);
	state->known[key_of(node)] = region + 1;
	state->instances[region] = (mmv_instances2_t){(int)region, state->region_names[region]};
	state->region_count++;
	state->outgrown = true;
}

static void admit(const struct rec_tally *tally)
{
	admit_region(rec_at(source, REC_NODE, tally->node));
	for (unsigned i = 0; i < tally->column_count; i++)
		if (tally->columns[i].quality < REC_FAILED)
			admit_event(tally->columns[i].event);
}

static bool admit_all(void)
{
	const size_t count =
		2 * (source->lists[REC_SITE].count + source->lists[REC_REGION].count) + 1;
	unsigned *known = realloc(state->known, count * sizeof(*known));

	if (!known)
		return false;
	memset(known + state->known_count, 0, (count - state->known_count) * sizeof(*known));
	state->known = known;
	state->known_count = count;
	for (size_t i = 0; i < source->lists[REC_TALLY].count; i++)
		admit(rec_at(source, REC_TALLY, (int64_t)i));
	return true;
}

static void add(uint64_t *total, uint64_t amount)
{
	*total = *total == NO_VALUE ? amount : *total + amount;
}

static void sum_tally(const struct rec_tally *tally)
{
	const uint64_t intervals = rec_intervals(tally);
	const unsigned region = find_region(rec_at(source, REC_NODE, tally->node));
	bool whole = true, failed = tally->cause != REC_NONE;

	if (region == state->region_count) {
		state->totals[value_index(UNPUBLISHED, 0)] += intervals;
		return;
	}
	for (unsigned i = 0; i < tally->column_count; i++) {
		const struct rec_column *column = &tally->columns[i];
		failed |= column->quality == REC_FAILED;
		state->totals[value_index(ESTIMATED, region)] |= column->quality == REC_ESTIMATED;
		if (column->quality >= REC_FAILED)
			continue;
		const struct rec_event *event = rec_at(source, REC_EVENT, column->event);
		const unsigned metric = find_metric(column->event);
		uint64_t *totals = event->node_wide ? state->thread_totals : state->totals;
		if (metric < state->metric_count) /* PCP's counters wrap at 64 bits */
			add(&totals[value_index(metric, region)], rec_valid_sums(tally, i)->total);
		else
			whole = false;
	}
	state->totals[value_index(INTERVALS, region)] += intervals;
	state->totals[value_index(FAILED, region)] += failed ? intervals : 0;
	state->totals[value_index(UNPUBLISHED, 0)] += whole ? 0 : intervals;
}

/* Threads that count a node-wide event at the same time all see the same thing. */
static void keep_largest(unsigned first, unsigned end)
{
	for (unsigned i = first; i < end; i++) {
		uint64_t own = state->thread_totals[i];
		if (own != NO_VALUE && (state->totals[i] == NO_VALUE || own > state->totals[i]))
			state->totals[i] = own;
		state->thread_totals[i] = NO_VALUE;
	}
}

static int32_t thread_of(const struct rec_item *tally)
{
	const struct rec_node *node =
		rec_at(source, REC_NODE, ((const struct rec_tally *)tally->copy)->node);

	return node->thread;
}

static int by_thread(const void *first, const void *second)
{
	return thread_of(first) - thread_of(second);
}

static bool sum_up(void)
{
	const unsigned first_event = value_index(STATUS_METRICS, 0);
	const unsigned end = value_index(state->metric_count, 0);
	const size_t count = source->lists[REC_TALLY].count;
	const int rank = source->identity.job.rank;
	struct rec_item *tallies = malloc(count * sizeof(*tallies));

	if (!tallies)
		return false;
	memcpy(tallies, source->lists[REC_TALLY].items, count * sizeof(*tallies));
	qsort(tallies, count, sizeof(*tallies), by_thread);
	for (unsigned i = 0; i < end; i++)
		state->totals[i] = state->thread_totals[i] = i < first_event ? 0 : NO_VALUE;
	state->totals[value_index(RANK, 0)] = rank == REC_UNKNOWN ? NO_VALUE : (uint64_t)rank;
	state->totals[value_index(UNPUBLISHED, 0)] = source->unrecorded;
	for (size_t i = 0; i < count; i++) {
		if (rec_intervals(tallies[i].copy) > 0)
			sum_tally(tallies[i].copy);
		if (i + 1 == count || by_thread(&tallies[i], &tallies[i + 1]) != 0)
			keep_largest(first_event, end);
	}
	free(tallies);
	return true;
}

static void store_values(void)
{
	for (unsigned i = 0; i < value_index(state->metric_count, 0); i++)
		if (state->values[i])
			*(volatile uint64_t *)&state->values[i]->ull = state->totals[i];
}

static int replace_file(const char *folder)
{
	mmv_indom2_t regions = {
		REGION_DOMAIN, state->region_count, state->instances, "regions",
		"Each is a path of names, or a call of ezpm_begin: a function and an offset."};
	int error = rec_mapped_draft(&state->file, folder, state->metrics, state->metric_count,
				     &regions);

	if (error)
		return error;
	for (unsigned metric = 0; metric < state->metric_count; metric++) {
		const mmv_metric2_t *described = &state->metrics[metric];
		for (unsigned region = 0; region < state->region_count; region++)
			state->values[value_index(metric, region)] =
				region > 0 && !described->indom
					? NULL
					: mmv_lookup_value_desc(state->file.draft.address,
								described->name,
								state->region_names[region]);
	}
	store_values();
	error = rec_mapped_show_draft(&state->file, folder);
	state->outgrown = error != 0;
	return error;
}

static int publish(struct rec_publication **publication, const struct rec_recording *recording,
		   const char *folder)
{
	source = recording;
	state = *publication;
	if (recording->lists[REC_TALLY].count == 0)
		return 0;
	if (!state) {
		if (!(state = *publication = calloc(1, sizeof(*state))))
			return ENOMEM;
		state->file.pid = recording->identity.pid;
		add_status_metrics();
	}
	if (!admit_all() || !sum_up())
		return ENOMEM;
	if (!state->outgrown) {
		store_values();
		return 0;
	}
	int error = replace_file(folder);
	if (error && error != EBUSY) /* no totals are better than frozen ones */
		rec_mapped_remove(&state->file);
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
