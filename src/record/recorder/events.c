#include "record/recorder/events.h"

#include <stdlib.h>
#include <string.h>

#include "record/event_record.h"
#include "record/recorder/log.h"
#include "record/recorder/stack.h"

struct rec_chosen rec_chosen[EZPM_MAX_EVENTS];
unsigned rec_chosen_count;
atomic_int rec_wall_clock = REC_NONE;

void rec_read_chosen(char *lines)
{
	for (char *line; rec_chosen_count < EZPM_MAX_EVENTS && (line = strsep(&lines, "\n"));) {
		struct rec_chosen *chosen = &rec_chosen[rec_chosen_count++];
		chosen->name = strsep(&line, "\t");
		chosen->refusal = line;
	}
}

/* Threads may race here. The first to finish wins, and the others throw their work away. */
static void resolve(void *context)
{
	struct rec_chosen *chosen = context;
	struct ez_event *event, *no_event = NULL;
	struct ez_failure failure;

	if (ez_resolve(chosen->name, NULL, &event, &failure) == 0) {
		if (event->family == EZ_FAMILY_ACCOUNT && event->account == EZ_WALL_CLOCK)
			rec_wall_clock = (int)(chosen - rec_chosen);
		if (!atomic_compare_exchange_strong(&chosen->event, &no_event, event))
			free(event);
		return;
	}
	const char *no_refusal = NULL;
	char *refusal = strdup(ez_sentence(&failure).text);
	if (!atomic_compare_exchange_strong(&chosen->refusal, &no_refusal, refusal))
		free(refusal);
}

void rec_resolve_chosen(void)
{
	static atomic_bool done;

	for (unsigned i = 0; !done && i < rec_chosen_count; i++)
		if (!rec_chosen[i].event && !rec_chosen[i].refusal)
			rec_call_with_large_stack(resolve, &rec_chosen[i]);
	done = true;
}

static bool same_term(const struct ez_term *first, const struct ez_term *second)
{
	return first->weight == second->weight && first->core == second->core &&
	       ez_same_native(&first->native, &second->native);
}

bool rec_same_count(const struct ez_event *first, const struct ez_event *second)
{
	if (first->family != second->family)
		return false;
	if (first->family == EZ_FAMILY_ACCOUNT)
		return first->account == second->account;
	if (first->family == EZ_FAMILY_PLUGIN)
		return first->plugin == second->plugin;
	if (first->family == EZ_FAMILY_SIMULATED)
		return first->simulated.added == second->simulated.added &&
		       first->simulated.subtracted == second->simulated.subtracted;

	/* Without terms, nothing shows that the events of another family are the same. */
	bool same = first->term_count > 0 && first->term_count == second->term_count;
	for (unsigned i = 0; same && i < first->term_count; i++)
		same = same_term(&first->terms[i], &second->terms[i]);
	return same;
}

int32_t rec_event_index(const struct ez_event *event)
{
	const char *name = rec_event_name(event);
	struct rec_event model = rec_describe_event(event);

	model.entry = (struct rec_entry){.type = REC_EVENT, .key = ez_hash(name)};
	return rec_index_of(rec_log_share(&model.entry, name, strlen(name)));
}

void rec_note_drop(unsigned place, const char *cause, bool conflict)
{
	const struct rec_chosen *chosen = &rec_chosen[place];
	const char *name = chosen->event ? rec_event_name(chosen->event) : chosen->name;
	const struct rec_drop model = {.entry = {.type = REC_DROP, .key = ez_hash(name)},
				       .cause = rec_text_index(REC_CAUSE, cause),
				       .conflict = conflict};

	if (model.cause != REC_NONE)
		rec_log_share(&model.entry, name, strlen(name));
}
