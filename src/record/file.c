/* Written without jansson and zlib: a preloaded copy could displace the program's own. */
#include "record/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "common/crc32.h"
#include "record/settings.h"
#include "record/totals.h"

#define LONGEST_PIECE 256

static struct {
	int fd, error;
	uint32_t crc; /* of what has been drained */
	size_t used;
	char buffer[65536];
} out;

static void drain(void)
{
	out.crc = rec_crc32(out.crc, out.buffer, out.used);
	for (size_t done = 0; done < out.used && !out.error;) {
		ssize_t written = write(out.fd, out.buffer + done, out.used - done);
		if (written > 0)
			done += (size_t)written;
		else if (written == 0 || errno != EINTR)
			out.error = written ? errno : ENOSPC;
	}
	out.used = 0;
}

__attribute__((format(printf, 1, 2))) static void put(const char *format, ...)
{
	va_list arguments;

	if (out.used > sizeof(out.buffer) - LONGEST_PIECE)
		drain();
	va_start(arguments, format);
	out.used += (size_t)vsnprintf(out.buffer + out.used, LONGEST_PIECE, format, arguments);
	va_end(arguments);
}

/* Each of these writes `before` ahead of its value. */

static void put_string(const char *before, const char *text)
{
	put(text ? "%s\"" : "%snull", before);
	if (!text)
		return;
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte < ' ' || *byte > '~' || *byte == '%')
			put("%%%02X", *byte);
		else
			put(*byte == '"' || *byte == '\\' ? "\\%c" : "%c", *byte);
	}
	put("\"");
}

static void put_number(const char *before, int64_t number)
{
	if (number == REC_UNKNOWN)
		put("%snull", before);
	else
		put("%s%" PRId64, before, number);
}

static void put_flag(const char *before, bool flag)
{
	put("%s%s", before, flag ? "true" : "false");
}

static void put_count(const char *before, unsigned __int128 count)
{
	char digits[40] = "", *first = digits + sizeof(digits) - 1;

	if (count <= INT64_MAX) {
		put_number(before, (int64_t)count);
		return;
	}
	for (; count; count /= 10)
		*--first = (char)('0' + count % 10);
	put_string(before, first);
}

static const char *separator(const struct rec_entry *entry)
{
	return entry->index ? ",\n" : "\n";
}

static void put_columns(const struct rec_tally *tally, const struct rec_sum *sums,
			enum rec_quality quality)
{
	static const char *const names[REC_QUALITIES] = {"exact", "estimated", "failed"};
	bool any = false;

	for (unsigned i = 0; i < tally->layout->column_count; i++) {
		const struct rec_column *column = &tally->layout->columns[i];
		if (rec_column_quality(tally, column) != quality)
			continue;
		if (!any)
			put(",\"%s\":[", names[quality]);
		put_number(any ? ",[" : "[", column->event->entry.index);
		if (quality == REC_FAILED) {
			put_number(",", rec_column_cause(tally, column)->entry.index);
		} else {
			put_count(",", sums[column->slot].total);
			put_count(",", sums[column->slot].minimum);
			put_count(",", sums[column->slot].maximum);
		}
		put("]");
		any = true;
	}
	if (any)
		put("]");
}

static void put_thread(const struct rec_thread *thread)
{
	static struct rec_sum sums[REC_MAX_SLOTS];
	const char *before = "\n";

	put("%s{\"thread\":%u,\"tid\":%d,\"shared_by\":%u,\"tallies\":[", separator(&thread->entry),
	    thread->number, thread->tid, atomic_load(&thread->shared_by));
	REC_EACH (const struct rec_tally, tally, &thread->tallies) {
		uint64_t intervals = rec_tally_read(tally, sums);
		if (intervals == 0)
			continue;
		put("%s{\"site\":%u,\"intervals\":%" PRIu64, before, tally->site->entry.index,
		    intervals);
		if (tally->cause)
			put_number(",\"cause\":", tally->cause->entry.index);
		for (enum rec_quality quality = 0; quality < REC_QUALITIES; quality++)
			put_columns(tally, sums, quality);
		put("}");
		before = ",\n";
	}
	put("]}");
}

static void put_process(bool finished)
{
	put("{\"format\":\"ezpm-record\",\"version\":1,");
	put("\n\"id\":\"%016" PRIx64 "\",", rec_totals.id);
	put_string("\"job\":", rec_totals.job.name);
	put_flag(",\"job_certain\":", rec_totals.job.certain);
	put_string(",\"launch\":", rec_settings.launch);
	put_number(",\"rank\":", rec_totals.job.rank);
	put_number(",\"ranks\":", rec_totals.job.ranks);
	put_string(",\n\"host\":", rec_totals.host);
	put_number(",\"pid\":", rec_totals.pid);
	put_number(",\"parent\":", rec_totals.parent);
	put_string(",\"program\":", rec_totals.program);
	put(",\n\"started\":%ld.%06ld", rec_totals.started.tv_sec,
	    rec_totals.started.tv_nsec / 1000);
	put_number(",\"written\":", time(NULL));
	put_flag(",\"finished\":", finished);
	put_number(",\"caller_depth\":", rec_settings.depth);
	put_count(",\"unrecorded\":", atomic_load(&rec_totals.unrecorded));
}

static void put_frame(const char *before, const struct rec_frame *frame)
{
	put_number(before, frame->module ? (int64_t)frame->module->entry.index : REC_UNKNOWN);
	put(",%" PRIuPTR, frame->address & INT64_MAX);
	if (frame->function) {
		put_string(",", frame->function);
		put(",%" PRIuPTR, frame->address - frame->function_start);
	}
	put("]");
}

static void put_code(void)
{
	put(",\n\"sites\":[");
	REC_EACH (const struct rec_site, site, &rec_totals.sites) {
		put("%s[", separator(&site->entry));
		for (unsigned i = 0; i < site->frame_count; i++)
			put_frame(i ? ",[" : "[", &site->frames[i]);
		put("]");
	}
	put("],\n\"modules\":[");
	REC_EACH (const struct rec_module, module, &rec_totals.modules) {
		put("%s", separator(&module->entry));
		put_string("{\"path\":", module->path);
		put_string(",\"build_id\":", *module->build_id ? module->build_id : NULL);
		put_number(",\"size\":", module->size);
		put_number(",\"modified\":", module->modified);
		put("}");
	}
	put("]");
}

static void put_events(void)
{
	put(",\n\"events\":[");
	REC_EACH (const struct rec_event, event, &rec_totals.events) {
		put("%s", separator(&event->entry));
		put_string("{\"name\":", event->name);
		put_string(",\"unit\":", event->description->unit);
		put_flag(",\"node_wide\":", event->description->node_wide);
		put_string(",\"meaning\":", event->meaning);
		put("}");
	}
	put("],\n\"dropped\":[");
	REC_EACH (const struct rec_drop, drop, &rec_totals.drops) {
		put("%s", separator(&drop->entry));
		put_string("{\"name\":", drop->name);
		put(",\"cause\":%u}", drop->cause->entry.index);
	}
	put("],\n\"causes\":[");
	REC_EACH (const struct rec_cause, cause, &rec_totals.causes) {
		put_string(separator(&cause->entry), cause->text);
	}
	put("]");
}

/* The tables grow meanwhile, so each comes after everything that refers to it. */
static void put_totals(bool finished)
{
	put_process(finished);
	put(",\n\"threads\":[");
	REC_EACH (const struct rec_thread, thread, &rec_totals.threads) {
		put_thread(thread);
	}
	put("]");
	put_code();
	put_events();
	put(",\n");
	drain();
	put("\"crc32\":\"%08" PRIx32 "\"}\n", out.crc);
	drain();
}

int rec_file_write(const char *path, bool finished)
{
	static char draft[PATH_MAX];

	if (snprintf(draft, sizeof(draft), "%s.tmp", path) >= (int)sizeof(draft))
		return ENAMETOOLONG;
	out.fd = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
	if (out.fd < 0)
		return errno;
	out.error = 0;
	out.crc = 0;
	put_totals(finished);
	/* A network file system may tell of a full disk only now. */
	if (close(out.fd) != 0 && !out.error)
		out.error = errno;
	if (!out.error && rename(draft, path) != 0)
		out.error = errno;
	if (out.error)
		unlink(draft);
	return out.error;
}
