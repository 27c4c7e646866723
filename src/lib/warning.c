#include "lib/warning.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/sys.h"
#include "lib/tool.h"

#define MAX_WARNINGS 256

/* Hashes of what has been said. There is no lock, since ezpm_end comes here. */
static _Atomic uint64_t warnings[MAX_WARNINGS];

static bool is_news(const char *message)
{
	uint64_t hash = ez_hash(message);

	for (unsigned i = 0; i < MAX_WARNINGS; i++) {
		uint64_t seen = atomic_load_explicit(&warnings[i], memory_order_relaxed);

		if (seen == 0 && atomic_compare_exchange_strong(&warnings[i], &seen, hash))
			return true;
		if (seen == hash)
			return false;
	}
	return false;
}

static void say(const char *message)
{
	char line[EZ_MESSAGE_SIZE + 16];
	int saved_errno = errno;

	if (!is_news(message))
		return;
	snprintf(line, sizeof(line), "ezpm: %.*s\n", EZ_MESSAGE_SIZE, message);
	ez_sys_write_stderr(line, strlen(line));
	errno = saved_errno;
}

void ez_forget_warnings(void)
{
	for (unsigned i = 0; i < MAX_WARNINGS; i++)
		warnings[i] = 0;
}

/* Not inlined, to keep its buffers off the stack of every lookup. */
__attribute__((noinline)) static void complain_of(const char *variable, const char *value,
						  void (*complain)(const char *))
{
	struct ez_failure complaint;

	ez_fail(&complaint, EZPM_ERR_ARGUMENT, "%s=%.40s is ignored", variable, value);
	ez_remedy(&complaint, "Set it to 1 or 0");
	complain(ez_sentence(&complaint).text);
}

/* Any value but on or off is reported, and counts as unset. */
static bool read_switch(const char *variable, bool if_unset, void (*complain)(const char *))
{
	const char *value = getenv(variable);
	size_t length = value ? strlen(value) : 0;
	char word[sizeof("false")] = "";

	if (length == 0)
		return if_unset;
	const char *trimmed = ez_trim(value, &length);

	if (length < sizeof(word))
		ez_lower(word, trimmed, length);
	if (ez_is_among(word, "1 yes on true"))
		return true;
	if (ez_is_among(word, "0 no off false"))
		return false;
	complain_of(variable, value, complain);
	return if_unset;
}

void ez_warn(const char *message)
{
	if (!read_switch("EZPM_QUIET", false, say))
		say(message);
}

struct ez_options ez_options_from_environment(void)
{
	return (struct ez_options){
		.multiplex = read_switch("EZPM_MULTIPLEX", false, ez_warn),
		.user_read = read_switch("EZPM_USER_READ", true, ez_warn),
	};
}
