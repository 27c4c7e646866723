#include "record/collector/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>
#include <zlib.h>

#include "common/lists.h"
#include "common/messages.h"

json_t *rec_text_json(const char *text)
{
	if (!text)
		return json_null();
	char *encoded = EZ_ZEROED(3 * strlen(text), char), *end = encoded;
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte < ' ' || *byte > '~' || *byte == '%')
			end += sprintf(end, "%%%02X", *byte);
		else
			*end++ = (char)*byte;
	}
	json_t *string = ez_need(json_string(encoded));
	free(encoded);
	return string;
}

json_t *rec_optional_json(const char *text)
{
	return rec_text_json(*text ? text : NULL);
}

json_t *rec_number_json(int64_t number)
{
	return number < 0 ? json_null() : json_integer(number);
}

json_t *rec_count_json(unsigned __int128 count)
{
	char digits[40] = "", *first = digits + sizeof(digits) - 1;

	if (count <= INT64_MAX)
		return json_integer((json_int_t)count);
	for (; count; count /= 10)
		*--first = (char)('0' + count % 10);
	return json_string(first);
}

json_t *rec_status_json(int status)
{
	return json_integer(WIFEXITED(status) ? WEXITSTATUS(status)
					      : EZ_EXIT_SIGNALLED + WTERMSIG(status));
}

json_t *rec_event_json(const char *name, const struct rec_event *event)
{
	return json_pack("{so so sb so sb}", "name", rec_text_json(name), "unit",
			 rec_optional_json(event->unit), "node_wide", event->node_wide, "meaning",
			 rec_optional_json(event->meaning), "modelled", event->modelled);
}

json_t *rec_region_json(const char *name, int32_t parent, const char *kind)
{
	return json_pack("{so so ss}", "name", rec_text_json(name), "parent",
			 rec_number_json(parent), "kind", kind);
}

json_t *rec_drop_json(const char *name, json_int_t cause, bool conflict)
{
	return json_pack("{so sI sb}", "name", rec_text_json(name), "cause", cause, "conflict",
			 conflict);
}

json_t *rec_empty_tables(void)
{
	return json_pack("{s[] s[] s[] s[] s[] s[] s[] s[] s[]}", "threads", "places", "modules",
			 "sites", "regions", "events", "causes", "dropped", "refused");
}

json_int_t rec_append(json_t *object, const char *list, json_t *entry)
{
	if (!json_object_get(object, list))
		json_object_set_new(object, list, json_array());
	json_array_append_new(json_object_get(object, list), entry);
	return (json_int_t)json_array_size(json_object_get(object, list)) - 1;
}

json_t *rec_head_json(const struct rec_identity *identity, const struct rec_settings *settings,
		      json_t *members, bool uses_mpi)
{
	json_t *head = json_pack("{ss si}", "format", "ezpm-record", "version", 1);

	json_object_set_new(head, "id", json_sprintf("%016" PRIx64, identity->id));
	json_object_set_new(head, "job", rec_text_json(identity->job.name));
	json_object_set_new(head, "job_certain", json_boolean(identity->job.certain));
	json_object_set_new(head, "launch", json_string(settings->launch));
	json_object_set_new(head, "rank", rec_number_json(identity->job.rank));
	json_object_set_new(head, "ranks", rec_number_json(identity->job.ranks));
	json_object_set_new(head, "host", rec_text_json(identity->host));
	json_object_set_new(head, "pid", rec_number_json(identity->pid));
	json_object_set_new(head, "parent", rec_number_json(identity->parent));
	json_object_set_new(head, "program", rec_text_json(identity->program));
	json_object_set_new(head, "started", json_real((double)identity->started_ns / 1e9));
	json_object_set_new(head, "written", json_integer(time(NULL)));
	json_object_set_new(head, "finished", json_false());
	json_object_set_new(head, "caller_depth", json_integer(settings->caller_depth));
	json_object_set_new(head, "unrecorded", json_integer(0));
	json_object_set_new(head, "ended", json_false());
	json_object_set_new(head, "placeholder", json_false());
	json_object_set_new(head, "all_threads", json_boolean(settings->all_threads));
	json_object_set_new(head, "whole_run", json_boolean(settings->whole_run));
	json_object_set_new(head, "mpi_spins",
			    json_boolean(uses_mpi && identity->job.rank != REC_UNKNOWN &&
					 identity->job.ranks != 1));
	json_object_set_new(head, "build_id", rec_optional_json(identity->binary.build_id));
	json_object_set_new(head, "program_size", rec_number_json(identity->binary.size));
	json_object_set_new(head, "program_modified", rec_number_json(identity->binary.modified));
	json_object_update_missing(head, members);
	return head;
}

char *rec_file_path(const char *folder, const char *name, uint64_t id)
{
	char *path = ez_format("%s/%s.%016" PRIx64 ".ezpm", folder, name, id);

	for (char *slash; (slash = strchr(path + strlen(folder) + 1, '/'));)
		*slash = '_';
	return path;
}

/* A network file system may tell of a full disk only at close. */
static int store(const char *path, const char *text)
{
	const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC;
	const int descriptor = open(path, flags, 0666);

	if (descriptor < 0)
		return errno;
	FILE *stream = ez_need(fdopen(descriptor, "w"));
	const uLong checksum = crc32_z(0, (const Bytef *)text, strlen(text));
	const int error =
		fprintf(stream, "%s\"crc32\":\"%08lx\"}\n", text, checksum) < 0 ? errno : 0;
	return fclose(stream) != 0 && !error ? errno : error;
}

int rec_write_file(const char *path, const json_t *head, const json_t *tables)
{
	/* 16 digits hold a date to the microsecond. */
	const size_t flags =
		JSON_EMBED | JSON_COMPACT | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(16);
	EZ_AUTO char *first = ez_need(json_dumps(head, flags));
	EZ_AUTO char *second = ez_need(json_dumps(tables, flags));
	EZ_AUTO char *text = ez_format("{%s,\n%s,\n", first, second);
	EZ_AUTO char *draft = ez_format("%s.tmp", path);
	int error = store(draft, text);

	if (!error && rename(draft, path) != 0)
		error = errno;
	if (error)
		unlink(draft);
	return error;
}
