/* What the command line of ezpm record asks for. */
#ifndef REC_REQUEST_H
#define REC_REQUEST_H

#include "common/strings.h"

struct rec_request {
	const char *folder;
	const char *caller_depth; /* or null */
	bool pcp, all_threads, whole_run;
	bool default_events;
	struct ez_names events, sets, ratios;
	struct ez_names labels; /* each is KEY=VALUE */
	char **command;
};

/* Returns an exit status, or EZ_GO_ON. The request is to be freed either way. */
int rec_parse_request(int argc, char **argv, struct rec_request *request);
void rec_free_request(struct rec_request *request);

#endif
