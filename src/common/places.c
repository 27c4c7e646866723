#include "common/places.h"

#include <ctype.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "common/lists.h"
#include "common/spans.h"

#define CHANGED "has changed since the run"

/* A real function, or an inlined copy of one. */
struct function {
	Dwarf_Die die;
	const char *name; /* for a function that the compiler made, that of the user's around it */
};

/* With split debug information, the lines belong to die and the functions to body. */
struct unit {
	Dwarf_Die die, body;
	size_t function_count;
	struct function *functions; /* listed when the first address in the unit is looked up */
	struct ez_spans function_spans;
};

/* libdw's own searches are linear, and the one for a unit fails on clang's output. */
struct ez_binary {
	Dwfl *dwfl;
	Dwfl_Module *module;
	Dwarf_Addr bias;
	size_t unit_count;
	struct unit *units;
	struct ez_spans unit_spans, symbol_spans;
	json_t *real_paths;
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

/* Code that the linker discarded keeps its description, at address 0. */
static bool add_ranges(struct ez_spans *spans, Dwarf_Die *die, size_t item)
{
	const size_t before = spans->count;
	Dwarf_Addr base, start, end;
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start > 1)
			ez_add_span(spans, start, end, item);
	return spans->count > before;
}

static void list_units(struct ez_binary *binary)
{
	Dwarf *debug = dwfl_module_getdwarf(binary->module, &binary->bias);
	Dwarf_CU *next = NULL;
	Dwarf_Die die, split;
	uint8_t type;
	while (debug && dwarf_get_units(debug, next, &next, NULL, &type, &die, &split) == 0)
		if (add_ranges(&binary->unit_spans, &die, binary->unit_count))
			*EZ_APPEND(binary->units, binary->unit_count) = (struct unit){
				.die = die,
				.body = type == DW_UT_skeleton && split.addr ? split : die};
	ez_sort_spans(&binary->unit_spans);
}

static const char *symbol_at(struct ez_binary *binary, size_t index, GElf_Sym *symbol,
			     GElf_Addr *address)
{
	return dwfl_module_getsym_info(binary->module, (int)index, symbol, address, NULL, NULL,
				       NULL);
}

static void list_symbols(struct ez_binary *binary)
{
	GElf_Sym symbol;
	GElf_Addr address;
	for (size_t i = 0; symbol_at(binary, i, &symbol, &address); i++)
		if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0)
			ez_add_span(&binary->symbol_spans, address, address + symbol.st_size, i);
	ez_sort_spans(&binary->symbol_spans);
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
	if (*problem) {
		ez_close_binary(binary);
		return NULL;
	}
	binary->real_paths = json_object();
	list_units(binary);
	list_symbols(binary);
	return binary;
}

void ez_close_binary(struct ez_binary *binary)
{
	for (size_t i = 0; i < binary->unit_count; i++) {
		free(binary->units[i].functions);
		free(binary->units[i].function_spans.spans);
	}
	free(binary->units);
	free(binary->unit_spans.spans);
	free(binary->symbol_spans.spans);
	json_decref(binary->real_paths);
	dwfl_end(binary->dwfl);
	free(binary);
}

/* OpenMP regions and contained procedures are described inside a parent that has other code. */
static void list_functions(struct unit *unit, Dwarf_Die *parent, const char *around)
{
	Dwarf_Die die;
	for (int end = dwarf_child(parent, &die); !end; end = dwarf_siblingof(&die, &die)) {
		const int tag = dwarf_tag(&die);
		const bool real = tag == DW_TAG_subprogram;
		const char *name = real && !dwarf_hasattr_integrate(&die, DW_AT_artificial)
					   ? dwarf_diename(&die)
					   : around;
		if ((real || tag == DW_TAG_inlined_subroutine) &&
		    add_ranges(&unit->function_spans, &die, unit->function_count))
			*EZ_APPEND(unit->functions, unit->function_count) =
				(struct function){die, real ? name : dwarf_diename(&die)};
		list_functions(unit, &die, name);
	}
}

static Dwarf_Word number_in(Dwarf_Die *die, unsigned name)
{
	Dwarf_Attribute attribute;
	Dwarf_Word number;
	return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

/* Relative names from different folders must not be taken for one file. */
static const char *full_path(struct ez_binary *binary, Dwarf_Die *unit, const char *file)
{
	Dwarf_Attribute attribute;
	const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
	EZ_AUTO char *path = *file != '/' && folder && *folder == '/'
				     ? ez_format("%s/%s", folder, file)
				     : ez_copy(file);
	json_t *known = json_object_get(binary->real_paths, path);
	if (!known) {
		EZ_AUTO char *real = realpath(path, NULL);
		known = json_string_nocheck(real ? real : path);
		json_object_set_new_nocheck(binary->real_paths, path, known);
	}
	return json_string_value(known);
}

static void locate_in_unit(struct ez_binary *binary, struct unit *unit, Dwarf_Addr address,
			   uint64_t *depth, struct ez_position *position)
{
	if (!unit->functions) {
		list_functions(unit, &unit->body, NULL);
		ez_sort_spans(&unit->function_spans);
	}
	Dwarf_Line *row = dwarf_getsrc_die(&unit->die, address);
	const char *file = dwarf_linesrc(row, NULL, NULL);
	int first_line = 0;
	dwarf_lineno(row, &first_line);
	Dwarf_Word line = (Dwarf_Word)first_line;

	const struct ez_span *span = ez_innermost_span(&unit->function_spans, address);
	/* ezpm.h gives GCC an inline ezpm_begin around the real call, which is no place of the
	 * user's. */
	const char *innermost = span ? unit->functions[span->item].name : NULL;
	*depth += innermost && strcmp(innermost, "ezpm_begin") == 0;
	for (; *depth > 0 && span; --*depth, span = ez_outer_span(span, address)) {
		Dwarf_Die *call = &unit->functions[span->item].die;
		if (dwarf_tag(call) != DW_TAG_inlined_subroutine)
			break;
		Dwarf_Files *files = NULL;
		dwarf_getsrcfiles(&unit->body, &files, NULL);
		file = dwarf_filesrc(files, number_in(call, DW_AT_call_file), NULL, NULL);
		line = number_in(call, DW_AT_call_line);
	}

	/* Clang gives line 0 to code that it merged from several lines. */
	position->shared |= file && line == 0;
	if (file && line > 0) {
		position->file = full_path(binary, &unit->die, file);
		position->line = line;
		if (span && unit->functions[span->item].name)
			position->function = unit->functions[span->item].name;
	}
}

/* As in f and f_, or f and f.localalias; or two forms of a C++ constructor or destructor. */
static bool name_one_function(const char *first, const char *second)
{
	size_t at = 0;
	while (first[at] && first[at] == second[at])
		at++;
	if (!first[at] || !second[at]) {
		const char *rest = first[at] ? first + at : second + at;
		return *rest == '.' || !rest[strspn(rest, "_")];
	}
	return at > 2 && strncmp(first, "_Z", 2) == 0 && strchr("CD", first[at - 1]) &&
	       isdigit((unsigned char)first[at]) && strcmp(first + at + 1, second + at + 1) == 0;
}

void ez_locate_symbol(struct ez_binary *binary, uint64_t address, struct ez_position *position)
{
	const uint64_t call = address - 1;
	const struct ez_span *span = ez_innermost_span(&binary->symbol_spans, call);
	if (!span)
		return;
	GElf_Sym symbol;
	GElf_Addr start;
	position->function = symbol_at(binary, span->item, &symbol, &start);
	position->offset = call + 1 - start;

	/* Functions with the same code are folded into one, which keeps all their symbols. */
	const struct ez_span *other = ez_outer_span(span, call);
	if (other && other->start == span->start)
		position->shared = !name_one_function(
			position->function, symbol_at(binary, other->item, &symbol, &start));
}

void ez_locate_call(struct ez_binary *binary, uint64_t address, uint64_t *depth,
		    struct ez_position *position)
{
	ez_locate_symbol(binary, address, position);
	const Dwarf_Addr call = address - 1 - binary->bias;
	const struct ez_span *span = ez_innermost_span(&binary->unit_spans, call);
	if (span)
		locate_in_unit(binary, &binary->units[span->item], call, depth, position);
}
