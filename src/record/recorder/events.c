#include "record/recorder/events.h"

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "record/recorder/log.h"
#include "record/settings.h"

/* Looking up and opening an event take over half of this. */
#define NEEDED_STACK ((uintptr_t)48 * 1024)

struct rec_chosen rec_chosen[EZPM_MAX_EVENTS];
unsigned rec_chosen_count;

bool rec_read_chosen(void)
{
	static char *list;

	if (!rec_settings.text[REC_EVENTS] || !(list = strdup(rec_settings.text[REC_EVENTS])))
		return false;
	char *rest = list;
	for (char *line; rec_chosen_count < EZPM_MAX_EVENTS && (line = strsep(&rest, "\n"));) {
		struct rec_chosen *chosen = &rec_chosen[rec_chosen_count++];
		chosen->name = strsep(&line, "\t");
		chosen->refusal = line;
	}
	return true;
}

/* Threads may race here. The first to finish wins, and the others throw their work away. */
__attribute__((noinline)) static void resolve(struct rec_chosen *chosen)
{
	struct ez_event *event, *no_event = NULL;
	struct ez_failure failure;

	if (ez_resolve(chosen->name, NULL, &event, &failure) == 0) {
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

	if (done || rec_stack_is_short())
		return;
	for (unsigned i = 0; i < rec_chosen_count; i++)
		if (!rec_chosen[i].event && !rec_chosen[i].refusal)
			resolve(&rec_chosen[i]);
	done = true;
}

/* The main thread's stack grows, and a coroutine's is not known. */
bool rec_stack_is_short(void)
{
	pthread_attr_t attributes;
	void *lowest = NULL;
	size_t size;

	if (syscall(SYS_gettid) == getpid() || pthread_getattr_np(pthread_self(), &attributes) != 0)
		return false;
	pthread_attr_getstack(&attributes, &lowest, &size);
	pthread_attr_destroy(&attributes);
	return (uintptr_t)__builtin_frame_address(0) - (uintptr_t)lowest < NEEDED_STACK;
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

	/* Without terms, nothing shows that the events of another family are the same. */
	bool same = first->term_count > 0 && first->term_count == second->term_count;
	for (unsigned i = 0; same && i < first->term_count; i++)
		same = same_term(&first->terms[i], &second->terms[i]);
	return same;
}

/* The name in the file: an account has its long one. */
static const char *name_of(const struct ez_event *event)
{
	return event->family == EZ_FAMILY_ACCOUNT ? ez_account_names[event->account].name
						  : event->name;
}

static const struct generic_meaning {
	const char *meaning;
	uint64_t config, arm_code;
} generic_meanings[] = {
	{"cycles", PERF_COUNT_HW_CPU_CYCLES, 0x11},
	{"instructions", PERF_COUNT_HW_INSTRUCTIONS, 0x08},
	{"branches", PERF_COUNT_HW_BRANCH_INSTRUCTIONS, 0x21},
	{"branch-misses", PERF_COUNT_HW_BRANCH_MISSES, 0x22},
};

static bool is_generic(const struct ez_event *event, const struct generic_meaning *generic)
{
	for (unsigned i = 0; i < event->term_count; i++) {
		const struct ez_native *native = &event->terms[i].native;
		bool same = native->type == PERF_TYPE_HARDWARE &&
			    (uint32_t)native->config == generic->config; /* the rest is a PMU */
#ifdef __aarch64__
		same |= native->type >= PERF_TYPE_RAW && native->config == generic->arm_code;
#endif
		if (!same || event->terms[i].weight != 1)
			return false;
	}
	return true;
}

static const char *meaning_of(const struct ez_event *event)
{
	static const char *const quantities[EZ_QUANTITIES + 1] = {
		[EZ_FLOPS] = "flops",
		[EZ_FLOPS_SINGLE] = "flops-single",
		[EZ_FLOPS_DOUBLE] = "flops-double",
		[EZ_LOADS] = "loads",
		[EZ_STORES] = "stores",
		[EZ_L1D_MISSES] = "l1d-misses",
		[EZ_LLC_MISSES] = "llc-misses",
	};

	if (event->family == EZ_FAMILY_ACCOUNT)
		return name_of(event);
	if (event->family != EZ_FAMILY_CORE)
		return "";
	for (unsigned i = 0; i < event->term_count; i++)
		if (event->terms[i].native.exclude_user || !event->terms[i].native.exclude_kernel)
			return "";
	for (size_t i = 0; i < sizeof(generic_meanings) / sizeof(*generic_meanings); i++)
		if (is_generic(event, &generic_meanings[i]))
			return generic_meanings[i].meaning;
	return quantities[event->quantity] ? quantities[event->quantity] : "";
}

int32_t rec_event_index(const struct ez_event *event)
{
	const char *name = name_of(event);
	struct rec_event model = {.node_wide = event->node_wide};

	snprintf(model.unit, sizeof(model.unit), "%s", event->unit ? event->unit : "");
	snprintf(model.meaning, sizeof(model.meaning), "%s", meaning_of(event));
	return rec_index_of(rec_log_share(REC_EVENT, &model, name, strlen(name)));
}

void rec_note_drop(unsigned place, const char *cause)
{
	const struct rec_chosen *chosen = &rec_chosen[place];
	const char *name = chosen->event ? name_of(chosen->event) : chosen->name;
	const struct rec_drop model = {.cause = rec_text_index(REC_CAUSE, cause)};

	if (model.cause != REC_NONE)
		rec_log_share(REC_DROP, &model, name, strlen(name));
}

void rec_note_refused(const struct ez_event *event)
{
	rec_text_index(REC_REFUSED, name_of(event));
}
