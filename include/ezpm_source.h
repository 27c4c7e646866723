/*
 * libezpm: the interface of a plug-in, which adds events called NAME::event from a file NAME.so.
 * It defines the object ezpm_source and links nothing of libezpm. See docs/extending.md.
 *
 * These structs grow only at their ends, and each growth raises the version. A library reads no
 * member that is newer than the plug-in, and refuses a plug-in that is newer than itself.
 */
#ifndef EZPM_SOURCE_H
#define EZPM_SOURCE_H

#include <stddef.h>
#include <stdint.h>

#include "ezpm.h"

#define EZPM_SOURCE_VERSION 1

#define EZPM_SCOPE_THREAD 1 /* counts what the calling thread does */
#define EZPM_SCOPE_NODE 2   /* counts what anything on the node does */

#ifdef __cplusplus
extern "C" {
#endif

struct ezpm_source_event {
	/* 1 to 128 visible ASCII characters but : , and /. Case does not tell two apart. */
	const char *name;
	const char *description; /* one line, or null */
	const char *unit;	 /* "bytes", for example; null for a plain count */
	int scope;		 /* EZPM_SCOPE_THREAD or EZPM_SCOPE_NODE */
	uint64_t code;		 /* the plug-in's own, to know the event by in open */
	uint64_t wraps_after;	 /* the highest reading, which 0 follows; 0 if it never wraps */
	uint64_t safe_ns;	 /* a longer interval fails; needed if it wraps, else 0 for any */
};

/* What the library does for a plug-in. The pointer lasts for the call that it came with. */
struct ezpm_host {
	/* In describe only. Copies the event and its strings. Returns 0, or an error to return. */
	int (*add_event)(struct ezpm_host *host, const struct ezpm_source_event *event);

	/*
	 * Gives the user the cause and the remedy, and returns the error to return. code is
	 * EZPM_ERR_ and one of UNSUPPORTED, PERMISSION, CONFLICT, INCOMPLETE, RESOURCES, SYSTEM.
	 */
	int (*fail)(struct ezpm_host *host, int code, const char *format, ...)
#ifdef __GNUC__
		__attribute__((__format__(__printf__, 3, 4)))
#endif
		;

	/*
	 * The same for an errno of either sign. what: "open /proc/vmstat", for example. After EBADF
	 * from read, the library closes the state, and opens another for the next interval.
	 */
	int (*fail_errno)(struct ezpm_host *host, int error, const char *what);

	/*
	 * Reads a file from its start: cut to size, terminated, without trailing blanks. Returns
	 * the length or a negated errno. Unlike those of read(2), the bytes are not the user's I/O.
	 */
	long (*read_text)(int fd, char *text, size_t size);

	/* All that read_text and the library have read on this thread, in bytes. */
	uint64_t (*own_bytes_read)(void);
};

/*
 * The functions return 0, or what the host gave them to return. They must not call libezpm or fork.
 * Calls of describe, open and close never overlap; read runs beside anything, in many threads.
 */
struct ezpm_source {
	unsigned version; /* EZPM_SOURCE_VERSION */

	/*
	 * Adds every event, up to 65,536. It is called again for a name that it has not given, so
	 * events may appear later. Of an event given again, the first description stays in force.
	 */
	int (*describe)(struct ezpm_host *host);

	/*
	 * Prepares 1 to EZPM_MAX_EVENTS different events for the calling thread. The array lasts
	 * until close. After a failure close is not called. A thread may have several states open.
	 */
	int (*open)(struct ezpm_host *host, const struct ezpm_source_event *const *events,
		    unsigned count, void **state);

	/* Stores a running total for each event, in open's order. Runs on open's thread. */
	int (*read)(struct ezpm_host *host, void *state, uint64_t *values);

	/*
	 * Frees the state and closes its descriptors. It also runs in the child of a fork, for
	 * every thread's state, so it must not stop or change what the parent still uses.
	 */
	void (*close)(void *state);
};

#ifdef __GNUC__
__attribute__((__visibility__("default")))
#endif
extern const struct ezpm_source ezpm_source;

#ifdef __cplusplus
}
#endif

#endif
