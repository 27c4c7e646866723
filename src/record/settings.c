#include "record/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const rec_variables[REC_SETTINGS] = {
	[REC_FOLDER] = "_EZPM_RECORDER_FOLDER",
	[REC_LAUNCH] = "_EZPM_RECORDER_LAUNCH",
	[REC_LAUNCH_PID] = "_EZPM_RECORDER_PID",
	[REC_LAUNCH_UID] = "_EZPM_RECORDER_UID",
	[REC_PASSWORD] = "_EZPM_RECORDER_PASSWORD",
	[REC_PLACEHOLDER] = "_EZPM_RECORDER_PLACEHOLDER",
	[REC_EZPM] = "_EZPM_RECORDER_COMMAND",
	[REC_DESCRIPTION] = "_EZPM_RECORDER_DESCRIPTION",
	[REC_EVENTS] = "_EZPM_RECORDER_EVENTS",
	[REC_ONLY_REGIONS] = "_EZPM_RECORDER_ONLY_REGIONS",
	[REC_CALLER_DEPTH] = "_EZPM_RECORDER_DEPTH",
	[REC_ALL_THREADS] = "_EZPM_RECORDER_ALL_THREADS",
	[REC_WHOLE_RUN] = "_EZPM_RECORDER_WHOLE_RUN",
	[REC_PCP_MODULE] = "_EZPM_RECORDER_PCP_MODULE",
	[REC_PCP_FOLDER] = "_EZPM_RECORDER_PCP_FOLDER",
};

struct rec_settings rec_settings;

unsigned long rec_setting_number(enum rec_setting setting)
{
	return rec_settings.text[setting] ? strtoul(rec_settings.text[setting], NULL, 10) : 0;
}

bool rec_read_settings(void)
{
	for (enum rec_setting setting = 0; setting < REC_SETTINGS; setting++) {
		const char *variable = rec_variables[setting], *value = secure_getenv(variable);
		char *assignment;
		if (value && asprintf(&assignment, "%s=%s", variable, value) >= 0) {
			rec_settings.assignments[setting] = assignment;
			rec_settings.text[setting] = assignment + strlen(variable) + 1;
		} else if (value || setting <= REC_DESCRIPTION) {
			return false;
		}
	}
	unsigned long depth = rec_setting_number(REC_CALLER_DEPTH);
	rec_settings.caller_depth =
		depth < REC_MAX_CALLER_DEPTH ? (unsigned)depth : REC_MAX_CALLER_DEPTH;
	rec_settings.all_threads = rec_settings.text[REC_ALL_THREADS];
	rec_settings.whole_run = rec_settings.text[REC_WHOLE_RUN];
	return true;
}
