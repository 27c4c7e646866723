#include "externals.h"

#include <limits.h>
#include <string.h>

#include "ezpm_diag.h"
#include "lib/text.h"
#include "lib/tool.h"

/* Each wrapper calls the public C name and is weak, so that the recorder can take over either. */
#define EXTERNAL EZ_EXPORT __attribute__((weak))

/* The shortest name that ezpm_lookup refuses as too long. */
#define OVERLONG_NAME 1025

/* Saturates, where a cast could turn a bad value into a good one. */
static int narrow(int64_t value)
{
	return value > INT_MAX ? INT_MAX : value < INT_MIN ? INT_MIN : (int)value;
}

static void pad(char *result, unsigned length, const char *text)
{
	memset(result, ' ', length);
	memcpy(result, text, strnlen(text, length));
}

static int lookup(const char *padded, size_t length)
{
	char name[OVERLONG_NAME + 1] = "";

	length = strnlen(padded, length);
	const char *start = ez_trim(padded, &length);
	memcpy(name, start, length < OVERLONG_NAME ? length : OVERLONG_NAME);
	/* Were it cut at a blank, the rest might pass for a name. */
	if (length > OVERLONG_NAME)
		name[OVERLONG_NAME - 1] = start[length - 1];
	return ezpm_lookup(name);
}

static int set_wide_events(const int64_t *event_id, int num_events)
{
	int ids[EZPM_MAX_EVENTS] = {0};

	if (num_events <= EZPM_MAX_EVENTS)
		for (int i = 0; i < num_events; i++)
			ids[i] = narrow(event_id[i]);
	return ezpm_set_events(ids, num_events);
}

EXTERNAL ez_fortran_result ezpm_initialize_(void)
{
	return ezpm_initialize();
}

EXTERNAL ez_fortran_result ezpm_lookup_(const char *name, unsigned length)
{
	return lookup(name, length);
}

EXTERNAL ez_fortran_result ezpm_set_events_(const int *event_id, const int *num_events)
{
	return ezpm_set_events(event_id, *num_events);
}

EXTERNAL ez_fortran_result ezpm_finalize_(void)
{
	return ezpm_finalize();
}

EXTERNAL ez_fortran_result ezpm_f_lookup_(const char *name, unsigned length)
{
	return lookup(name, length);
}

EXTERNAL int ezpm_f_set_events_48_(const int *event_id, const int64_t *num_events)
{
	return ezpm_set_events(event_id, narrow(*num_events));
}

EXTERNAL int ezpm_f_set_events_84_(const int64_t *event_id, const int *num_events)
{
	return set_wide_events(event_id, *num_events);
}

EXTERNAL int ezpm_f_set_events_88_(const int64_t *event_id, const int64_t *num_events)
{
	return set_wide_events(event_id, narrow(*num_events));
}

EXTERNAL int ezpm_f_coverage_8_(double *fraction, const int64_t *num_events)
{
	return ezpm_coverage(fraction, narrow(*num_events));
}

EXTERNAL void ezpm_f_strerror_4_(char *result, unsigned length, const int *code)
{
	pad(result, length, ezpm_strerror(*code));
}

EXTERNAL void ezpm_f_strerror_8_(char *result, unsigned length, const int64_t *code)
{
	pad(result, length, ezpm_strerror(narrow(*code)));
}

EXTERNAL void ezpm_f_last_error_(char *result, unsigned length)
{
	pad(result, length, ezpm_last_error());
}
