#include "record/collector/recording.h"

#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "record/collector/file.h"
#include "record/collector/log_reader.h"
#include "record/collector/threads.h"

#define TERMINATE(text) ((text)[sizeof(text) - 1] = '\0')

bool rec_open_recording(struct rec_recording *recording, int arena, uint64_t offset,
			unsigned caller_depth)
{
	struct rec_head head;

	if (pread(arena, &head, sizeof(head), (off_t)offset) != sizeof(head))
		return false;
	*recording = (struct rec_recording){
		arena, offset,
		mmap(NULL, sizeof(head), PROT_READ, MAP_SHARED, arena, (off_t)offset),
		head.identity, .sites = {json_array(), json_array(), .caller_depth = caller_depth}};
	TERMINATE(recording->identity.job.name);
	TERMINATE(recording->identity.binary.build_id);
	TERMINATE(recording->identity.program);
	TERMINATE(recording->identity.host);
	return recording->head != MAP_FAILED;
}

static json_t *module_json(const struct rec_module *module)
{
	return json_pack("{so so so so}", "path", rec_text_json(module->path), "build_id",
			 rec_optional_json(module->binary.build_id), "size",
			 rec_number_json(module->binary.size), "modified",
			 rec_number_json(module->binary.modified));
}

static void add_record(void *context, union rec_record *record)
{
	static const char *const kinds[REC_KINDS] = {"nested", "tag", "thread-life"};
	struct rec_recording *recording = context;
	json_t *tables = recording->tables;

	switch (record->entry.type) {
	case REC_MODULE:
		TERMINATE(record->module.binary.build_id);
		rec_open_module(&recording->sites, &record->module);
		rec_append(tables, "modules", module_json(&record->module));
		break;
	case REC_SITE:
		rec_locate_site(&recording->sites, &record->site);
		break;
	case REC_REGION:
		if ((size_t)record->entry.index == recording->region_names.count)
			ez_names_add(&recording->region_names, record->region.name);
		rec_append(tables, "regions",
			   rec_region_json(record->region.name, record->region.parent,
					   kinds[record->region.kind % REC_KINDS]));
		break;
	case REC_EVENT:
		TERMINATE(record->event.unit);
		TERMINATE(record->event.meaning);
		rec_append(tables, "events", rec_event_json(record->event.name, &record->event));
		break;
	case REC_CAUSE:
		rec_append(tables, "causes", rec_text_json(record->cause.text));
		break;
	case REC_DROP:
		rec_append(tables, "dropped",
			   rec_drop_json(record->drop.name, record->drop.cause,
					 record->drop.conflict));
		break;
	case REC_REFUSED:
		rec_append(tables, "refused", rec_text_json(record->refused.name));
		break;
	default:
		rec_add_to_thread(recording, record);
	}
}

/* count: the threads that the log has. */
static json_t *state_json(const struct rec_recording *recording, json_int_t count)
{
	const struct rec_head *head = recording->head;

	if (!head->all_threads && count < recording->thread_count)
		count = recording->thread_count;
	/* What is missing from a damaged log is as good as lost in a crash. */
	return json_pack("{sb so sb sI sb sb sb}", "ended",
			 recording->ended && !recording->cut_short, "unrecorded",
			 rec_count_json(head->unrecorded), "all_threads", head->all_threads,
			 "thread_count", count, "openmp_spins", head->openmp_spins && count > 1,
			 "has_children", head->has_children, "has_reset", recording->has_reset);
}

static void add_to_checksum(void *checksum, union rec_record *record)
{
	*(uLong *)checksum = crc32(*(uLong *)checksum, (const Bytef *)record, record->entry.size);
}

/* It takes a small part of the time that the JSON would. */
static bool has_changed(struct rec_recording *recording)
{
	const uLong before = recording->checksum;

	recording->checksum = crc32(recording->thread_count, (const Bytef *)recording->head,
				    sizeof(*recording->head));
	rec_read_log(recording->arena, recording->offset, add_to_checksum, &recording->checksum);
	return recording->checksum != before;
}

void rec_update_recording(struct rec_recording *recording)
{
	if (!recording->ended && !has_changed(recording) && recording->tables)
		return;
	json_decref(recording->state);
	json_decref(recording->tables);
	recording->tables = rec_empty_tables();
	json_object_set(recording->tables, "sites", recording->sites.frames);
	json_object_set(recording->tables, "places", recording->sites.places);
	recording->has_open_region = false;
	recording->cut_short =
		!rec_read_log(recording->arena, recording->offset, add_record, recording);
	if (recording->head->thread_count > recording->thread_count)
		recording->thread_count = recording->head->thread_count;
	recording->state = state_json(recording, rec_finish_threads(recording->tables));
	recording->unsaved = true;
}

void rec_close_recording(struct rec_recording *recording)
{
	munmap((void *)recording->head, sizeof(*recording->head));
	rec_free_log(recording->arena, recording->offset);
	json_decref(recording->state);
	json_decref(recording->tables);
	json_decref(recording->sites.frames);
	json_decref(recording->sites.places);
	free(recording->sites.binaries);
	ez_names_free(&recording->region_names);
}
