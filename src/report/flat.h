/* For --flat: adds up each name over all its paths. */
#ifndef EZ_REPORT_FLAT_H
#define EZ_REPORT_FLAT_H

#include "report/recording.h"

/* Takes every named region out of its parent, so that regions of one name become one. */
void ez_flatten(struct ez_recording *recording);

#endif
