#include "cli/diff/options.h"

#include <math.h>
#include <stdio.h>

/* An event may have a = of its own, and a pattern anything, so the first "=N%" counts. */
static void add_gate(struct ez_diff_request *request, const char *text, bool below)
{
	const char *equals = strchr(text, '=');
	double percent = NAN;
	int end = 0;

	while (equals && (sscanf(equals, "= %lf %% %n", &percent, &end) != 1 || end == 0))
		equals = strchr(equals + 1, '=');

	const char *rest = equals ? equals + end : "";
	const size_t length = equals ? (size_t)(equals - text) : 0;
	if (strspn(text, " \t\r\n") >= length || (*rest && (*rest != '@' || !rest[1])) ||
	    !isfinite(percent) || percent < 0)
		ez_usage_error(
			"--fail-%s takes an event and a percentage, and perhaps a region, as in "
			"%s=1.5%% or %s=5%%@solve; not '%s'",
			below ? "below" : "above", below ? "FLOP/s" : "instructions",
			below ? "IPC" : "task-clock", text);
	if (below && percent >= 100)
		ez_usage_error("nothing can fall by more than 100%%, so '%s' could never fail",
			       text);

	char *event = ez_copy_trimmed(text, length);
	*EZ_APPEND(request->gates, request->gate_count) =
		(struct ez_gate){event, *rest ? rest + 1 : NULL, percent / 100, .below = below};
}

void ez_take_diff_option(struct ez_diff_options *options, int option)
{
	if (option == EZ_OPTION_FAIL_ABOVE || option == EZ_OPTION_FAIL_BELOW)
		add_gate(&options->request, optarg, option == EZ_OPTION_FAIL_BELOW);
	else if (option == EZ_OPTION_REGION)
		ez_names_add(&options->request.patterns, optarg);
	else if (option == EZ_OPTION_DETAILS)
		options->request.details = true;
	else if (options->form && options->form != (enum ez_diff_option)option)
		ez_usage_error("choose one of --json, --csv and --markdown");
	else
		options->form = (enum ez_diff_option)option;
	/* Notes are worded as the runs are read, and for Markdown they leave out arguments. */
	if (option == EZ_OPTION_MARKDOWN)
		ez_use_markdown();
}

static bool has_succeeded(const struct ez_comparison *comparison)
{
	for (size_t i = 0; i < comparison->request->gate_count; i++)
		if (comparison->request->gates[i].result != EZ_PASSED)
			return false;
	for (int side = 0; side < EZ_SIDES; side++)
		if (comparison->sides[side].report.jobs.skipped.count > 0)
			return false;
	for (size_t i = 0; i < comparison->change_count; i++)
		if (!isnan(comparison->changes[i].total.interval.change))
			return true;
	return false;
}

int ez_print_judgement(const struct ez_comparison *comparison, enum ez_diff_option form)
{
	if (form == EZ_OPTION_JSON || form == EZ_OPTION_CSV)
		ez_export_diff(comparison, form == EZ_OPTION_JSON);
	else
		ez_print_diff(comparison);
	/* The output may be going to a file, and a failed build's log should say why. */
	for (size_t i = 0; form && i < comparison->notes.count; i++)
		ez_error("%s", comparison->notes.names[i]);
	for (size_t i = 0; form && i < comparison->verdicts.count; i++)
		ez_error("%s", comparison->verdicts.names[i]);
	return has_succeeded(comparison) ? EZ_EXIT_YES : EZ_EXIT_NO;
}
