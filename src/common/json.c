#include "common/json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSON_FORMAT_VERSION 1

json_t *ez_json_document(void)
{
	return json_pack("{s:i}", "version", JSON_FORMAT_VERSION);
}

json_t *ez_json_text(const char *text)
{
	if (!text)
		return json_null();
	json_t *string = json_string(text);
	if (string)
		return string;

	EZ_AUTO char *escaped = ez_need(calloc(4 * strlen(text) + 1, 1));
	for (char *end = escaped; *text; text++)
		end += sprintf(end, *text & 0x80 ? "\\x%02x" : "%c", (unsigned char)*text);
	return json_string(escaped);
}

json_t *ez_names_json(const struct ez_names *list)
{
	json_t *array = json_array();
	for (size_t i = 0; i < list->count; i++)
		json_array_append_new(array, ez_json_text(list->names[i]));
	return array;
}

const char *ez_json_text_at(const json_t *object, const char *key)
{
	return json_string_value(json_object_get(object, key));
}

json_int_t ez_json_number_at(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

void ez_print_json(json_t *members)
{
	json_auto_t *document = ez_json_document();
	json_object_update_new(document, members);
	json_dumpf(document, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
	putchar('\n');
}
