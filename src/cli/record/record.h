/* The parts of ezpm record. */
#ifndef REC_RECORD_H
#define REC_RECORD_H

#include <limits.h>

#include "cli/cli.h"

/* What the command line asks for. */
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

/* The members command, labels, sets, ratios and cpu, as JSON text to be freed. */
char *rec_describe_launch(const struct rec_request *request);

/* Stores the file that execvp would run; or, if there is none, the command itself. */
bool rec_find_program(const char *command, char path[PATH_MAX]);

/* Completes a sentence on why the recorder could not work in it. Null if it sees no reason. */
const char *rec_obstacle(const char *path);

#endif
