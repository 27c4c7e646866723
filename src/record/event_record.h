/* What a recording says of an event. */
#ifndef REC_EVENT_RECORD_H
#define REC_EVENT_RECORD_H

#include "lib/tool.h"
#include "record/records.h"

/* An account has its long name. */
const char *rec_event_name(const struct ez_event *event);

/* All but the name. */
struct rec_event rec_describe_event(const struct ez_event *event);

#endif
