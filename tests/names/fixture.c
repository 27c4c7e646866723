#include "names/fixture.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>

#include "cli/advice/advice.h"

struct file {
	char path[128], text[128];
};

static struct file files[128];
static size_t file_count;
static const char *broken_start;
static int broken_error;

long __wrap_ez_sys_read_file(const char *path, char *text, size_t size);
int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context);

static bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

static void add_line(const char *folder, const char *name, const char *text)
{
	struct file *file = &files[file_count];

	CHECK(file_count < LENGTH(files));
	*file = (struct file){0};
	snprintf(file->path, sizeof(file->path), "%.63s/%.63s", folder, name);
	if (file_count > 0 && strcmp(file[-1].path, file->path) == 0)
		file--;
	else
		file_count++;
	size_t used = strlen(file->text);
	snprintf(file->text + used, sizeof(file->text) - used, "%s%s", used ? "\n" : "", text);
}

static void load(const char *name)
{
	char path[PATH_MAX], line[128], folder[128] = "";

	CHECK(getenv("srcdir"));
	snprintf(path, sizeof(path), "%s/tests/names/machines/%s.txt", getenv("srcdir"), name);
	FILE *source = fopen(path, "r");
	CHECK(source);
	while (fgets(line, sizeof(line), source)) {
		char *text = line;

		line[strcspn(line, "\n")] = '\0';
		const char *first = strsep(&text, " ");
		if (line[0] == '/')
			memcpy(folder, line, sizeof(folder));
		else if (line[0] != '#')
			add_line(folder, first, text);
	}
	fclose(source);
}

void fixture_use(const char *name)
{
	const struct ez_machine *machine;
	struct ez_failure failure;

	unsetenv("EZPM_SOURCE_PATH");
	unsetenv("EZPM_EVENT_PATH");
	unsetenv("XDG_CONFIG_HOME");
	unsetenv("HOME");
	file_count = 0;
	load("kernel");
	if (strcmp(name, "kernel") != 0)
		load(name);
	/* The library examines the machine only once, unless it forgets. */
	CHECK_OK(ez_machine_get(&machine, &failure));
	memset((void *)machine, 0, sizeof(*machine));
}

void fixture_break(const char *start, int error)
{
	broken_start = start;
	broken_error = error;
}

static int admit(const char *path)
{
	bool allowed = starts_with(path, EZ_PMU_ROOT) ||
		       starts_with(path, "/sys/devices/system/cpu/") ||
		       starts_with(path, "/sys/kernel/tracing/events") ||
		       starts_with(path, "/sys/kernel/debug/tracing/events") ||
		       strcmp(path, EZ_SOURCE_DIR) == 0 || starts_with(path, EZ_EVENT_DIR) ||
		       strcmp(path, "/proc/cpuinfo") == 0 || strcmp(path, "/proc/self/stat") == 0;

	/* These links lead out of a PMU's folder in the real sysfs. */
	if (!allowed || strstr(path, "/.") || strstr(path, "/subsystem") ||
	    strstr(path, "/device/"))
		FAIL("the library opened %s", path);
	return broken_start && starts_with(path, broken_start) ? -broken_error : 0;
}

long __wrap_ez_sys_read_file(const char *path, char *text, size_t size)
{
	int error = admit(path);

	for (size_t i = 0; !error && i < file_count; i++)
		if (strcmp(files[i].path, path) == 0) {
			snprintf(text, size, "%s", files[i].text);
			return (long)strlen(text);
		}
	return error ? error : -ENOENT;
}

/* The files of one folder stand together, so a repeated entry follows itself. */
int __wrap_ez_sys_list(const char *path, int (*visit)(const char *, void *), void *context)
{
	char entry[128] = "", previous[128] = "";
	size_t length = strlen(path);
	int result = admit(path);

	for (size_t i = 0; result == 0 && i < file_count; i++) {
		if (!starts_with(files[i].path, path) || files[i].path[length] != '/')
			continue;
		const char *rest = files[i].path + length + 1;
		snprintf(entry, sizeof(entry), "%.*s", (int)strcspn(rest, "/"), rest);
		if (strcmp(entry, previous) != 0)
			result = visit(entry, context);
		memcpy(previous, entry, sizeof(previous));
	}
	return result == 0 && !entry[0] ? -ENOENT : result;
}

static void print_term(FILE *out, const struct ez_term *term)
{
	const struct ez_native *native = &term->native;

	CHECK(!(native->exclude_user && native->exclude_kernel));
	fprintf(out, "%u/%#" PRIx64, native->type, native->config);
	if (native->config1 || native->config2)
		fprintf(out, "/%#" PRIx64 "/%#" PRIx64, native->config1, native->config2);
	if (native->bp_type)
		fprintf(out, " bp%u", native->bp_type);
	fprintf(out, " %s%s", native->exclude_user ? "" : "u", native->exclude_kernel ? "" : "k");
	if (term->weight != 1)
		fprintf(out, " x%d", term->weight);
}

static void check_message(const char *message)
{
	static const char label[] = ": no such event; the nearest name is ";
	const char *offer = NULL;
	struct ez_event *event = NULL;
	struct ez_failure failure;
	char nearest[EZ_MESSAGE_SIZE];

	CHECK_BETWEEN(strlen(message), 20, EZ_MESSAGE_SIZE - 2); /* so nothing was cut off */
	for (const char *next = message; *next; next++) {
		CHECK(*next >= ' ' && *next <= '~');
		if (starts_with(next, label))
			offer = next + strlen(label);
	}
	if (!offer || !strstr(offer, ". ") || strstr(offer, ": "))
		return;
	snprintf(nearest, sizeof(nearest), "%.*s", (int)(strstr(offer, ". ") - offer), offer);
	if (ez_resolve(nearest, NULL, &event, &failure) == EZPM_ERR_UNKNOWN_EVENT)
		FAIL("\"%s\", but \"%s\"", message, ez_sentence(&failure).text);
	free(event);
}

int fixture_resolve(const char *name, const char **text)
{
	static struct ez_sentence result;
	struct ez_failure failure = {0};
	struct ez_event *event = NULL;

	const int own_code = ez_resolve(name, NULL, &event, &failure);
	if (own_code != 0)
		check_message(ez_sentence(&failure).text);
	free(event);

	int code = ez_resolve_with_advice(name, NULL, &event, &failure);
	CHECK_EQUAL(code, own_code);
	result = ez_sentence(&failure);
	*text = result.text;
	if (code != 0) {
		CHECK_EQUAL(failure.code, code);
		check_message(result.text);
		return code;
	}
	FILE *out = fmemopen(result.text, sizeof(result.text), "w");
	CHECK(out);
	CHECK((event->family == EZ_FAMILY_ACCOUNT) == (event->term_count == 0));
	if (event->family == EZ_FAMILY_ACCOUNT)
		fputs("account", out);
	for (unsigned i = 0; i < event->term_count; i++) {
		fputs(i ? " + " : "", out);
		print_term(out, &event->terms[i]);
	}
	fclose(out);
	free(event);
	return 0;
}

void check_name_at(const char *file, int line, const char *name, const char *description)
{
	const char *text;

	if (fixture_resolve(name, &text) != 0 || strcmp(text, description) != 0)
		fail_at(file, line, "%s gives \"%s\", not \"%s\"", name, text, description);
}

void check_refused_at(const char *file, int line, const char *name, int code, const char *words)
{
	const char *text;
	int actual = fixture_resolve(name, &text);

	if (actual != code || !strstr(text, words))
		fail_at(file, line, "%s gives %d \"%s\", not %d with \"%s\"", name, actual, text,
			code, words);
}
