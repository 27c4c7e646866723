/* io: the bytes that the calling thread reads and writes, from the kernel's I/O accounting. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ezpm_source.h>

#include "descriptor.h"

#define ACCOUNTS "/proc/thread-self/io"

enum {
	BYTES_READ,
	BYTES_WRITTEN,
	DISK_BYTES_READ,
	DISK_BYTES_WRITTEN,
	FIELDS
};

static const struct field {
	const char *name, *label, *description;
} fields[FIELDS] = {
	[BYTES_READ] = {"bytes-read",
			"rchar: ", "Bytes that read() and its kin returned, cached or not"},
	[BYTES_WRITTEN] = {"bytes-written", "\nwchar: ", "Bytes that write() and its kin took"},
	[DISK_BYTES_READ] = {"disk-bytes-read", "\nread_bytes: ", "Bytes fetched from storage"},
	[DISK_BYTES_WRITTEN] = {"disk-bytes-written", "\nwrite_bytes: ",
				"Bytes bound for storage, counted as pages get dirty"},
};

struct io {
	struct descriptor file;
	unsigned count;
	const struct ezpm_source_event *const *events;
};

static int io_describe(struct ezpm_host *host)
{
	int error = 0;

	for (unsigned index = 0; index < FIELDS && !error; index++)
		error = host->add_event(host, &(struct ezpm_source_event){
						      .name = fields[index].name,
						      .description = fields[index].description,
						      .unit = "bytes",
						      .scope = EZPM_SCOPE_THREAD,
						      .code = index,
					      });
	return error;
}

static int explain_open(struct ezpm_host *host, int error)
{
	if (error == ENOENT)
		return host->fail(host, EZPM_ERR_UNSUPPORTED,
				  "there is no " ACCOUNTS "; it takes a mounted /proc and a kernel "
				  "with CONFIG_TASK_IO_ACCOUNTING");
	if (error == EACCES)
		return host->fail(host, EZPM_ERR_PERMISSION,
				  ACCOUNTS " belongs to root once a process has changed its user; "
					   "prctl(PR_SET_DUMPABLE, 1) gives it back");
	return host->fail_errno(host, error, "open " ACCOUNTS);
}

static int io_open(struct ezpm_host *host, const struct ezpm_source_event *const *events,
		   unsigned count, void **state)
{
	struct descriptor file;
	int error = keep_descriptor(open(ACCOUNTS, O_RDONLY | O_CLOEXEC), &file);
	if (error)
		return explain_open(host, error);

	struct io *io = malloc(sizeof(*io));
	if (!io) {
		close_descriptor(&file);
		return host->fail_errno(host, ENOMEM, "open " ACCOUNTS);
	}
	*io = (struct io){file, count, events};
	*state = io;
	return 0;
}

static int io_read(struct ezpm_host *host, void *state, uint64_t *values)
{
	const struct io *io = state;
	char text[512];

	/* The kernel adds a read to rchar when it is over, so the text leaves out this one. */
	uint64_t own = host->own_bytes_read();
	long length = is_still_ours(&io->file) ? host->read_text(io->file.fd, text, sizeof(text))
					       : -EBADF;
	if (length < 0)
		return host->fail_errno(host, (int)length, "read " ACCOUNTS);

	for (unsigned index = 0; index < io->count; index++) {
		uint64_t code = io->events[index]->code;
		const char *line = strstr(text, fields[code].label);
		if (!line)
			return host->fail(host, EZPM_ERR_UNSUPPORTED,
					  ACCOUNTS " has no line for %s", fields[code].name);
		values[index] = strtoull(line + strlen(fields[code].label), NULL, 10) -
				(code == BYTES_READ ? own : 0);
	}
	return 0;
}

static void io_close(void *state)
{
	struct io *io = state;

	close_descriptor(&io->file);
	free(io);
}

const struct ezpm_source ezpm_source = {EZPM_SOURCE_VERSION, io_describe, io_open, io_read,
					io_close};
