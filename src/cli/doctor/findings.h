/* What the two halves of the diagnosis share. */
#ifndef EZ_FINDINGS_H
#define EZ_FINDINGS_H

#include "common/json.h"

/* A note limits what can be counted, or how fast. A problem means no hardware counts to trust. */
#define OK "ok"
#define NOTE "note"
#define PROBLEM "problem"

/* Takes over text. */
static inline void add(json_t *findings, const char *topic, const char *status, json_t *text,
		       const char *cure)
{
	json_array_append_new(findings, json_pack("{s:s, s:s, s:o, s:s?}", "topic", topic, "status",
						  status, "text", text, "cure", cure));
}

static inline const char *message_at(const json_t *facts, const char *key)
{
	return ez_json_text_at(json_object_get(facts, key), "message");
}

static inline bool is_true_at(const json_t *facts, const char *key)
{
	return json_is_true(json_object_get(facts, key));
}

/* core: an element of the facts' "core_types". */
void ez_diagnose_core_type(json_t *findings, const json_t *facts, const json_t *core);

#endif
