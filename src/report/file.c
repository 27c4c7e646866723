/* From a file of ezpm record to JSON that is known to be whole. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <zlib.h>

#include "common/json.h"
#include "common/lists.h"
#include "report/process.h"

#define OPENING "{\"format\":\"ezpm-record\",\"version\":"
#define VERSION 1
#define END_OF_HEAD ",\n\"threads\":"
#define CHECKSUM_NAME "\"crc32\":\""
#define CHECKSUM_SIZE 20
#define LARGEST_FILE_MB 256

/* Like the checks below, this returns what is wrong with the file, to be freed; or null. */
static char *read_all(const char *path, char **text, size_t *size)
{
	struct stat status;
	if (stat(path, &status) != 0)
		return ez_copy(strerror(errno));
	if (!S_ISREG(status.st_mode))
		return ez_copy("it is not a regular file");
	if (status.st_size > LARGEST_FILE_MB * 1000000L)
		return ez_format("it is over the limit of %d MB", LARGEST_FILE_MB);
	FILE *file = fopen(path, "re");
	if (!file)
		return ez_copy(strerror(errno));
	*text = EZ_ZEROED(status.st_size + 1, char);
	*size = fread(*text, 1, (size_t)status.st_size, file);
	char *problem = ferror(file) ? ez_copy(strerror(errno)) : NULL;
	fclose(file);
	return problem;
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

static char *check_opening(const char *text, size_t size)
{
	if (size == 0)
		return ez_copy("it is empty");
	if (memcmp(text, OPENING, size < strlen(OPENING) ? size : strlen(OPENING)) != 0)
		return ez_copy("it is no recording, or it was reformatted or re-encoded; use the "
			       "file as it was written");
	return NULL;
}

static char *check_sum(const char *text, size_t size)
{
	const size_t covered = size < CHECKSUM_SIZE ? 0 : size - CHECKSUM_SIZE;
	EZ_AUTO char *ending =
		ez_format(CHECKSUM_NAME "%08lx\"}\n", crc32_z(0, (const Bytef *)text, covered));
	if (strcmp(text + covered, ending) == 0)
		return NULL;
	const char *stored = memmem(text, size, CHECKSUM_NAME, strlen(CHECKSUM_NAME));
	return ez_copy(stored && stored <= text + covered
			       ? "its checksum is wrong, so it was damaged or edited"
			       : "it is cut off");
}

static char *parse(char *text, size_t size, enum ez_part part, json_t **document)
{
	EZ_AUTO char *damage = check_sum(text, size);
	/* The format puts the head first, so that it is an object if a brace ends it there. */
	char *end = part == EZ_HEAD ? strstr(text, END_OF_HEAD) : NULL;
	if (end)
		*end = '}';
	json_error_t error;
	*document = json_loadb(text, end ? (size_t)(end + 1 - text) : size, 0, &error);

	/* Another version may have another checksum. */
	const json_int_t version = ez_json_number_at(*document, "version");
	if (*document && version != VERSION)
		return ez_format("its format has version %lld, and this ezpm reads version %d; "
				 "use the ezpm that recorded it",
				 version, VERSION);
	if (*document || damage)
		return ez_copy(damage);
	return ez_format("line %d is not valid: %s", error.line, error.text);
}

json_t *ez_load_file(struct ez_process *process, enum ez_part part)
{
	EZ_AUTO char *text = NULL;
	json_auto_t *document = NULL;
	process->problem = read_all(process->path, &text, &process->file_size);
	if (process->problem || !text)
		return NULL;
	const size_t size = restore_line_ends(text, process->file_size);
	process->problem = check_opening(text, size);
	if (!process->problem)
		process->problem = parse(text, size, part, &document);
	return process->problem ? NULL : json_incref(document);
}
