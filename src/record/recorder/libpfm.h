/* To load libpfm4 takes 300 page faults, which the whole run would count. Most events do without.
 */
#ifndef REC_LIBPFM_H
#define REC_LIBPFM_H

#include <stdbool.h>

/* Loads it if it is needed, or is there already. Otherwise its first use does, under a lock. */
void rec_prepare_libpfm(bool is_needed);

#endif
