#include "record/collector/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/lists.h"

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

static bool is_the_one(Elf *elf, int descriptor, const struct rec_binary *binary)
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

static void add_table(struct rec_functions *list, Elf *elf, Elf_Scn *section)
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
			*EZ_APPEND(list->functions, list->count) = (struct rec_function){
				symbol.st_value, symbol.st_size, ez_need(strdup(name))};
	}
}

static int by_start(const void *left, const void *right)
{
	const struct rec_function *first = left, *second = right;
	const int order = EZ_COMPARE(first->start, second->start);

	return order ? order : strcmp(first->name, second->name);
}

struct rec_functions rec_read_functions(const struct rec_module *module)
{
	struct rec_functions list = {0};
	int descriptor = open(module->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);

	if (descriptor < 0)
		return list;
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(descriptor, ELF_C_READ, NULL);
	if (is_the_one(elf, descriptor, &module->binary))
		for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
			add_table(&list, elf, section);
	elf_end(elf);
	close(descriptor);
	EZ_SORT(list.functions, list.count, by_start);
	return list;
}

static int holds(const void *key, const void *element)
{
	const uint64_t address = *(const uint64_t *)key;
	const struct rec_function *function = element;

	return address < function->start ? -1 : address - function->start >= function->size;
}

struct rec_symbol rec_function_before(const struct rec_functions *list, uint64_t return_address)
{
	const struct rec_function *function =
		list->count ? bsearch(&(uint64_t){return_address - 1}, list->functions, list->count,
				      sizeof(*function), holds)
			    : NULL;

	if (!function)
		return (struct rec_symbol){0};
	return (struct rec_symbol){function->name, return_address - function->start};
}
