/* Why a row is not whole and exact. docs/report.md explains each flag. */
#ifndef EZ_REPORT_FLAGS_H
#define EZ_REPORT_FLAGS_H

enum ez_flag {
	EZ_FLAG_ESTIMATED = 1 << 0,
	EZ_FLAG_FAILED = 1 << 1,
	EZ_FLAG_DROPPED = 1 << 2,
	EZ_FLAG_PARTIAL = 1 << 3,
	EZ_FLAG_UNFINISHED = 1 << 4,
	EZ_FLAG_JOB_INCOMPLETE = 1 << 5,
	EZ_FLAG_MERGED = 1 << 6,
	EZ_FLAG_MISUSED = 1 << 7,
	EZ_FLAG_ONE_THREAD = 1 << 8,
	EZ_FLAG_SPINNING = 1 << 9,
	EZ_FLAG_RUNS_DIFFER = 1 << 10,
	EZ_FLAG_MODELLED = 1 << 11,
	EZ_FLAG_INCONSISTENT = 1 << 12 /* shares that do not add up */
};

#define EZ_FLAGS 13

extern const char *const ez_flag_names[EZ_FLAGS];

struct ez_flag_list {
	char text[EZ_FLAGS * sizeof("job-incomplete, ")];
};

/* As in "estimated, failed".  */
struct ez_flag_list ez_flag_list(unsigned flags);

#endif
