#include "record/recorder/sites.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

#include "record/recorder/arena.h"
#include "record/recorder/log.h"
#include "record/recorder/tree.h"

struct range {
	uintptr_t start, size;
};

/* What the dynamic linker knows of the object at an address. */
struct object {
	uintptr_t address, bias;
	const char *name;
	struct range constants; /* the last segment that is not writable */
	struct range whole;
	const unsigned char *build_id;
	size_t build_id_size;
};

static const struct rec_identity *program;
static struct object executable;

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

/* Not by dl_iterate_phdr: a forked child may find its lock held by a thread that it lacks. */
static const struct link_map *find_object(uintptr_t address, const Elf64_Ehdr **header)
{
#if __GLIBC_PREREQ(2, 35)
	struct dl_find_object found;

	if (_dl_find_object((void *)address, &found) != 0)
		return NULL;
	/* An executable with gaps between its segments comes as several pieces. */
	if (*found.dlfo_link_map->l_name) {
		*header = found.dlfo_map_start;
		return found.dlfo_link_map;
	}
	if (executable.name) {
		*header = (const Elf64_Ehdr *)executable.whole.start;
		return found.dlfo_link_map;
	}
#endif
	struct link_map *map;
	Dl_info symbol;

	if (!dladdr1((void *)address, &symbol, (void **)&map, RTLD_DL_LINKMAP))
		return NULL;
	*header = symbol.dli_fbase;
	return map;
}

static struct object object_at(uintptr_t address)
{
	const Elf64_Ehdr *header;
	const struct link_map *map = find_object(address, &header);
	struct object object = {.address = address};

	if (!map)
		return object;
	object.bias = map->l_addr;
	object.name = map->l_name;
	object.whole.start = (uintptr_t)header;
	/* Linkers put both kinds of header into the first page. */
	if (memcmp(header->e_ident, ELFMAG, SELFMAG) != 0 || header->e_phoff != sizeof(*header))
		return object;
	const Elf64_Phdr *segments = (const Elf64_Phdr *)(header + 1);
	for (const Elf64_Phdr *each = segments; each < segments + header->e_phnum; each++) {
		const struct range range = {object.bias + each->p_vaddr, each->p_memsz};
		if (each->p_type == PT_NOTE)
			read_build_id(&object, each);
		if (each->p_type == PT_LOAD)
			object.whole.size = range.start + range.size - object.whole.start;
		if (each->p_type == PT_LOAD && !(each->p_flags & PF_W))
			object.constants = range;
	}
	return object;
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

void rec_describe_program(struct rec_identity *identity)
{
	executable = object_at(getauxval(AT_ENTRY));
	/* The mapping names the program even if it was started through the dynamic linker. */
	char *path = mapped_path(executable.address);

	snprintf(identity->program, sizeof(identity->program), "%s",
		 path ? path : program_invocation_name);
	identity->binary = rec_describe_binary(identity->program, executable.build_id,
					       executable.build_id_size);
	program = identity;
	free(path);
}

bool rec_is_literal(const char *text)
{
	return (uintptr_t)text - executable.constants.start < executable.constants.size;
}

bool rec_is_in_program(uintptr_t address)
{
	return address - executable.whole.start < executable.whole.size;
}

static uint64_t key_of_object(const struct object *object)
{
	const char *name = object->name ? object->name : "";

	return rec_hash(rec_hash(object->bias, name, strlen(name)), object->build_id,
			object->build_id_size);
}

uint64_t rec_key_of(uintptr_t address)
{
	if (rec_is_in_program(address))
		return rec_mix(address);
	const struct object object = object_at(address - 1);
	return rec_mix(key_of_object(&object) + address);
}

const char *rec_library_at(const void *address)
{
	const char *name = object_at((uintptr_t)address).name;

	return name ? name : "";
}

/* A module's path and size are looked up once each time it is loaded. */
static int32_t module_index(const struct object *object)
{
	struct rec_module model = {.entry = {.type = REC_MODULE, .key = key_of_object(object)}};
	const struct rec_entry *module = rec_log_share(&model.entry, NULL, 0);

	if (module)
		return module->index;
	const char *name = *object->name ? object->name : program->program;
	char *absolute = *name == '/' ? NULL : mapped_path(object->address);
	const char *path = absolute ? absolute : name;
	model.binary = *object->name
			       ? rec_describe_binary(path, object->build_id, object->build_id_size)
			       : program->binary;
	module = rec_log_share(&model.entry, path, strlen(path));
	free(absolute);
	rec_arena_wake_collector(); /* to open the file before it can be rebuilt */
	return rec_index_of(module);
}

int32_t rec_site_at(uint64_t key, void *const *return_addresses, unsigned count)
{
	const struct rec_site model = {.entry = {.type = REC_SITE, .key = key},
				       .frame_count = count};
	struct rec_frame frames[REC_MAX_CALLER_DEPTH + 1];

	for (unsigned i = 0; i < count; i++) {
		const struct object object = object_at((uintptr_t)return_addresses[i] - 1);
		frames[i].address = (uintptr_t)return_addresses[i] - object.bias;
		frames[i].module = object.name ? module_index(&object) : REC_NONE;
		if (object.name && frames[i].module == REC_NONE)
			return REC_NONE;
	}
	return rec_index_of(rec_log_share(&model.entry, frames, count * sizeof(*frames)));
}
