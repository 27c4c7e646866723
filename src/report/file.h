/* From a file of ezpm record to JSON that is known to be whole. */
#ifndef EZ_REPORT_FILE_H
#define EZ_REPORT_FILE_H

#include <jansson.h>
#include <sys/stat.h>

enum ez_part {
	EZ_HEAD, /* the members ahead of the tables */
	EZ_WHOLE_FILE
};

/* Returns the object and fills *status, or returns null and a *problem to free. */
json_t *ez_load_file(const char *path, enum ez_part part, struct stat *status, char **problem);

#endif
