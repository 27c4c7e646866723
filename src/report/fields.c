#include "report/fields.h"

#include <math.h>

#include "common/lists.h"
#include "report/flags.h"
#include "report/words.h"

#define DIGITS_OF_LARGE_COUNT 19 /* at least, in one of 2^63 or more */

json_t *ez_json_whole(bool exists, ez_wide whole)
{
	if (!exists)
		return json_null();
	return whole > INT64_MAX ? json_string(ez_digits(whole).text)
				 : json_integer((json_int_t)whole);
}

json_t *ez_json_real(double real)
{
	if (fabs(real) < 0x1p53 && real == floor(real))
		return json_integer((json_int_t)real);
	return isfinite(real) ? json_real(real) : json_null();
}

json_t *ez_json_flags(unsigned flags)
{
	json_t *list = json_array();
	for (size_t bit = 0; bit < EZ_FLAGS; bit++)
		if (flags & 1U << bit)
			json_array_append_new(list, json_string(ez_flag_names[bit]));
	return list;
}

/* For pieces this short, the calls that lock the stream take twice as long. */
static int write_bytes(const char *bytes, size_t size, void *out)
{
	for (size_t i = 0; i < size; i++)
		putc_unlocked(bytes[i], out);
	return 0;
}

static void print(const char *text)
{
	write_bytes(text, strlen(text), stdout);
}

/* As in RFC 4180. */
static void print_quoted(const char *text)
{
	EZ_AUTO char *plain = ez_plain_text(text);
	/* A spreadsheet takes these for the start of a formula, quoted or not. */
	print(strspn(plain + strspn(plain, " "), "=+-@") > 0 ? "\"'" : "\"");
	for (text = plain; *text; text++) {
		if (*text == '"')
			putchar_unlocked('"');
		putchar_unlocked(*text);
	}
	print("\"");
}

/* The words in a list are ours, and need no quotes. */
static void print_for_csv(const json_t *value, bool in_list)
{
	const char *text = json_string_value(value);
	const size_t length = json_string_length(value);
	if (json_is_integer(value) && json_integer_value(value) >= 0)
		print(ez_digits((uint64_t)json_integer_value(value)).text);
	else if (json_is_number(value))
		printf("%.15g", json_number_value(value));
	else if (text && (in_list || (length >= DIGITS_OF_LARGE_COUNT &&
				      strspn(text, "0123456789") == length)))
		print(text);
	else if (text)
		print_quoted(text);
	for (size_t i = 0; i < json_array_size(value); i++) {
		print(i ? " " : "");
		print_for_csv(json_array_get(value, i), true);
	}
}

struct ez_writer ez_start_rows(const char *const *names, json_t *head)
{
	const struct ez_writer rows = {.json = head, .row = json_object()};
	for (; *names; names++) {
		json_object_set_new(rows.row, *names, json_null());
		if (!head)
			printf("%s%c", *names, names[1] ? ',' : '\n');
	}
	if (head) {
		json_auto_t *document = ez_json_document();
		json_object_update_new(document, head);
		EZ_AUTO char *text =
			ez_need(json_dumps(document, JSON_INDENT(2) | JSON_ENSURE_ASCII));
		/* The rows go in before the closing brace. */
		printf("%.*s,\n  \"rows\": [", (int)(strrchr(text, '\n') - text), text);
	}
	return rows;
}

void ez_put_row(struct ez_writer *rows, json_t *const *values)
{
	for (void *field = json_object_iter(rows->row); field; values++) {
		json_object_iter_set_new(rows->row, field, *values);
		field = json_object_iter_next(rows->row, field);
		if (!rows->json) {
			print_for_csv(*values, false);
			putchar_unlocked(field ? ',' : '\n');
		}
	}
	if (rows->json) {
		print(rows->count++ ? ",\n    " : "\n    ");
		json_dump_callback(rows->row, write_bytes, stdout,
				   JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
	}
}

void ez_finish_rows(struct ez_writer *rows)
{
	print(rows->json ? "\n  ]\n}\n" : "");
	json_decref(rows->row);
}
