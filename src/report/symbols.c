#include "report/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "report/lists.h"

#define CHANGED "has changed since the run"

struct ez_binary {
	Dwfl *dwfl;
	Dwfl_Module *module;
	struct ez_names paths;
};

/* The functions at an address: the real one, then those inlined into it, each in the last. */
struct calls {
	size_t count;
	Dwarf_Die *functions;
	const char *written_in; /* the user's function, if the real one is the compiler's */
};

static bool has_build_id(Dwfl_Module *module, const char *expected)
{
	const unsigned char *bytes;
	GElf_Addr address;
	int size = dwfl_module_build_id(module, &bytes, &address);
	bool same = size > 0 && strlen(expected) == 2 * (size_t)size;
	for (int i = 0; same && i < size; i++) {
		char digits[3];
		snprintf(digits, sizeof(digits), "%02x", bytes[i]);
		same = strncasecmp(digits, expected + 2 * i, 2) == 0;
	}
	return same;
}

static const char *file_problem(const struct ez_module *module)
{
	struct stat status;
	if (stat(module->path, &status) != 0)
		return errno == ENOENT ? "is not there" : "cannot be read";
	if (!S_ISREG(status.st_mode))
		return CHANGED;
	if (!module->build_id &&
	    (status.st_size != module->size || status.st_mtime != module->modified))
		return CHANGED;
	return NULL;
}

struct ez_binary *ez_open_binary(const struct ez_module *module, const char **problem)
{
	static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
	*problem = file_problem(module);
	if (*problem)
		return NULL;

	/* libdw asks these servers for whatever it does not find on disk. */
	unsetenv("DEBUGINFOD_URLS");
	struct ez_binary *binary = EZ_ZEROED(1, struct ez_binary);
	binary->dwfl = ez_need(dwfl_begin(&callbacks));
	binary->module = dwfl_report_elf(binary->dwfl, "", module->path, -1, 0, true);
	dwfl_report_end(binary->dwfl, NULL, NULL);
	if (!binary->module)
		*problem = "cannot be read";
	else if (module->build_id && !has_build_id(binary->module, module->build_id))
		*problem = CHANGED;
	else
		return binary;
	ez_close_binary(binary);
	return NULL;
}

void ez_close_binary(struct ez_binary *binary)
{
	dwfl_end(binary->dwfl);
	ez_names_free(&binary->paths);
	free(binary);
}

/* Code that the linker discarded keeps its description, at address 0. */
static bool covers(Dwarf_Die *die, Dwarf_Addr address)
{
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start > 1 && start <= address && address < end)
			return true;
	return false;
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;
	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

/*
 * dwarf_getscopes looks only inside what covers the address. That misses OpenMP regions and
 * Fortran's contained procedures, which are described inside a parent that does not.
 */
static void find_calls(Dwarf_Die *parent, const char *written_in, Dwarf_Addr address,
		       struct calls *calls)
{
	Dwarf_Die die;
	for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		const int tag = dwarf_tag(&die);
		const char *name = written_in;
		if (tag == DW_TAG_subprogram && !dwarf_hasattr_integrate(&die, DW_AT_artificial))
			name = dwarf_diename(&die);
		if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
		    covers(&die, address)) {
			if (tag == DW_TAG_subprogram) {
				calls->count = 0;
				calls->written_in = name;
			}
			*EZ_APPEND(calls->functions, calls->count) = die;
		}
		find_calls(&die, name, address, calls);
	}
}

/* Relative names from different folders must not be taken for one file. */
static const char *full_path(struct ez_binary *binary, Dwarf_Die *unit, const char *file)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	char *path = *file != '/' && folder && *folder == '/' ? ez_format("%s/%s", folder, file)
							      : ez_copy(file);
	char *real = realpath(path, NULL);
	ez_names_add(&binary->paths, real ? real : path);
	free(real);
	free(path);
	return binary->paths.names[binary->paths.count - 1];
}

/* With split debug information, the lines belong to unit and the functions to body. */
static void locate_in_unit(struct ez_binary *binary, Dwarf_Die *unit, Dwarf_Die *body,
			   Dwarf_Addr address, uint64_t *depth, struct ez_position *position)
{
	Dwarf_Line *row = dwarf_getsrc_die(unit, address);
	const char *file = dwarf_linesrc(row, NULL, NULL);
	int first_line = 0;
	dwarf_lineno(row, &first_line);
	Dwarf_Word line = (Dwarf_Word)first_line;

	struct calls calls = {0};
	find_calls(body, NULL, address, &calls);
	for (; *depth > 0 && calls.count > 1; --*depth) {
		Dwarf_Die *call = &calls.functions[--calls.count];
		Dwarf_Files *files = NULL;
		dwarf_getsrcfiles(body, &files, NULL);
		file = dwarf_filesrc(files, number_in(call, DW_AT_call_file), NULL, NULL);
		line = number_in(call, DW_AT_call_line);
	}

	/* Line 0 is code that the compiler merged from several lines. */
	if (file && line > 0) {
		const char *function = calls.count > 1
					       ? dwarf_diename(&calls.functions[calls.count - 1])
					       : calls.written_in;
		position->file = full_path(binary, unit, file);
		position->line = line;
		position->function = function ? function : position->function;
	}
	free(calls.functions);
}

void ez_locate_call(struct ez_binary *binary, uint64_t address, uint64_t *depth,
		    struct ez_position *position)
{
	const Dwarf_Addr call = address - 1;
	GElf_Off offset;
	GElf_Sym symbol;
	const char *name =
		dwfl_module_addrinfo(binary->module, call, &offset, &symbol, NULL, NULL, NULL);
	if (name && offset < symbol.st_size) {
		position->function = name;
		position->offset = offset + 1;
	}

	/* Clang writes no .debug_aranges, which libdw's own search for the unit needs. */
	Dwarf_Addr bias;
	Dwarf *debug = dwfl_module_getdwarf(binary->module, &bias);
	Dwarf_CU *next = NULL;
	Dwarf_Die unit, split;
	uint8_t type;
	while (debug && dwarf_get_units(debug, next, &next, NULL, &type, &unit, &split) == 0) {
		if (covers(&unit, call - bias)) {
			locate_in_unit(binary, &unit,
				       type == DW_UT_skeleton && split.addr ? &split : &unit,
				       call - bias, depth, position);
			return;
		}
	}
}
