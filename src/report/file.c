#include "report/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "common/lists.h"

#define OPENING "{\"format\":\"ezpm-record\",\"version\":"
#define VERSION 1
#define FIRST_TABLE ",\n\"threads\":"
#define CHECKSUM_NAME "\"crc32\":\""
#define CHECKSUM_SIZE 20
#define LARGEST_FILE_MB 256

static char *read_all(int descriptor, struct ez_process *process, char **text, size_t *size)
{
	struct stat status;
	if (descriptor < 0 || fstat(descriptor, &status) != 0)
		return ez_copy(strerror(errno));
	if (!S_ISREG(status.st_mode))
		return ez_copy("it is not a regular file");
	if (status.st_size > LARGEST_FILE_MB * 1000000L)
		return ez_format("it is over the limit of %d MB", LARGEST_FILE_MB);

	process->file_size = (size_t)status.st_size;
	*text = EZ_ZEROED(status.st_size + 1, char);
	for (ssize_t got = 1; got > 0 && *size < process->file_size; *size += (size_t)got) {
		got = read(descriptor, *text + *size, process->file_size - *size);
		if (got < 0)
			return ez_copy(strerror(errno));
	}
	return NULL;
}

/* Undoes what a transfer as text does. The checksum then proves the rest. Returns the new size. */
static size_t restore_line_ends(char *text, size_t size)
{
	char *end = memchr(text, '\r', size);
	end = end ? end : text + size;
	for (size_t i = (size_t)(end - text); i < size; i++)
		if (text[i] != '\r')
			*end++ = text[i];
	while (end > text && (end[-1] == '\n' || end[-1] == ' '))
		end--;
	if (end > text && end[-1] == '}')
		*end++ = '\n';
	*end = '\0';
	return (size_t)(end - text);
}

static bool has_right_checksum(const char *text, size_t size)
{
	if (size < CHECKSUM_SIZE)
		return false;
	char expected[CHECKSUM_SIZE + 1];
	snprintf(expected, sizeof(expected), CHECKSUM_NAME "%08x\"}\n",
		 (uint32_t)crc32_z(0, (const Bytef *)text, size - CHECKSUM_SIZE));
	return memcmp(text + size - CHECKSUM_SIZE, expected, CHECKSUM_SIZE) == 0;
}

static char *check_frame(const char *text, size_t size)
{
	const size_t opening = strlen(OPENING);
	if (size == 0)
		return ez_copy("it is empty");
	if (memcmp(text, OPENING, size < opening ? size : opening) != 0)
		return ez_copy("it is no recording, or it was reformatted or re-encoded; use the "
			       "file as it was written");

	long version = size > opening ? strtol(text + opening, NULL, 10) : VERSION;
	if (version != VERSION)
		return ez_format("its format has version %ld, and this ezpm reads version %d; "
				 "use the ezpm that recorded it",
				 version, VERSION);

	if (has_right_checksum(text, size))
		return NULL;
	const char *stored = memmem(text, size, CHECKSUM_NAME, strlen(CHECKSUM_NAME));
	if (!stored || (size_t)(text + size - stored) < CHECKSUM_SIZE)
		return ez_copy("it is cut off");
	return ez_copy("its checksum is wrong, so it was damaged or edited");
}

/* Returns the size of the head, after closing it as an object of its own. */
static size_t cut_off_tables(char *text, size_t size)
{
	char *comma = strstr(text, FIRST_TABLE);
	if (!comma)
		return size;
	*comma = '}';
	return (size_t)(comma + 1 - text);
}

static json_t *parse(char *text, size_t size, enum ez_part part, char **problem)
{
	json_error_t error;
	json_t *document =
		json_loadb(text, part == EZ_HEAD ? cut_off_tables(text, size) : size, 0, &error);
	if (!document)
		*problem = ez_format("line %d is not valid: %s", error.line, error.text);
	return document;
}

json_t *ez_load_file(struct ez_process *process, enum ez_part part)
{
	char *text = NULL;
	size_t size = 0;
	/* A named pipe would block. */
	const int descriptor = open(process->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	char *problem = read_all(descriptor, process, &text, &size);
	if (descriptor >= 0)
		close(descriptor);
	if (text && !problem) {
		size = restore_line_ends(text, size);
		problem = check_frame(text, size);
	}
	json_t *document = !text || problem ? NULL : parse(text, size, part, &problem);
	process->problem = problem;
	free(text);
	return document;
}
