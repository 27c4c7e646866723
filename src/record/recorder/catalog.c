#include "record/recorder/catalog.h"

#include <linux/perf_event.h>
#include <stdio.h>
#include <string.h>

#include "record/recorder/log.h"

/* A record: the members of record after its entry, and then the tail and a null byte. */
struct wanted {
	enum rec_type type;
	const void *record, *tail;
	size_t tail_offset, tail_size;
};

static bool is_wanted(const char *record, const struct wanted *wanted)
{
	const size_t start = sizeof(struct rec_entry);

	return ((const struct rec_entry *)record)->size > wanted->tail_offset + wanted->tail_size &&
	       memcmp(record + start, (const char *)wanted->record + start,
		      wanted->tail_offset - start) == 0 &&
	       memcmp(record + wanted->tail_offset, wanted->tail, wanted->tail_size) == 0 &&
	       record[wanted->tail_offset + wanted->tail_size] == '\0';
}

static void *add(const struct wanted *wanted, uint64_t key)
{
	const size_t start = sizeof(struct rec_entry);
	char *record = rec_log_reserve(wanted->type, wanted->tail_offset + wanted->tail_size + 1);

	if (!record || !rec_table_add(&rec_log->known[wanted->type], key, record))
		return NULL;
	memcpy(record + start, (const char *)wanted->record + start, wanted->tail_offset - start);
	memcpy(record + wanted->tail_offset, wanted->tail, wanted->tail_size);
	rec_log_publish((struct rec_entry *)record);
	return record;
}

static void *find_or_add(const struct wanted *wanted, int32_t limit)
{
	const size_t start = sizeof(struct rec_entry);
	uint64_t key =
		rec_hash(0, (const char *)wanted->record + start, wanted->tail_offset - start);
	void *record;

	key = rec_hash(key, wanted->tail, wanted->tail_size);
	pthread_mutex_lock(&rec_log->lock);
	REC_EACH_MATCH (record, &rec_log->known[wanted->type], key) {
		if (is_wanted(record, wanted))
			break;
	}
	if (!record && rec_log->counts[wanted->type] < limit)
		record = add(wanted, key);
	pthread_mutex_unlock(&rec_log->lock);
	return record;
}

/* For the types whose tail is an event's name, which is the same in any case. */
static void *find_or_add_by_name(const struct wanted *wanted)
{
	uint64_t key = rec_mix(ez_hash(wanted->tail));
	char *record;

	pthread_mutex_lock(&rec_log->lock);
	REC_EACH_MATCH (record, &rec_log->known[wanted->type], key) {
		if (ez_same_name(record + wanted->tail_offset, wanted->tail))
			break;
	}
	if (!record)
		record = add(wanted, key);
	pthread_mutex_unlock(&rec_log->lock);
	return record;
}

static int32_t index_of(const struct rec_entry *entry)
{
	return entry ? entry->index : REC_NONE;
}

static int32_t text_index(enum rec_type type, const char *text)
{
	const struct wanted wanted = {type, &(struct rec_entry){0}, text,
				      offsetof(struct rec_text, text), strlen(text)};

	return index_of(find_or_add(&wanted, INT32_MAX));
}

int32_t rec_cause_index(const char *text)
{
	return text_index(REC_CAUSE, text);
}

void rec_note_refused(const struct ez_event *event)
{
	text_index(REC_REFUSED, rec_event_name(event));
}

int32_t rec_module_index(const char *path, const struct rec_binary *binary)
{
	struct rec_module module;
	const struct wanted wanted = {REC_MODULE, &module, path, offsetof(struct rec_module, path),
				      strlen(path)};

	memset(&module, 0, sizeof(module)); /* the padding is compared too */
	memcpy(module.binary.build_id, binary->build_id, sizeof(binary->build_id));
	module.binary.size = binary->size;
	module.binary.modified = binary->modified;
	return index_of(find_or_add(&wanted, INT32_MAX));
}

int32_t rec_site_index(const struct rec_frame *frames, unsigned count)
{
	const struct wanted wanted = {REC_SITE, &(struct rec_site){.frame_count = count}, frames,
				      offsetof(struct rec_site, frames), count * sizeof(*frames)};

	return index_of(find_or_add(&wanted, INT32_MAX));
}

const struct rec_region *rec_region_record(enum rec_kind kind, int32_t parent, const char *name,
					   size_t length)
{
	const struct wanted wanted = {REC_REGION,
				      &(struct rec_region){.parent = parent, .kind = kind}, name,
				      offsetof(struct rec_region, name), length};

	return find_or_add(&wanted, REC_MAX_REGIONS);
}

bool rec_regions_are_full(void)
{
	pthread_mutex_lock(&rec_log->lock);
	bool full = rec_log->counts[REC_REGION] == REC_MAX_REGIONS;
	pthread_mutex_unlock(&rec_log->lock);
	return full;
}

void rec_note_drop(const char *name, const char *cause)
{
	const struct rec_drop drop = {.cause = rec_cause_index(cause)};

	if (drop.cause != REC_NONE)
		find_or_add_by_name(&(struct wanted){
			REC_DROP, &drop, name, offsetof(struct rec_drop, name), strlen(name)});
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
		return rec_event_name(event);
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

const char *rec_event_name(const struct ez_event *event)
{
	return event->family == EZ_FAMILY_ACCOUNT ? ez_account_names[event->account].name
						  : event->name;
}

int32_t rec_event_index(const struct ez_event *event)
{
	const char *name = rec_event_name(event);
	struct rec_event record = {.node_wide = event->node_wide};

	snprintf(record.unit, sizeof(record.unit), "%s", event->unit ? event->unit : "");
	snprintf(record.meaning, sizeof(record.meaning), "%s", meaning_of(event));
	return index_of(find_or_add_by_name(&(struct wanted){
		REC_EVENT, &record, name, offsetof(struct rec_event, name), strlen(name)}));
}
