/* Adds the counting to the program's code, as Valgrind translates it. */
#ifndef EZ_SIMULATOR_INSTRUMENT_H
#define EZ_SIMULATOR_INSTRUMENT_H

#include <pub_tool_basics.h>
#include <pub_tool_tooliface.h>

/* Valgrind's callbacks for a new translation, and for one that it drops. */
IRSB *keep_block(VgCallbackClosure *closure, IRSB *code, const VexGuestLayout *layout,
		 const VexGuestExtents *extents, const VexArchInfo *arch, IRType guest_word,
		 IRType host_word);
void discard_block(Addr address, VexGuestExtents extents);

#endif
