/* A libFuzzer target. Any bytes are an event file, and each name in it is looked up. */
#include <errno.h>
#include <stdint.h>
#include <sys/stat.h>

#include "lib/names/event_files.h"
#include "lib/names/resolve.h"
#include "support/check.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
long __wrap_ez_sys_read_file(const char *path, char *text, size_t size);
int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context);
int __wrap_ez_sys_stat(const char *path, struct stat *status);

static const uint8_t *content;
static struct stat file = {.st_mode = S_IFREG};

long __wrap_ez_sys_read_file(const char *path, char *text, size_t size)
{
	if (strcmp(path, EZ_EVENT_DIR "/a.events") != 0)
		return -ENOENT;
	CHECK(size > (size_t)file.st_size);
	memcpy(text, content, (size_t)file.st_size);
	text[file.st_size] = '\0';
	return file.st_size;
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

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const struct ez_machine machines[] = {
		{1, 0, {{.name = "cpu", .cpu = {EZ_VENDOR_INTEL, 6, 0x55}}}},
		{1, 0, {{.name = "cpu", .cpu = {EZ_VENDOR_INTEL, 6, 0x97}, .hidden_hybrid = true}}},
		{2,
		 0,
		 {{.name = "cpu_core", .type = 4, .cpu = {EZ_VENDOR_INTEL, 6, 0x97}},
		  {.name = "cpu_atom", .type = 10, .cpu = {EZ_VENDOR_INTEL, 6, 0x97, true}}}},
	};
	const struct ez_definitions *definitions;

	content = data;
	file.st_size = (off_t)size;
	file.st_ino++;
	for (size_t i = 0; i < LENGTH(machines); i++) {
		CHECK_OK(ez_event_files_load(&machines[i], &definitions));
		CHECK(definitions->count <= size);
		for (size_t j = 0; j < definitions->count; j++)
			if (definitions->all[j].section.cores)
				look_up(&definitions->all[j], &machines[i]);
	}
	return 0;
}
