#include "report/words.h"

#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/json.h"

#define LARGEST_PLAIN 99999.5
#define LARGEST_EXACT 1e15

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

struct ez_word ez_and_more(uint64_t count, uint64_t named, const char *noun)
{
	return count > named ? ez_word_of(" and %s", ez_counted(count - named, noun).text)
			     : (struct ez_word){""};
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

char *ez_measure_title(const struct ez_measure *measure)
{
	if (measure->unit && !unit_of(measure)->name)
		return ez_format("%s (%s)", measure->name, measure->unit);
	return ez_copy(measure->name ? measure->name : "(no events)");
}

char *ez_shorten(const char *text, size_t longest, size_t head, size_t tail)
{
	if (strlen(text) <= longest)
		return ez_copy(text);
	/* A character is not cut. */
	const char *end = strchr(text, '\0') - tail;
	while ((*end & 0xc0) == 0x80)
		end++;
	while (head > 0 && (text[head] & 0xc0) == 0x80)
		head--;
	return ez_format("%.*s...%s", (int)head, text, end);
}

char *ez_plain_text(const char *text)
{
	/* A large job's CSV has millions of names. */
	const char *rest = text;
	while (*rest >= ' ' && *rest <= '~')
		rest++;
	if (!*rest)
		return ez_copy(text);

	/* Files are UTF-8 whatever the terminal is. Without this locale, the user's stays. */
	static locale_t utf8;
	if (!utf8)
		utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	const locale_t before = uselocale(utf8);
	EZ_AUTO char *safe = ez_terminal_safe(text);
	uselocale(before);
	json_auto_t *string = ez_json_text(safe);
	return ez_copy(json_string_value(string));
}
