#include "report/fields.h"

#include <math.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/words.h"

struct syntax {
	const char *opening, *closing, *separator; /* of rows */
	const char *list_opening, *list_closing, *list_separator;
	const char *empty;
	const char *quote; /* around a flag, and a count that 63 bits do not hold */
	char *(*encode)(const char *text);
	const char *ending;
};

struct ez_rows {
	const struct syntax *syntax;
	size_t field_count, written;
	struct field {
		char *key;	       /* all that comes before its value */
		char *plain, *encoded; /* most texts are those of the row before */
	} * fields;
};

static char *quote_for_json(const char *text)
{
	json_t *string = ez_json_text(text);
	char *quoted = ez_need(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
	json_decref(string);
	return quoted;
}

/* As in RFC 4180. */
static char *quote_for_csv(const char *text)
{
	char *plain = ez_plain_text(text);
	const char *rest = plain;
	char *quoted = EZ_ZEROED(2 * strlen(rest) + 3, char);
	char *end = quoted;
	*end++ = '"';
	/* A spreadsheet takes these for the start of a formula, quoted or not. */
	if (strspn(rest + strspn(rest, " "), "=+-@") > 0)
		*end++ = '\'';
	for (; *rest; rest++) {
		if (*rest == '"')
			*end++ = '"';
		*end++ = *rest;
	}
	*end = '"';
	free(plain);
	return quoted;
}

static const struct syntax json_syntax = {
	"\n    {", "}", ",", "[", "]", ",", "null", "\"", quote_for_json, "\n  ]\n}\n"};
static const struct syntax csv_syntax = {"", "\n", "", "", "", " ", "", "", quote_for_csv, ""};

struct ez_rows *ez_start_rows(const char *const *names, json_t *head)
{
	struct ez_rows *rows = EZ_ZEROED(1, struct ez_rows);
	rows->syntax = head ? &json_syntax : &csv_syntax;
	for (; *names; names++) {
		char *key = ez_copy(rows->field_count ? "," : rows->syntax->opening);
		if (head)
			ez_append(&key, "\"%s\":", *names);
		else
			printf("%s%c", *names, names[1] ? ',' : '\n');
		EZ_APPEND(rows->fields, rows->field_count)->key = key;
	}
	if (head) {
		char *text = ez_need(json_dumps(head, JSON_INDENT(2) | JSON_ENSURE_ASCII));
		/* The rows go in before the closing brace. */
		printf("%.*s,\n  \"rows\": [", (int)(strrchr(text, '\n') - text), text);
		free(text);
		json_decref(head);
	}
	return rows;
}

/* For pieces this short, fputs takes twice as long. */
static void print(const char *text)
{
	FILE *out = stdout;
	while (*text)
		putc_unlocked(*text++, out);
}

static struct field *start_field(struct ez_rows *rows)
{
	struct field *field = &rows->fields[rows->written % rows->field_count];
	if (rows->written++ > 0 && field == rows->fields) {
		print(rows->syntax->closing);
		print(rows->syntax->separator);
	}
	print(field->key);
	return field;
}

void ez_put_text(struct ez_rows *rows, const char *text)
{
	struct field *field = start_field(rows);
	if (text && (!field->plain || strcmp(text, field->plain) != 0)) {
		free(field->plain);
		free(field->encoded);
		field->plain = ez_copy(text);
		field->encoded = rows->syntax->encode(text);
	}
	print(text ? field->encoded : rows->syntax->empty);
}

void ez_put_whole(struct ez_rows *rows, bool exists, ez_wide whole)
{
	start_field(rows);
	if (exists && whole > INT64_MAX)
		printf("%s%s%s", rows->syntax->quote, ez_digits(whole).text, rows->syntax->quote);
	else
		print(exists ? ez_digits(whole).text : rows->syntax->empty);
}

static void print_real(const struct ez_rows *rows, double real)
{
	/* Most means are whole, and those print many times faster. */
	if (real >= 0 && real < 0x1p53 && real == floor(real))
		print(ez_digits((uint64_t)real).text);
	else if (isfinite(real))
		printf("%.15g", real);
	else
		print(rows->syntax->empty);
}

void ez_put_real(struct ez_rows *rows, double real)
{
	start_field(rows);
	print_real(rows, real);
}

void ez_put_reals(struct ez_rows *rows, const double *reals, size_t count)
{
	start_field(rows);
	print(rows->syntax->list_opening);
	for (size_t i = 0; i < count; i++) {
		print(i ? rows->syntax->list_separator : "");
		print_real(rows, reals[i]);
	}
	print(rows->syntax->list_closing);
}

void ez_put_flags(struct ez_rows *rows, unsigned flags)
{
	start_field(rows);
	print(rows->syntax->list_opening);
	ez_print_flags(stdout, flags, rows->syntax->quote, rows->syntax->list_separator);
	print(rows->syntax->list_closing);
}

void ez_finish_rows(struct ez_rows *rows)
{
	print(rows->written ? rows->syntax->closing : "");
	print(rows->syntax->ending);
	for (size_t i = 0; i < rows->field_count; i++) {
		free(rows->fields[i].key);
		free(rows->fields[i].plain);
		free(rows->fields[i].encoded);
	}
	free(rows->fields);
	free(rows);
}
