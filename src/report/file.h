/* From a file of ezpm record to JSON that is known to be whole. */
#ifndef EZ_REPORT_FILE_H
#define EZ_REPORT_FILE_H

#include "report/process.h"

enum ez_part {
	EZ_HEAD, /* the members ahead of the tables, which suffice to sort files into jobs */
	EZ_WHOLE_FILE
};

/* Returns the object, and sets the process's file_size; or null, and sets its problem. */
json_t *ez_load_file(struct ez_process *process, enum ez_part part);

#endif
