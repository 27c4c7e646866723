#include "record/collector/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "common/crc32.h"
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

static void put_site(FILE *out, const struct rec_recording *recording, size_t index)
{
	const struct rec_site *site = rec_at(recording, REC_SITE, (int64_t)index);

	for (unsigned i = 0; i < site->frame_count; i++) {
		const struct rec_symbol *symbol = &recording->places[index].symbols[i];
		rec_put_number(out, i ? ",[" : "[[", site->frames[i].module);
		rec_put_count(out, ",", site->frames[i].address & INT64_MAX);
		if (symbol->function) {
			rec_put_string(out, ",", symbol->function);
			rec_put_count(out, ",", symbol->offset);
		}
		putc(']', out);
	}
	putc(']', out);
}

static void put_place(FILE *out, const struct rec_recording *recording, size_t index)
{
	const struct rec_place *place = &recording->places[index];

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

static void put_module(FILE *out, const struct rec_recording *recording, size_t index)
{
	const struct rec_module *module = rec_at(recording, REC_MODULE, (int64_t)index);

	rec_put_string(out, "{\"path\":", module->path);
	rec_put_optional(out, ",\"build_id\":", module->binary.build_id);
	rec_put_number(out, ",\"size\":", module->binary.size);
	rec_put_number(out, ",\"modified\":", module->binary.modified);
	putc('}', out);
}

static void put_region(FILE *out, const struct rec_recording *recording, size_t index)
{
	static const char *const kinds[REC_KINDS] = {"nested", "tag", "whole-run"};
	const struct rec_region *region = rec_at(recording, REC_REGION, (int64_t)index);

	rec_put_string(out, "{\"name\":", region->name);
	rec_put_number(out, ",\"parent\":", region->parent);
	rec_put_string(out, ",\"kind\":", kinds[region->kind]);
	putc('}', out);
}

static void put_event(FILE *out, const struct rec_recording *recording, size_t index)
{
	const struct rec_event *event = rec_at(recording, REC_EVENT, (int64_t)index);

	rec_put_string(out, "{\"name\":", event->name);
	rec_put_optional(out, ",\"unit\":", event->unit);
	rec_put_flag(out, ",\"node_wide\":", event->node_wide);
	rec_put_optional(out, ",\"meaning\":", event->meaning);
	putc('}', out);
}

static void put_drop(FILE *out, const struct rec_recording *recording, size_t index)
{
	const struct rec_drop *drop = rec_at(recording, REC_DROP, (int64_t)index);

	rec_put_string(out, "{\"name\":", drop->name);
	rec_put_number(out, ",\"cause\":", drop->cause);
	putc('}', out);
}

static const char *text_at(const struct rec_recording *recording, enum rec_type type, size_t index)
{
	return ((const struct rec_text *)rec_at(recording, type, (int64_t)index))->text;
}

static void put_refused(FILE *out, const struct rec_recording *recording, size_t index)
{
	rec_put_string(out, "", text_at(recording, REC_REFUSED, index));
}

static void put_tables(FILE *out, const struct rec_recording *recording)
{
	static const struct {
		const char *member;
		enum rec_type type;
		void (*put)(FILE *, const struct rec_recording *, size_t);
	} tables[] = {
		{"sites", REC_SITE, put_site},	       {"places", REC_SITE, put_place},
		{"modules", REC_MODULE, put_module},   {"regions", REC_REGION, put_region},
		{"events", REC_EVENT, put_event},      {"dropped", REC_DROP, put_drop},
		{"refused", REC_REFUSED, put_refused},
	};

	for (size_t table = 0; table < sizeof(tables) / sizeof(*tables); table++) {
		fprintf(out, ",\n\"%s\":[", tables[table].member);
		for (size_t i = 0; i < recording->lists[tables[table].type].count; i++) {
			fputs(i ? ",\n" : "\n", out);
			tables[table].put(out, recording, i);
		}
		putc(']', out);
	}
}

static char *snapshot(const struct rec_recording *recording, size_t *size)
{
	const size_t cause_count = recording->lists[REC_CAUSE].count;
	struct ez_names sentences = {0};
	char *text;
	FILE *out = ez_need(open_memstream(&text, size));

	put_process(out, recording);
	rec_put_threads(out, recording, &sentences);
	put_tables(out, recording);
	fputs(",\n\"causes\":[", out);
	for (size_t i = 0; i < cause_count + sentences.count; i++)
		rec_put_string(out, i ? ",\n" : "\n",
			       i < cause_count ? text_at(recording, REC_CAUSE, i)
					       : sentences.names[i - cause_count]);
	fputs("],\n", out);
	fflush(out);
	fprintf(out, "\"crc32\":\"%08" PRIx32 "\"}\n", rec_crc32(0, text, *size));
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

/* Through a second descriptor, since a network file system may tell of a full disk only at close.
 */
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
	const int needless = error ? descriptor : *lock;
	if (needless >= 0)
		close(needless);
	if (!error)
		*lock = descriptor;
	free(draft);
	free(path);
	return error;
}
