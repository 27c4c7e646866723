#include "record/recorder/sites.h"

#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include "record/arena.h"
#include "record/recorder/log.h"
#include "record/recorder/table.h"
#include "record/settings.h"

atomic_uint rec_unloads;

static const struct rec_identity *program;
static struct range {
	uintptr_t start, size;
} constants;

/* What the dynamic linker knows of the object at an address. */
struct object {
	uintptr_t address, bias;
	const char *name;
	struct range constants; /* the last segment that is not writable */
	const unsigned char *build_id;
	size_t build_id_size;
};

static size_t round_up(size_t size, size_t alignment)
{
	return (size + alignment - 1) & ~(alignment - 1);
}

static void read_build_id(struct object *object, const Elf64_Phdr *segment)
{
	const unsigned char *notes = (const unsigned char *)(object->bias + segment->p_vaddr);
	size_t alignment = segment->p_align == 8 ? 8 : 4;

	for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= segment->p_memsz;) {
		const Elf64_Nhdr *note = (const Elf64_Nhdr *)(notes + at);
		size_t body = round_up(at + sizeof(*note) + note->n_namesz, alignment);
		if (body + note->n_descsz <= segment->p_memsz && note->n_type == NT_GNU_BUILD_ID &&
		    note->n_namesz == sizeof("GNU") &&
		    memcmp(note + 1, "GNU", sizeof("GNU")) == 0 &&
		    note->n_descsz <= REC_MAX_BUILD_ID) {
			object->build_id = notes + body;
			object->build_id_size = note->n_descsz;
		}
		at = round_up(body + note->n_descsz, alignment);
	}
}

static int examine(struct dl_phdr_info *loaded, size_t size, void *context)
{
	struct object *object = context;
	const Elf64_Phdr *end = loaded->dlpi_phdr + loaded->dlpi_phnum;
	bool inside = false;

	(void)size;
	for (const Elf64_Phdr *segment = loaded->dlpi_phdr; segment < end; segment++)
		inside |= segment->p_type == PT_LOAD &&
			  object->address - loaded->dlpi_addr - segment->p_vaddr < segment->p_memsz;
	if (!inside)
		return 0;
	object->bias = loaded->dlpi_addr;
	object->name = loaded->dlpi_name;
	for (const Elf64_Phdr *segment = loaded->dlpi_phdr; segment < end; segment++) {
		if (segment->p_type == PT_NOTE)
			read_build_id(object, segment);
		if (segment->p_type == PT_LOAD && !(segment->p_flags & PF_W))
			object->constants =
				(struct range){object->bias + segment->p_vaddr, segment->p_memsz};
	}
	return 1;
}

/* The dynamic linker has no name for the executable, and a relative one may be out of date. */
static char *mapped_path(uintptr_t address)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char *line = NULL, *path = NULL;
	size_t capacity = 0;

	while (maps && !path && getline(&line, &capacity, maps) > 0) {
		char *rest;
		uintptr_t start = strtoul(line, &rest, 16), end = strtoul(rest + 1, &rest, 16);
		rest = strchr(rest, '/');
		if (rest && start <= address && address < end)
			path = strndup(rest, strcspn(rest, "\n"));
	}
	char *remark = path ? strstr(path, " (deleted)") : NULL;
	if (remark && strcmp(remark, " (deleted)") == 0)
		*remark = '\0';
	free(line);
	if (maps)
		fclose(maps);
	return path;
}

static struct object object_at(uintptr_t address)
{
	struct object object = {.address = address};

	dl_iterate_phdr(examine, &object);
	return object;
}

static struct rec_binary describe(const struct object *object, const char *path)
{
	struct rec_binary binary = {.size = REC_UNKNOWN, .modified = REC_UNKNOWN};
	struct stat status;

	for (size_t i = 0; i < object->build_id_size; i++)
		sprintf(binary.build_id + 2 * i, "%02x", object->build_id[i]);
	if (stat(path, &status) == 0) {
		binary.size = status.st_size;
		binary.modified = status.st_mtime;
	}
	return binary;
}

void rec_describe_program(struct rec_identity *identity)
{
	const struct object object = object_at(getauxval(AT_ENTRY));
	/* The mapping names the program even if it was started through the dynamic linker. */
	char *path = mapped_path(object.address);

	snprintf(identity->program, sizeof(identity->program), "%s",
		 path ? path : program_invocation_name);
	identity->binary = describe(&object, identity->program);
	program = identity;
	constants = object.constants;
	free(path);
}

bool rec_is_literal(const char *text)
{
	return (uintptr_t)text - constants.start < constants.size;
}

const char *rec_library_at(const void *address)
{
	const char *name = object_at((uintptr_t)address).name;

	return name ? name : "";
}

static const union rec_record *share_module(const char *path, const struct rec_binary *binary)
{
	struct rec_module model;

	memset(&model, 0, sizeof(model)); /* the padding is compared too */
	memcpy(model.binary.build_id, binary->build_id, sizeof(binary->build_id));
	model.binary.size = binary->size;
	model.binary.modified = binary->modified;
	return rec_log_share(REC_MODULE, &model, path, strlen(path));
}

static const union rec_record *share_library(const struct object *object)
{
	char *absolute = *object->name == '/' ? NULL : mapped_path(object->address);
	const char *path = absolute ? absolute : object->name;
	const struct rec_binary binary = describe(object, path);
	const union rec_record *module = share_module(path, &binary);

	free(absolute);
	return module;
}

/* A module's path and size are looked up once each time it is loaded. */
static const union rec_record *module_of(const struct object *object)
{
	const uint64_t key = rec_mix(rec_mix(object->bias) + rec_unloads);
	const union rec_record *module = rec_log_recall(key);

	if (module)
		return module;
	module = *object->name ? share_library(object)
			       : share_module(program->program, &program->binary);
	if (module) {
		rec_log_remember(key, module);
		rec_arena_wake_collector(); /* to open the file before it can be rebuilt */
	}
	return module;
}

int32_t rec_site_at(void *const *return_addresses, unsigned count)
{
	struct rec_frame frames[REC_MAX_CALLER_DEPTH + 1];

	for (unsigned i = 0; i < count; i++) {
		const struct object object = object_at((uintptr_t)return_addresses[i] - 1);
		frames[i].address = (uintptr_t)return_addresses[i] - object.bias;
		frames[i].module = object.name ? rec_index_of(module_of(&object)) : REC_NONE;
		if (object.name && frames[i].module == REC_NONE)
			return REC_NONE;
	}
	return rec_index_of(rec_log_share(REC_SITE, &(struct rec_site){.frame_count = count},
					  frames, count * sizeof(*frames)));
}
