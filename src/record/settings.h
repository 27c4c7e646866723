/*
 * How the ezpm command instructs the recorder and the collector. All three come from one build, so
 * these variables may change.
 */
#ifndef REC_SETTINGS_H
#define REC_SETTINGS_H

#include <stdbool.h>

#define REC_MAX_CALLER_DEPTH 16

enum rec_setting {
	REC_FOLDER,	  /* absolute; without it nothing is recorded */
	REC_LAUNCH,	  /* random */
	REC_LAUNCH_PID,	  /* of the ezpm command, and so of the program */
	REC_LAUNCH_UID,	  /* whose collector to trust */
	REC_PASSWORD,	  /* keeps other users away from the collector */
	REC_PLACEHOLDER,  /* the file that stands for the launch until a process has its own */
	REC_EZPM,	  /* the command's path */
	REC_DESCRIPTION,  /* JSON members that go into each file as they are */
	REC_EVENTS,	  /* a name to a line; after a tab, why this machine cannot count it */
	REC_ONLY_REGIONS, /* the events are the default ones, and intervals do without them */
	REC_CALLER_DEPTH,
	REC_ALL_THREADS,
	REC_WHOLE_RUN,
	REC_PCP_MODULE,
	REC_PCP_FOLDER,
	REC_SETTINGS
};

extern const char *const rec_variables[REC_SETTINGS];

struct rec_settings {
	const char *text[REC_SETTINGS];	 /* each may be null */
	char *assignments[REC_SETTINGS]; /* the same as VARIABLE=text */
	unsigned caller_depth;
	bool all_threads, whole_run;
};

extern struct rec_settings rec_settings;

/* Copies them, since a program may change its environment. False if nothing is to be recorded. */
bool rec_read_settings(void);

/* 0 for one that is not set. */
unsigned long rec_setting_number(enum rec_setting setting);

#endif
