#include "record/collector/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "common/lists.h"
#include "record/collector/put_threads.h"
#include "record/collector/values.h"

static void put_process(FILE *out, const struct rec_recording *recording)
{
	const struct rec_identity *identity = &recording->identity;

	fputs("{\"format\":\"ezpm-record\",\"version\":1,", out);
	fprintf(out, "\n\"id\":\"%016" PRIx64 "\",", identity->id);
	rec_put_string(out, "\"job\":", identity->job.name);
	rec_put_flag(out, ",\"job_certain\":", identity->job.certain);
	rec_put_string(out, ",\"launch\":", rec_settings.text[REC_LAUNCH]);
	rec_put_number(out, ",\"rank\":", identity->job.rank);
	rec_put_number(out, ",\"ranks\":", identity->job.ranks);
	rec_put_string(out, ",\n\"host\":", identity->host);
	rec_put_number(out, ",\"pid\":", identity->pid);
	rec_put_number(out, ",\"parent\":", identity->parent);
	rec_put_string(out, ",\"program\":", identity->program);
	fprintf(out, ",\n\"started\":%" PRId64 ".%06" PRId64, identity->started_s,
		identity->started_us);
	rec_put_number(out, ",\"written\":", time(NULL));
	/* What is missing from a damaged log is as good as lost in a crash. */
	rec_put_flag(out, ",\"finished\":", recording->finished && !recording->cut_short);
	rec_put_number(out, ",\"caller_depth\":", rec_settings.caller_depth);
	rec_put_count(out, ",\"unrecorded\":", recording->unrecorded);
	rec_put_flag(out, ",\n\"ended\":", recording->ended && !recording->cut_short);
	rec_put_flag(out, ",\"placeholder\":", identity->placeholder);
	rec_put_flag(out, ",\"all_threads\":", rec_settings.all_threads);
	rec_put_flag(out, ",\"whole_run\":", rec_settings.whole_run);
	rec_put_number(out, ",\"thread_count\":", recording->thread_count);
	rec_put_flag(out, ",\"openmp_spins\":", recording->openmp_spins);
	rec_put_flag(out, ",\"forked\":", identity->forked);
	rec_put_number(out, ",\"programs_started\":", recording->programs_started);
	rec_put_optional(out, ",\n\"build_id\":", identity->binary.build_id);
	rec_put_number(out, ",\"program_size\":", identity->binary.size);
	rec_put_number(out, ",\"program_modified\":", identity->binary.modified);
	fprintf(out, ",\n%s", rec_settings.text[REC_DESCRIPTION]);
}

static void put_site(FILE *out, const struct rec_site *site, const struct rec_symbol *symbols)
{
	for (unsigned i = 0; i < site->frame_count; i++) {
		rec_put_number(out, i ? ",[" : "[[", site->frames[i].module);
		rec_put_count(out, ",", site->frames[i].address & INT64_MAX);
		if (symbols[i].function) {
			rec_put_string(out, ",", symbols[i].function);
			rec_put_count(out, ",", symbols[i].offset);
		}
		putc(']', out);
	}
	putc(']', out);
}

static void put_place(FILE *out, const struct rec_place *place)
{
	if (!place->position.file && !place->position.shared) {
		fputs("null", out);
		return;
	}
	rec_put_number(out, "{\"frame\":", place->frame);
	rec_put_string(out, ",\"file\":", place->position.file);
	rec_put_count(out, ",\"line\":", place->position.line);
	rec_put_string(out, ",\"function\":", place->position.function);
	rec_put_flag(out, ",\"shared\":", place->position.shared);
	putc('}', out);
}

static void put_record(FILE *out, const union rec_record *record)
{
	static const char *const kinds[REC_KINDS] = {"nested", "tag", "whole-run"};

	switch (record->entry.type) {
	case REC_MODULE:
		rec_put_string(out, "{\"path\":", record->module.path);
		rec_put_optional(out, ",\"build_id\":", record->module.binary.build_id);
		rec_put_number(out, ",\"size\":", record->module.binary.size);
		rec_put_number(out, ",\"modified\":", record->module.binary.modified);
		break;
	case REC_REGION:
		rec_put_string(out, "{\"name\":", record->region.name);
		rec_put_number(out, ",\"parent\":", record->region.parent);
		rec_put_string(out, ",\"kind\":", kinds[record->region.kind]);
		break;
	case REC_EVENT:
		rec_put_string(out, "{\"name\":", record->event.name);
		rec_put_optional(out, ",\"unit\":", record->event.unit);
		rec_put_flag(out, ",\"node_wide\":", record->event.node_wide);
		rec_put_optional(out, ",\"meaning\":", record->event.meaning);
		break;
	case REC_DROP:
		rec_put_string(out, "{\"name\":", record->drop.name);
		rec_put_number(out, ",\"cause\":", record->drop.cause);
		break;
	default:
		rec_put_string(out, "", record->text.text);
		return;
	}
	putc('}', out);
}

/* Leaves the list open. */
static void put_table(FILE *out, const char *before, const struct rec_list *list)
{
	fputs(before, out);
	for (size_t i = 0; i < list->count; i++) {
		rec_put_separator(out, i);
		put_record(out, list->items[i].copy);
	}
}

static void put_tables(FILE *out, const struct rec_recording *recording,
		       const struct ez_names *sentences)
{
	const struct rec_list *lists = recording->lists;

	fputs(",\n\"sites\":[", out);
	for (size_t i = 0; i < recording->place_count; i++) {
		rec_put_separator(out, i);
		put_site(out, &lists[REC_SITE].items[i].copy->site, recording->places[i].symbols);
	}
	fputs("],\n\"places\":[", out);
	for (size_t i = 0; i < recording->place_count; i++) {
		rec_put_separator(out, i);
		put_place(out, &recording->places[i]);
	}
	put_table(out, "],\n\"modules\":[", &lists[REC_MODULE]);
	put_table(out, "],\n\"regions\":[", &lists[REC_REGION]);
	put_table(out, "],\n\"events\":[", &lists[REC_EVENT]);
	put_table(out, "],\n\"dropped\":[", &lists[REC_DROP]);
	put_table(out, "],\n\"refused\":[", &lists[REC_REFUSED]);
	put_table(out, "],\n\"causes\":[", &lists[REC_CAUSE]);
	for (size_t i = 0; i < sentences->count; i++) {
		rec_put_separator(out, lists[REC_CAUSE].count + i);
		rec_put_string(out, "", sentences->names[i]);
	}
	fputs("],\n", out);
}

static char *snapshot(const struct rec_recording *recording, size_t *size)
{
	struct ez_names sentences = {0};
	char *text;
	FILE *out = ez_need(open_memstream(&text, size));

	put_process(out, recording);
	rec_put_threads(out, recording, &sentences);
	put_tables(out, recording, &sentences);
	fflush(out);
	fprintf(out, "\"crc32\":\"%08" PRIx32 "\"}\n",
		(uint32_t)crc32_z(0, (const Bytef *)text, *size));
	ez_names_free(&sentences);
	const bool whole = !ferror(out);
	return ez_need(fclose(out) == 0 && whole ? text : NULL);
}

static char *path_of(const struct rec_identity *identity)
{
	if (identity->placeholder)
		return ez_format("%s", rec_settings.text[REC_PLACEHOLDER]);
	char *name = ez_format("%s.%d.%016" PRIx64, identity->host, identity->pid, identity->id);
	for (char *slash; (slash = strchr(name, '/'));)
		*slash = '_';
	char *path = ez_format("%s/%s.ezpm", rec_settings.text[REC_FOLDER], name);
	free(name);
	return path;
}

/* Through a second descriptor: a network file system may tell of a full disk only at close. */
static int write_snapshot(int descriptor, const struct rec_recording *recording)
{
	FILE *file = fdopen(dup(descriptor), "w");
	size_t size;

	if (!file)
		return errno;
	char *text = snapshot(recording, &size);
	int error = fwrite(text, 1, size, file) == size ? 0 : errno;
	if (fclose(file) != 0 && !error)
		error = errno;
	free(text);
	return error;
}

static void release(int *descriptor)
{
	if (*descriptor >= 0)
		close(*descriptor);
	*descriptor = -1;
}

int rec_write_file(const struct rec_recording *recording, int *lock)
{
	char *path = path_of(&recording->identity), *draft = ez_format("%s.tmp", path);
	int descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
	int error = descriptor < 0 ? errno : write_snapshot(descriptor, recording);

	if (!error && !recording->ended)
		flock(descriptor, LOCK_EX | LOCK_NB);
	if (!error && rename(draft, path) != 0)
		error = errno;
	if (error)
		unlink(draft);
	if (!error || recording->ended)
		release(lock);
	if (!error && !recording->ended)
		*lock = descriptor;
	else
		release(&descriptor);
	free(draft);
	free(path);
	return error;
}
