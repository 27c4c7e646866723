#include "record/collector/locate.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/lists.h"

struct rec_known_binary {
	struct rec_known_binary *next;
	char *path;
	struct rec_binary build;
	struct ez_binary *lines; /* or null */

	/* From the symbol tables, by address. These need no libdw and no debugging information. */
	size_t function_count;
	struct function {
		uint64_t start, size;
		char *name;
	} * functions;
};

static bool has_build_id(Elf_Data *notes, const char *wanted)
{
	GElf_Nhdr note;
	size_t name, body;

	for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &body));) {
		char *digits = NULL;
		for (size_t i = 0; note.n_type == NT_GNU_BUILD_ID && i < note.n_descsz; i++)
			ez_append(&digits, "%02x", ((unsigned char *)notes->d_buf)[body + i]);
		const bool same = digits && strcmp(digits, wanted) == 0;
		free(digits);
		if (same)
			return true;
	}
	return false;
}

static bool is_same_build(Elf *elf, int descriptor, const struct rec_binary *binary)
{
	struct stat status;
	GElf_Shdr header;

	if (!*binary->build_id)
		return fstat(descriptor, &status) == 0 && status.st_size == binary->size &&
		       status.st_mtime == binary->modified;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) && header.sh_type == SHT_NOTE &&
		    has_build_id(elf_getdata(section, NULL), binary->build_id))
			return true;
	return false;
}

static void add_table(struct rec_known_binary *binary, Elf *elf, Elf_Scn *section)
{
	GElf_Shdr header;
	GElf_Sym symbol;

	if (!gelf_getshdr(section, &header) ||
	    (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
		return;
	Elf_Data *symbols = elf_getdata(section, NULL);
	for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
		const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
		if (name && *name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size)
			*EZ_APPEND(binary->functions, binary->function_count) =
				(struct function){symbol.st_value, symbol.st_size, ez_copy(name)};
	}
}

static int by_start(const void *left, const void *right)
{
	const struct function *first = left, *second = right;
	const int order = EZ_COMPARE(first->start, second->start);

	return order ? order : strcmp(first->name, second->name);
}

/* There are none unless the file is still the one that ran. */
static void read_functions(struct rec_known_binary *binary)
{
	int descriptor = open(binary->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (descriptor < 0)
		return;
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
	if (is_same_build(elf, descriptor, &binary->build))
		for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
			add_table(binary, elf, section);
	elf_end(elf);
	close(descriptor);
	EZ_SORT(binary->functions, binary->function_count, by_start);
}

static struct rec_known_binary *binary_of(const struct rec_module *module)
{
	static struct rec_known_binary *known;
	const struct rec_binary *build = &module->binary;
	const char *problem;

	for (struct rec_known_binary *each = known; each; each = each->next)
		if (strcmp(each->path, module->path) == 0 &&
		    strcmp(each->build.build_id, build->build_id) == 0 &&
		    each->build.size == build->size && each->build.modified == build->modified)
			return each;

	struct rec_known_binary *binary = ez_need(malloc(sizeof(*binary)));
	*binary = (struct rec_known_binary){known, ez_copy(module->path), .build = *build};
	read_functions(binary);
	binary->lines = ez_open_binary(
		&(struct ez_module){binary->path, *build->build_id ? binary->build.build_id : NULL,
				    build->size, build->modified},
		&problem);
	known = binary;
	return binary;
}

void rec_open_binaries(struct rec_recording *recording)
{
	for (size_t i = recording->binary_count; i < recording->lists[REC_MODULE].count; i++)
		*EZ_APPEND(recording->binaries, recording->binary_count) =
			binary_of(&recording->lists[REC_MODULE].items[i].copy->module);
}

static int holds(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct function *function = element;

	return address < function->start ? -1 : address - function->start >= function->size;
}

static struct rec_symbol symbol_of(const struct rec_known_binary *binary, uint64_t return_address)
{
	if (!binary || !binary->functions)
		return (struct rec_symbol){0};
	const struct function *function =
		bsearch(&(uint64_t){return_address - 1}, binary->functions, binary->function_count,
			sizeof(*function), holds);
	return function ? (struct rec_symbol){function->name, return_address - function->start}
			: (struct rec_symbol){0};
}

static struct rec_place locate(const struct rec_recording *recording, const struct rec_site *site)
{
	struct rec_place place = {.symbols = EZ_ZEROED(site->frame_count, struct rec_symbol)};
	uint64_t depth = rec_settings.caller_depth;
	bool arrived = false;

	for (unsigned i = 0; i < site->frame_count; i++) {
		const struct rec_frame *frame = &site->frames[i];
		const struct rec_known_binary *binary =
			frame->module == REC_NONE ? NULL : recording->binaries[frame->module];
		place.symbols[i] = symbol_of(binary, frame->address);
		if (arrived)
			continue;
		place.frame = i;
		place.position = (struct ez_position){.function = place.symbols[i].function};
		if (binary && binary->lines)
			ez_locate_call(binary->lines, frame->address, &depth, &place.position);
		arrived = depth == 0;
		depth--;
	}
	return place;
}

void rec_locate_sites(struct rec_recording *recording)
{
	rec_open_binaries(recording);
	for (size_t i = recording->place_count; i < recording->lists[REC_SITE].count; i++)
		*EZ_APPEND(recording->places, recording->place_count) =
			locate(recording, &recording->lists[REC_SITE].items[i].copy->site);
}
