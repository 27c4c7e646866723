/* A plug-in whose every answer the test chooses. */
#ifndef PUPPET_H
#define PUPPET_H

#include <stdbool.h>
#include <stdint.h>

#define PUPPET_SAFE_NS 20000000

enum {
	PLAIN,
	BYTE,  /* wraps after 255 */
	WIDE,  /* wraps after all 64 bits */
	BRIEF, /* safe for PUPPET_SAFE_NS */
	LATE,  /* described only if has_late is set */
	PUPPET_EVENTS
};

struct puppet {
	uint64_t totals[PUPPET_EVENTS];
	bool has_late;
	int open_error, read_error; /* reported through the host */
	int read_returns;	    /* returned without a word */
	void (*during_read)(void);
	void (*during_call)(void); /* of describe, open or close */
	int open_states;
	_Atomic unsigned last_open_count;
};

#endif
