#include "report/words.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/json.h"
#include "common/lists.h"
#include "common/output.h"

#define LARGEST_PLAIN 99999.5
#define LARGEST_EXACT 1e15
#define MOST_PROGRAMS 3
#define SHORT_NAME 32
#define LONGEST_NAME 60

struct ez_word ez_word_of(const char *format, ...)
{
	struct ez_word word;
	va_list arguments;
	va_start(arguments, format);
	vsnprintf(word.text, sizeof(word.text), format, arguments);
	va_end(arguments);
	return word;
}

struct ez_word ez_digits(ez_wide number)
{
	char digits[2 * sizeof(struct ez_word)] = "";
	char *first = digits + sizeof(struct ez_word) - 1;
	/* Dividing 128 bits is slow, and a large job has millions of numbers. */
	for (; number > UINT64_MAX; number /= 10)
		*--first = (char)('0' + number % 10);
	uint64_t rest = (uint64_t)number;
	do
		*--first = (char)('0' + rest % 10);
	while (rest /= 10);
	struct ez_word word;
	memcpy(word.text, first, sizeof(word.text));
	return word;
}

struct ez_word ez_date(double seconds)
{
	struct ez_word word;
	struct tm parts;
	strftime(word.text, sizeof(word.text), "%Y-%m-%d %H:%M:%S",
		 localtime_r(&(time_t){(time_t)seconds}, &parts));
	return word;
}

struct ez_word ez_counted(uint64_t count, const char *noun)
{
	const char *ending = noun[strlen(noun) - 1] == 's' ? "es" : "s";
	return ez_word_of("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : ending);
}

struct ez_word ez_and_more(uint64_t count, const char *noun)
{
	return count ? ez_word_of(" and %s", ez_counted(count, noun).text) : (struct ez_word){""};
}

/* The units that go beside the number. Any other goes beside the event's name. */
static const struct unit {
	const char *name, *symbol;
	int power; /* of 1,000 */
} units[] = {{"ns", "s", -3}, {"bytes", "B", 0}, {"microjoules", "J", -2}, {NULL, "", 0}};

static const struct unit *unit_of(const struct ez_measure *measure)
{
	const struct unit *unit = units;
	while (unit->name && (!measure->unit || strcmp(unit->name, measure->unit) != 0))
		unit++;
	return unit;
}

struct ez_word ez_amount(double amount, const struct ez_measure *measure)
{
	static const char *const prefixes[] = {"n", "u", "m", "",  "k", "M",
					       "G", "T", "P", "E", "Z", "Y"};
	if (isnan(amount))
		return ez_word_of("-");
	if (measure->ratio && ez_ratio_is_share(measure->ratio))
		return ez_percent(amount);
	const struct unit *unit = unit_of(measure);
	int power = unit->power;
	for (; amount >= (power == 0 ? LARGEST_PLAIN : 999.5) && power < 8; power++)
		amount /= 1000;

	const char *prefix = prefixes[power + 3];
	const bool whole = power == unit->power && measure->kind != EZ_RATIO &&
			   amount < LARGEST_PLAIN && amount == (int)amount;
	const int decimals = whole || amount == 0 || amount >= 99.95 ? 0 : amount >= 9.995 ? 1 : 2;
	const char *gap = *prefix || *unit->symbol ? " " : "";
	if (amount > 0 && amount < 0.1)
		return ez_word_of(amount < 0.001 ? "%.1e%s%s%s" : "%#.2g%s%s%s", amount, gap,
				  prefix, unit->symbol);
	return ez_word_of("%.*f%s%s%s", decimals, amount, gap, prefix, unit->symbol);
}

struct ez_word ez_full_amount(double amount, const struct ez_measure *measure)
{
	if (isnan(amount) || measure->kind == EZ_RATIO || unit_of(measure)->name ||
	    amount >= LARGEST_EXACT)
		return ez_amount(amount, measure);
	const struct ez_word digits = ez_digits((uint64_t)round(amount));
	struct ez_word word = {""};
	char *end = word.text;
	for (size_t i = 0, length = strlen(digits.text); i < length; i++) {
		if (i > 0 && (length - i) % 3 == 0)
			*end++ = ',';
		*end++ = digits.text[i];
	}
	return word;
}

struct ez_word ez_percent(double share)
{
	if (isnan(share))
		return ez_word_of("-");
	if (share > 0 && share < 0.0005)
		return ez_word_of("<0.1%%");
	return ez_word_of("%.*f%%", share > 0 && share < 0.0995, 100 * share);
}

static void add_to_name(struct ez_word *name, char letter, int64_t number)
{
	char *end = strchr(name->text, '\0');
	if (end > name->text)
		*end++ = '.';
	*end++ = letter;
	stpcpy(end, ez_digits((uint64_t)number).text);
}

struct ez_word ez_group_name(const struct ez_run *run, const struct ez_group *group)
{
	const struct ez_process *process = group->process;
	const bool ranked = process->rank != EZ_UNKNOWN, whole = group->thread == EZ_UNKNOWN;
	struct ez_word name = {""};
	if (ranked)
		add_to_name(&name, 'r', process->rank);
	if (whole ? !ranked : run->needs_pids)
		add_to_name(&name, 'p', process->pid);
	if (!whole && (run->needs_threads || !*name.text))
		add_to_name(&name, 't', group->thread);
	return name;
}

/* Makes "sort<int>(int*, int*)" into "sort<>()". The brackets of an operator's name stay. */
static void empty_brackets(char *name)
{
	char *end = name;
	size_t depth = 0;
	for (const char *at = name; *at;) {
		size_t length = 1;
		if (strncmp(at, "operator", strlen("operator")) == 0)
			length = strlen("operator") + strspn(at + strlen("operator"), "<=>-");
		depth -= depth > 0 && strchr(">)", *at);
		const bool kept = depth == 0;
		depth += strchr("<(", *at) != NULL;
		if (kept)
			end = (char *)memmove(end, at, length) + length;
		at += length;
	}
	*end = '\0';
}

char *ez_short_name(const struct ez_region *region)
{
	char *name = ez_copy(region->title);
	if (region->kind != EZ_FUNCTION && region->kind != EZ_SOURCE_LINE)
		return name;
	if (strlen(name) > SHORT_NAME)
		empty_brackets(name);
	if (strlen(name) > LONGEST_NAME) {
		/* The end names the function itself. A character is not cut. */
		const char *tail = strchr(name, '\0') - LONGEST_NAME / 2;
		size_t head = LONGEST_NAME / 2 - strlen("...");
		while ((*tail & 0xc0) == 0x80)
			tail++;
		while (head > 0 && (name[head] & 0xc0) == 0x80)
			head--;
		memmove(mempcpy(name + head, "...", strlen("...")), tail, strlen(tail) + 1);
	}
	return name;
}

const char *ez_command_text(const struct ez_process *process)
{
	if (ez_is_markdown())
		return basename(process->program);
	return *process->command ? process->command : process->program;
}

char *ez_measure_title(const struct ez_measure *measure)
{
	if (measure->unit && !unit_of(measure)->name)
		return ez_format("%s (%s)", measure->name, measure->unit);
	return ez_copy(measure->name ? measure->name : "(no events)");
}

/* Such as "ocean, ice", as one job may run several. */
static char *list_programs(const struct ez_job *job)
{
	json_t *numbers = json_object();
	char *list = ez_copy(basename(job->processes->program));
	ez_number_of(numbers, list);
	for (size_t i = 1, listed = 1; i < job->process_count && listed <= MOST_PROGRAMS; i++) {
		const char *name = basename(job->processes[i].program);
		if (ez_number_of(numbers, name) == listed)
			ez_append(&list, ", %s", listed++ < MOST_PROGRAMS ? name : "and more");
	}
	json_decref(numbers);
	return list;
}

/* A count from outside does not tell how many processes and threads ran. */
static bool knows_threads(const struct ez_run *run)
{
	return run->outside_count == 0 || run->thread_count > run->outside_count;
}

static struct ez_word members_of(const struct ez_run *run)
{
	if (run->missing_count)
		return ez_word_of("%zu of %" PRId64 " ranks", run->rank_count, run->size);
	if (run->rank_count)
		return ez_counted(run->rank_count, "rank");
	return knows_threads(run) ? ez_counted(run->process_count, "process")
				  : (struct ez_word){""};
}

static void describe_job(char **title, const struct ez_run *run)
{
	const struct ez_word members = members_of(run);
	if (run->job->process_count == 0) {
		ez_append(title, ": nothing recorded");
		return;
	}
	ez_append(title, ": %s%s", members.text, *members.text ? ", " : "");
	if (knows_threads(run))
		ez_append(title, "%s, ", ez_counted(ez_threads_found(run), "thread").text);
	ez_append(title, "%s", ez_counted(json_object_size(run->hosts), "host").text);
}

static void describe_runs(char **title, const struct ez_report *report)
{
	const struct ez_run *run = report->runs[0];
	ez_append(title, ": %s", ez_counted(report->repetitions, "run").text);
	if (report->run_count > report->repetitions)
		ez_append(title, " (%zu passes%s)", report->run_count,
			  report->repetitions > 1 ? " in all" : "");
	if (!report->runs_differ && *members_of(run).text)
		ez_append(title, " of %s", members_of(run).text);
	if (!report->runs_differ && knows_threads(run))
		ez_append(title, " and %s", ez_counted(ez_threads_found(run), "thread").text);
}

char *ez_report_title(const struct ez_report *report)
{
	const struct ez_run *run = report->run_count ? report->runs[0] : report->single;
	if (!run)
		return ez_copy("Nothing was recorded");
	char *title = list_programs(run->job);
	if (report->single)
		describe_job(&title, run);
	else
		describe_runs(&title, report);
	if (*report->simulation)
		ez_append(&title, run->simulated || !report->single
					  ? ", simulated"
					  : ", native pass of a simulation");
	ez_append(&title, ", started %s", ez_date(run->job->started).text);
	return title;
}

char *ez_plain_text(const char *text)
{
	/* Files are UTF-8 whatever the terminal is. Without this locale, the user's stays. */
	static locale_t utf8;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	const locale_t before = uselocale(utf8);
	char *safe = ez_terminal_safe(text);
	uselocale(before);
	json_t *string = ez_json_text(safe);
	char *plain = ez_copy(json_string_value(string));
	json_decref(string);
	free(safe);
	return plain;
}
