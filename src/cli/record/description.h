/* What every file of a launch says of it. */
#ifndef REC_DESCRIPTION_H
#define REC_DESCRIPTION_H

#include "cli/record/request.h"

/* The members command, labels, sets, ratios and cpu, as JSON text to be freed. */
char *rec_describe_launch(const struct rec_request *request);

#endif
