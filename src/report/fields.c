#include "report/fields.h"

#include <math.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/flags.h"
#include "report/words.h"

struct ez_writer {
	bool json;
	size_t field_count, written;
	struct field {
		char *key;	       /* all that comes before its value */
		char *plain, *encoded; /* of the row before; this halves the time of --by --csv */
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

struct ez_writer *ez_start_rows(const char *const *names, json_t *head)
{
	struct ez_writer *rows = EZ_ZEROED(1, struct ez_writer);
	rows->json = head;
	for (; *names; names++) {
		char *key = ez_copy(rows->field_count ? "," : head ? "\n    {" : "");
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

static const char *nothing(const struct ez_writer *rows)
{
	return rows->json ? "null" : "";
}

static struct field *start_field(struct ez_writer *rows)
{
	struct field *field = &rows->fields[rows->written % rows->field_count];
	if (rows->written++ > 0 && field == rows->fields)
		print(rows->json ? "}," : "\n");
	print(field->key);
	return field;
}

void ez_put_text(struct ez_writer *rows, const char *text)
{
	struct field *field = start_field(rows);
	if (text && (!field->plain || strcmp(text, field->plain) != 0)) {
		free(field->plain);
		free(field->encoded);
		field->plain = ez_copy(text);
		field->encoded = rows->json ? quote_for_json(text) : quote_for_csv(text);
	}
	print(text ? field->encoded : nothing(rows));
}

void ez_put_whole(struct ez_writer *rows, bool exists, ez_wide whole)
{
	start_field(rows);
	if (exists && whole > INT64_MAX && rows->json)
		printf("\"%s\"", ez_digits(whole).text);
	else
		print(exists ? ez_digits(whole).text : nothing(rows));
}

static void print_real(const struct ez_writer *rows, double real)
{
	/* Most means are whole, and those print many times faster. */
	if (real >= 0 && real < 0x1p53 && real == floor(real))
		print(ez_digits((uint64_t)real).text);
	else if (isfinite(real))
		printf("%.15g", real);
	else
		print(nothing(rows));
}

void ez_put_real(struct ez_writer *rows, double real)
{
	start_field(rows);
	print_real(rows, real);
}

void ez_put_reals(struct ez_writer *rows, const double *reals, size_t count)
{
	start_field(rows);
	print(rows->json ? "[" : "");
	for (size_t i = 0; i < count; i++) {
		print(i == 0 ? "" : rows->json ? "," : " ");
		print_real(rows, reals[i]);
	}
	print(rows->json ? "]" : "");
}

void ez_put_flags(struct ez_writer *rows, unsigned flags)
{
	start_field(rows);
	if (rows->json && flags)
		printf("[\"%s\"]", ez_flag_list(flags, "\",\"").text);
	else
		print(rows->json ? "[]" : ez_flag_list(flags, " ").text);
}

void ez_finish_rows(struct ez_writer *rows)
{
	if (rows->written)
		print(rows->json ? "}" : "\n");
	print(rows->json ? "\n  ]\n}\n" : "");
	for (size_t i = 0; i < rows->field_count; i++) {
		free(rows->fields[i].key);
		free(rows->fields[i].plain);
		free(rows->fields[i].encoded);
	}
	free(rows->fields);
	free(rows);
}
