/* The command's JSON output. */
#ifndef EZ_JSON_H
#define EZ_JSON_H

#include <jansson.h>

#include "common/strings.h"

/* An object that holds "version", the version of all the command's JSON formats. */
json_t *ez_json_document(void);

/* A string from any bytes; if they are not UTF-8, those above 127 become \xNN. Null gives null. */
json_t *ez_json_text(const char *text);
json_t *ez_names_json(const struct ez_names *list);

/* A member's value; null or 0 if it has another type, or there is none. */
const char *ez_json_text_at(const json_t *object, const char *key);
json_int_t ez_json_number_at(const json_t *object, const char *key);

/* Writes "version" and the object's members to stdout, and releases the object. */
void ez_print_json(json_t *members);

#endif
