/* A libFuzzer target. Any text is a name on one of the made-up machines, which checks the rest. */
#include <ctype.h>
#include <stdint.h>

#include "lib/text.h"
#include "lib/tool.h"
#include "names/fixture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The first byte chooses the machine. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char *const machines[] = {"intel", "hybrid", "arm", "kernel"};
	char description[EZ_MESSAGE_SIZE];
	const char *text;

	if (size < 2)
		return 0;
	size_t length = strnlen((const char *)data + 1, size - 1);
	const char *start = ez_trim((const char *)data + 1, &length);
	if (length == 0 || length > EZ_MAX_NAME)
		return 0;
	char *name = strndup(start, length);
	CHECK(name);

	fixture_use(machines[data[0] % LENGTH(machines)]);
	int code = fixture_resolve(name, &text);
	CHECK(code == 0 || code == EZPM_ERR_UNKNOWN_EVENT || code == EZPM_ERR_UNSUPPORTED);
	if (code == 0) {
		snprintf(description, sizeof(description), "%s", text);
		for (char *next = name; *next; next++)
			*next = (char)(islower((unsigned char)*next)
					       ? toupper((unsigned char)*next)
					       : tolower((unsigned char)*next));
		CHECK_NAME(name, description);
	}
	free(name);
	return 0;
}
