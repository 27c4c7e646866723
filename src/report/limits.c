/* What limits the costliest regions and functions, where their figures show that. */
#include <math.h>

#include "common/lists.h"
#include "common/output.h"
#include "common/top_down.h"
#include "report/print.h"
#include "report/titles.h"

#define MOST_LINES 4
#define LEAST_SHARE 0.05 /* of the whole, by the region itself */
#define LEAST_IMBALANCE 0.2
#define LEAST_INTENSITY 0.01 /* in FLOP/byte; below it, FLOPs are not what the code is for */
#define FEW_VECTOR_FLOPS 0.1
#define LOW_CPU_USE 0.5

/* NaN unless the figure is whole, as no conclusion may rest on a part. */
static double figure_of(const struct ez_report *report, const struct ez_region *region,
			const char *name)
{
	const unsigned harmless = EZ_FLAG_MODELLED | EZ_FLAG_ESTIMATED | EZ_FLAG_SPINNING;
	const struct ez_result *result =
		ez_result_of(region, ez_find_measure(&report->measures, name));
	return result && !(result->flags & ~harmless) ? result->cost : NAN;
}

/* The roofs are those of one host. */
struct ez_roofline_point ez_point_of(const struct ez_report *report, const struct ez_region *region)
{
	const double hosts = (double)json_object_size(report->latest->hosts);
	return (struct ez_roofline_point){
		.seconds = figure_of(report, region, "wall-clock") / 1e9,
		.flops = figure_of(report, region, "FP_OPS_RETIRED") / hosts,
		.single_flops = figure_of(report, region, "FP_OPS_SINGLE") / hosts,
		.vector_flops = figure_of(report, region, "FP_OPS_VECTOR") / hosts,
		.bytes = (figure_of(report, region, "BYTES_LOADED") +
			  figure_of(report, region, "BYTES_STORED")) /
			 hosts,
		.memory_bytes = figure_of(report, region, "MEMORY_BYTES") / hosts};
}

/* Takes the finding, which may be null. */
static void add_finding(char **findings, char *finding)
{
	if (finding)
		ez_append(findings, "%s%s", *findings ? "; " : "", finding);
	free(finding);
}

static char *vector_finding(const struct ez_roofline_point *point)
{
	const double share = point->vector_flops / point->flops;
	if (!(share < FEW_VECTOR_FLOPS) || point->flops < LEAST_INTENSITY * point->bytes)
		return NULL;
	return share == 0 ? ez_copy("no vector FLOPs")
			  : ez_format("only %s vector FLOPs", ez_percent(share).text);
}

static char *top_down_finding(const struct ez_report *report, const struct ez_region *region)
{
	struct ez_top_down top_down = {0};
	for (size_t i = 0; i < EZ_TOP_DOWN_SHARES; i++)
		top_down.shares[i] = figure_of(report, region, ez_top_down_shares[i]);
	return ez_top_down_limit(&top_down);
}

/* To be freed; null if there is none. */
static char *findings_of(const struct ez_report *report, const struct ez_result *cost)
{
	const struct ez_region *region = cost->region;
	const struct ez_roofline_point point = ez_point_of(report, region);
	const double cpu_use = figure_of(report, region, "CPU-use");
	char *findings = NULL;
	add_finding(&findings, ez_roofline_limit(report->roofs, &point));
	add_finding(&findings, top_down_finding(report, region));
	add_finding(&findings, vector_finding(&point));
	if (cpu_use < LOW_CPU_USE)
		add_finding(&findings, ez_format("off the CPU for %s of the time",
						 ez_percent(1 - cpu_use).text));
	if (cost->measure->is_wall_clock && !isnan(point.seconds) &&
	    EZ_MEDIAN(cost, imbalance) >= LEAST_IMBALANCE)
		add_finding(&findings, ez_format("the slowest thread takes %s longer than the mean",
						 ez_percent(EZ_MEDIAN(cost, imbalance)).text));
	return findings;
}

/* A region's figures include those inside it, so they tell its limit only if it does most itself.
 */
static double own_share(const struct ez_result *cost)
{
	const double own =
		isnan(EZ_MEDIAN(cost, self_cost)) ? 1 : EZ_MEDIAN(cost, self_cost) / cost->cost;
	return own >= 0.5 ? own * cost->share : 0;
}

static int by_own_share(const void *first, const void *second)
{
	return EZ_COMPARE(own_share(*(const struct ez_result *const *)second),
			  own_share(*(const struct ez_result *const *)first));
}

static void add_limits(struct libscols_table *table, const struct ez_report *report,
		       const struct ez_ranking *ranking)
{
	EZ_AUTO const struct ez_result **costs =
		EZ_ZEROED(ranking->count, const struct ez_result *);
	size_t count = 0;
	for (size_t i = 0; i < ranking->count; i++) {
		const struct ez_result *cost = ez_result_of(ranking->shown[i], ranking->cost);
		if (cost && own_share(cost) >= LEAST_SHARE &&
		    (cost->region->kind != EZ_WHOLE_RUN || ranking->count == 1))
			costs[count++] = cost;
	}
	EZ_SORT(costs, count, by_own_share);
	for (size_t i = 0; i < count && i < MOST_LINES; i++) {
		EZ_AUTO char *name = ez_short_name(costs[i]->region);
		EZ_AUTO char *findings = findings_of(report, costs[i]);
		if (costs[i]->region->kind == EZ_FUNCTION && report->ranked_regions.count > 1)
			ez_append(&name, " (function)");
		if (findings)
			EZ_ADD_CELLS(table, {"COSTLIEST", name, 0},
				     {"WHAT LIMITS IT", findings, 0});
	}
}

void ez_print_limits(const struct ez_report *report)
{
	struct libscols_table *table = ez_new_plain_table();
	add_limits(table, report, &report->ranked_regions);
	add_limits(table, report, &report->ranked_functions);
	if (!scols_table_is_empty(table))
		ez_gap();
	ez_print_table(table);
}
