/* What the command line of ezpm record asks for. */
#ifndef REC_REQUEST_H
#define REC_REQUEST_H

#include <stdint.h>

#include "common/strings.h"

struct rec_request {
	const char *folder;
	uint64_t caller_depth;
	int pcp, all_threads, whole_run;
	bool default_events;
	struct ez_names events, sets, ratios;
	struct ez_names labels; /* each is KEY=VALUE */
	char **command;
};

/* Parses the command line. The request lasts as long as the process. */
const struct rec_request *rec_parse_request(int argc, char **argv);

#endif
