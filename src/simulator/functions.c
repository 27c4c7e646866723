#include "simulator/functions.h"

#include <pub_tool_debuginfo.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_wordfm.h>

struct function *newest_function;

static WordFM *by_name;
static WordFM *by_outlined_body; /* from the address of each */

static Word compare_names(UWord a, UWord b)
{
	return VG_(strcmp)((const HChar *)a, (const HChar *)b);
}

void start_functions(void)
{
	by_name = VG_(newFM)(VG_(malloc), "ezpm.functions", VG_(free), compare_names);
	by_outlined_body = VG_(newFM)(VG_(malloc), "ezpm.bodies", VG_(free), NULL);
	VG_(clo_show_below_main) = True;
}

/* Takes over the name. */
static struct function *function_named(HChar *name)
{
	UWord known;

	for (HChar *c = name; *c; c++)
		if (*c == '\n')
			*c = ' ';
	if (VG_(lookupFM)(by_name, NULL, &known, (UWord)name)) {
		VG_(free)(name);
		return (struct function *)known;
	}
	struct function *function = VG_(calloc)("ezpm.function", 1, sizeof(*function));

	function->name = name;
	function->older = newest_function;
	VG_(addToFM)(by_name, (UWord)name, (UWord)function);
	return newest_function = function;
}

/* The parts and copies that a compiler makes of a function all count for it. */
static HChar *source_name(const HChar *symbol)
{
	static const HChar *const suffixes[] = {
		" [clone ", "._omp_", ".omp_outlined", ".constprop.", ".isra.",
		".part.",   ".cold",  ".lto_priv.",    ".llvm.",      "@",
	};
	HChar *name = VG_(strdup)("ezpm.name", symbol);

	for (SizeT i = 0; *name && i < sizeof(suffixes) / sizeof(*suffixes); i++) {
		HChar *suffix = VG_(strstr)(name + 1, suffixes[i]);

		if (suffix)
			*suffix = '\0';
	}
	/* gfortran's __module_MOD_procedure becomes module::procedure. */
	HChar *separator = VG_(strstr)(name, "_MOD_");

	if (separator && VG_(strncmp)(name, "__", 2) == 0) {
		*separator = '\0';
		VG_(sprintf)(name, "%s::%s", name + 2, separator + VG_(strlen)("_MOD_"));
	}
	return name;
}

/* Up to version 16, clang calls them all .omp_outlined. and the like. */
static Bool is_unnamed_body(const HChar *symbol)
{
	return VG_(strncmp)(symbol, ".omp", 4) == 0;
}

void note_reference(struct function *from, Addr to)
{
	const HChar *symbol;

	if (VG_(get_fnname_if_entry)(VG_(current_DiEpoch)(), to, &symbol) &&
	    is_unnamed_body(symbol))
		VG_(addToFM)(by_outlined_body, to, (UWord)from);
}

static struct function *owner_of_body(Addr address)
{
	const HChar *name;
	UWord owner;

	if (!VG_(get_fnname_w_offset)(VG_(current_DiEpoch)(), address, &name))
		return NULL;
	const HChar *offset = VG_(strrchr)(name, '+');
	Addr start = address - (offset ? VG_(strtoull10)(offset + 1, NULL) : 0);

	return VG_(lookupFM)(by_outlined_body, NULL, &owner, start) ? (struct function *)owner
								    : NULL;
}

struct function *function_at(Addr address, struct function *before)
{
	DiEpoch now = VG_(current_DiEpoch)();
	const HChar *name;

	if (!by_name || (before && !VG_(get_fnname_if_entry)(now, address, &name)))
		return before;
	if (VG_(get_fnname)(now, address, &name)) {
		HChar *own_name = source_name(name);
		struct function *owner = is_unnamed_body(name) ? owner_of_body(address) : NULL;

		if (!owner)
			return function_named(own_name);
		VG_(free)(own_name);
		return owner;
	}
	name = VG_(get_objname)(now, address, &name) ? VG_(basename)(name) : "(generated code)";
	return function_named(VG_(strdup)("ezpm.name", name));
}
