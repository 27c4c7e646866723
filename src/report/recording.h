/* The tables of one process's file, checked. docs/formats.md explains the members. */
#ifndef EZ_REPORT_RECORDING_H
#define EZ_REPORT_RECORDING_H

#include "report/process.h"

struct ez_frame {
	const struct ez_module *module;
	uint64_t address, offset;
	const char *function;
};

struct ez_site {
	size_t frame_count;
	struct ez_frame *frames;
	const struct ez_frame *place_frame; /* null unless the file has the site's place */
	struct ez_position place;
};

enum ez_region_kind {
	EZ_WHOLE_RUN,
	EZ_NESTED,
	EZ_TAG,
	EZ_SOURCE_LINE,
	EZ_FUNCTION, /* flat, and with only its own counts */
	EZ_REGION_KINDS
};

extern const char *const ez_region_kind_names[EZ_REGION_KINDS];

struct ez_named_region {
	const char *name;
	int64_t parent;
	unsigned depth;
	enum ez_region_kind kind;
	bool of_thread; /* a whole run that is one thread's part of the outside file's */
};

/* clang-format off */
#define EZ_EVENT_MEMBERS(MEMBER) \
	MEMBER(const char *, text, name) \
	MEMBER(const char *, optional_text, unit) \
	MEMBER(const char *, optional_text, meaning) \
	MEMBER(bool, flag, node_wide) \
	MEMBER(bool, optional_flag, modelled)

#define EZ_MARK_MEMBERS(MEMBER) \
	MEMBER(const char *, text, kind) \
	MEMBER(const char *, optional_text, name) \
	MEMBER(int64_t, optional_region, region) \
	MEMBER(uint64_t, count, count) \
	MEMBER(const char *, cause, cause)

#define EZ_DROP_MEMBERS(MEMBER) \
	MEMBER(const char *, text, name) \
	MEMBER(bool, optional_flag, conflict) \
	MEMBER(const char *, cause, cause)

struct ez_event_info { EZ_EVENT_MEMBERS(EZ_DECLARE_MEMBER) };
struct ez_mark { EZ_MARK_MEMBERS(EZ_DECLARE_MEMBER) };
struct ez_drop { EZ_DROP_MEMBERS(EZ_DECLARE_MEMBER) };
/* clang-format on */

enum ez_count_kind {
	EZ_EXACT,
	EZ_ESTIMATED,
	EZ_FAILED,
	EZ_COUNT_KINDS
};

struct ez_count {
	ez_wide total, self;
	uint64_t minimum, maximum;
	size_t event;
	enum ez_count_kind kind;
	bool lacks_self;
};

struct ez_tally {
	size_t region; /* numbers the sites, and then the named regions */
	uint64_t intervals;
	const char *cause; /* of the first failure in it; null if there is none */
	bool all_threads;
	size_t count_count;
	struct ez_count *counts;
};

struct ez_recorded_thread {
	uint64_t number, shared_by;
	bool of_openmp, of_mpi; /* that runtime started it */
	size_t tally_count, mark_count;
	struct ez_tally *tallies;
	struct ez_mark *marks;
};

struct ez_recording {
	size_t module_count, site_count, named_count, event_count, thread_count, drop_count;
	struct ez_module *modules;
	struct ez_site *sites;
	struct ez_named_region *named;
	struct ez_event_info *events;
	struct ez_names causes;
	struct ez_recorded_thread *threads; /* by number */
	struct ez_drop *drops;
	struct ez_names refused;
	ez_wide intervals; /* of all tallies */
	struct ez_reader reader;
};

/* Sets the process's recording, and its problem if the file is not valid. */
void ez_read_recording(struct ez_process *process);

/* False for an outside file, and for that of a process that only --all-threads has followed. */
bool ez_has_marked_regions(const struct ez_recording *recording);

/* For --flat: takes every named region out of its parent, so that those of one name become one. */
void ez_flatten(struct ez_recording *recording);

void ez_recording_free(struct ez_recording *recording);

#endif
