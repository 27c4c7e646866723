/* A libFuzzer target. Any bytes are an event file, and each name in it is looked up. */
#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <sys/stat.h>

#include "lib/names/event_files.h"
#include "lib/text.h"
#include "lib/tool.h"
#include "support/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
long __wrap_ez_sys_read_file(const char *path, char *text, size_t size);
int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context);
int __wrap_ez_sys_stat(const char *path, struct stat *status);
int __wrap_ez_sys_open(const char *path);
long __wrap_ez_sys_read(int fd, char *bytes, size_t size);

static const uint8_t *content;
static size_t offset;
static struct stat file = {.st_mode = S_IFREG};

long __wrap_ez_sys_read_file(const char *path, char *text, size_t size)
{
	(void)path;
	(void)text;
	(void)size;
	return -ENOENT;
}

int __wrap_ez_sys_open(const char *path)
{
	(void)path;
	offset = 0;
	return open("/dev/null", O_RDONLY);
}

/* In small pieces, so that lines and descriptions are cut at every kind of place. */
long __wrap_ez_sys_read(int fd, char *bytes, size_t size)
{
	size_t left = (size_t)file.st_size - offset, piece = left < 13 ? left : 13;

	CHECK(fd >= 0 && size >= piece);
	memcpy(bytes, content + offset, piece);
	offset += piece;
	return (long)piece;
}

int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context)
{
	return strcmp(path, EZ_EVENT_DIR) == 0 ? visit("a.events", context) : -ENOENT;
}

int __wrap_ez_sys_stat(const char *path, struct stat *status)
{
	*status = file;
	return strcmp(path, EZ_EVENT_DIR "/a.events") == 0 ? 0 : -ENOENT;
}

static void look_up(const struct ez_definition *definition, const struct ez_machine *machine)
{
	struct ez_event *event = NULL;
	struct ez_failure failure;
	int code = ez_resolve(definition->name, machine, &event, &failure);

	if (code == EZPM_ERR_SYSTEM)
		CHECK_CONTAINS(failure.cause, "a.events:");
	CHECK(code == 0 || code == EZPM_ERR_SYSTEM || code == EZPM_ERR_UNSUPPORTED);
	for (unsigned i = 0; event && i < event->term_count; i++)
		CHECK(event->terms[i].weight != 0 && event->terms[i].core < machine->pmu_count);
	free(event);
}

static uint64_t digest(const struct ez_definitions *definitions)
{
	uint64_t sum = 0;

	for (size_t i = 0; i < definitions->count; i++) {
		const struct ez_definition *each = &definitions->all[i];

		sum = sum * 31 + ez_hash(each->name) +
		      ez_hash(each->flaw ? each->flaw : each->sum) + each->line +
		      each->section.cores;
	}
	return sum;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct ez_machine machines[] = {
		{1, 0, {{.name = "cpu", .cpu = {EZ_VENDOR_INTEL, 6, 0x55, false, 0}}}},
		{1,
		 0,
		 {{.name = "cpu",
		   .cpu = {EZ_VENDOR_INTEL, 6, 0x97, false, 0},
		   .hidden_hybrid = true}}},
		{2,
		 0,
		 {{.name = "cpu_core", .type = 4, .cpu = {EZ_VENDOR_INTEL, 6, 0x97, false, 0}},
		  {.name = "cpu_atom", .type = 10, .cpu = {EZ_VENDOR_INTEL, 6, 0x97, true, 0}}}},
	};
	const struct ez_definitions *definitions = ez_event_files_loaded();

	content = data;
	file.st_size = (off_t)size;
	file.st_ino++;
	for (size_t i = 0; i < LENGTH(machines); i++) {
		CHECK_OK(ez_event_files_load(&machines[i], false));
		uint64_t without_descriptions = digest(definitions);
		CHECK_OK(ez_event_files_load(&machines[i], true));
		CHECK(digest(definitions) == without_descriptions);
		CHECK(definitions->count <= size);
		for (size_t j = 0; j < definitions->count; j++)
			if (definitions->all[j].section.cores)
				look_up(&definitions->all[j], &machines[i]);
	}
	return 0;
}
