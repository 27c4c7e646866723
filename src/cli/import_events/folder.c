/* Event lists in a folder: Linux's tools/perf/pmu-events, or Intel's perfmon. */
#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/import_events/cpu_names.h"
#include "cli/import_events/vendor_list.h"
#include "common/folders.h"
#include "common/messages.h"

/* The columns of mapfile.csv. Linux's has the first four. */
enum column {
	PATTERN,
	VERSION,
	PATH,
	TYPE,
	CORE_TYPE,
	NATIVE_MODEL,
	ROLE,
	COLUMNS
};

/* Takes a kernel's tree, or any folder on the way down to mapfile.csv. */
static char *find_root(const char *folder, enum ez_vendor vendor)
{
	static const char *const above[] = {"/tools/perf/pmu-events/arch/",
					    "/perf/pmu-events/arch/", "/pmu-events/arch/", "/arch/",
					    "/"};
	const size_t count = sizeof(above) / sizeof(*above);
	const char *architecture = vendor == EZ_VENDOR_ARM     ? "arm64"
				   : vendor == EZ_VENDOR_POWER ? "powerpc"
							       : "x86";

	for (size_t i = 0; i <= count; i++) {
		EZ_AUTO char *root = i < count ? ez_format("%s%s%s", folder, above[i], architecture)
					       : ez_copy(folder);
		EZ_AUTO char *map = ez_format("%s/mapfile.csv", root);
		if (access(map, F_OK) == 0)
			return ez_copy(root);
	}
	if (access(folder, R_OK) != 0)
		ez_error("cannot read %s: %s", folder, strerror(errno));
	else
		ez_error("%s has no mapfile.csv for %s. Name a kernel's tools/perf/pmu-events, or "
			 "the top of Intel's perfmon",
			 folder, architecture);
	return NULL;
}

static FILE *open_text(const char *path)
{
	FILE *file = fopen(path, "r");
	char mark[3];

	if (!file)
		ez_error("cannot read %s: %s", path, strerror(errno));
	else if (fread(mark, 1, 3, file) != 3 || memcmp(mark, "\xef\xbb\xbf", 3) != 0)
		rewind(file);
	return file;
}

/* A pattern may leave out x86's stepping, or POWER's 0x, so there are two names to try. */
static bool matches(const char *pattern, const struct ez_cpu_id *id)
{
	char names[2][64];
	if (ez_is_x86(id)) {
		snprintf(names[0], 64, "%s-%u-%X", ez_x86_vendor(id->vendor), id->family,
			 id->model);
		snprintf(names[1], 64, "%.48s-%X", names[0], id->stepping);
	} else if (id->vendor == EZ_VENDOR_ARM) {
		for (int i = 0; i < 2; i++)
			snprintf(names[i], 64, "0x00000000%02x0f%03x0", id->family, id->model);
	} else {
		const unsigned version = id->model < 9	  ? 0x4d
					 : id->model == 9 ? 0x4e
							  : 0x80 + 2 * (id->model - 10);
		snprintf(names[0], 64, "%04x0000", version);
		snprintf(names[1], 64, "0x%04x0000", version);
	}

	/* Compiling is slow, and most lines differ in the text before the first operator. */
	const size_t plain = strcspn(pattern, "([.^\\{*?|");
	if (plain > 1 && pattern[plain] != '|' && strncasecmp(pattern, names[1], plain - 1) != 0 &&
	    strncasecmp(pattern, names[0], plain - 1) != 0)
		return false;

	regex_t expression;
	EZ_AUTO char *whole = ez_format("^(%s)$", pattern);
	if (regcomp(&expression, whole, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
		return false;
	const bool found = regexec(&expression, names[0], 0, NULL, 0) == 0 ||
			   regexec(&expression, names[1], 0, NULL, 0) == 0;
	regfree(&expression);
	return found;
}

/* The paths that mapfile.csv gives the CPU, each with its core type's PMU or null. */
static json_t *look_up(const char *root, const struct ez_cpu_id *id)
{
	EZ_AUTO char *map = ez_format("%s/mapfile.csv", root), *line = NULL;
	FILE *file = open_text(map);
	if (!file)
		return NULL;

	json_t *paths = json_object();
	for (size_t size = 0; getline(&line, &size, file) > 0;) {
		const char *cells[COLUMNS];
		char *rest = line;
		for (int i = 0; i < COLUMNS; i++)
			cells[i] = rest ? ez_trimmed(strsep(&rest, ",")) : "";
		const bool hybrid = ez_same_name(cells[TYPE], "hybridcore");
		if ((!hybrid && !ez_same_name(cells[TYPE], "core")) || !matches(cells[PATTERN], id))
			continue;
		const char *pmu = !hybrid			      ? NULL
				  : ez_same_name(cells[ROLE], "Core") ? "cpu_core"
				  : ez_same_name(cells[ROLE], "Atom") ? "cpu_atom"
								      : "cpu_lowpower";
		json_object_set_new_nocheck(paths, cells[PATH], json_pack("s?", pmu));
		if (!hybrid)
			break;
	}
	fclose(file);
	return paths;
}

static bool read_file(const char *path, const char *pmu, json_t *list)
{
	FILE *file = open_text(path);
	if (!file)
		return false;
	json_error_t error;
	json_auto_t *document = json_loadf(file, 0, &error);
	fclose(file);
	if (!document) {
		ez_error("%s:%d: not JSON: %s", path, error.line, error.text);
		return false;
	}

	json_t *entries = json_is_array(document) ? document : json_object_get(document, "Events");
	for (size_t i = 0; i < json_array_size(entries); i++) {
		json_t *entry = json_array_get(entries, i);
		if (pmu)
			json_object_set_new(entry, "Unit", json_string(pmu));
		json_array_append(list, entry);
	}
	return true;
}

static bool read_folder(const char *path, json_t *list)
{
	EZ_AUTO_NAMES files = {0};
	const int error = ez_list_folder(path, "*.json", &files);
	bool read = !error;

	if (error)
		ez_error("cannot read %s: %s", path, strerror(error));
	for (size_t i = 0; read && i < files.count; i++) {
		EZ_AUTO char *file = ez_format("%s/%s", path, files.names[i]);
		read = read_file(file, NULL, list);
	}
	return read;
}

/* Arm's lists name a standard event, whose code and words are in the files beside mapfile.csv. */
static bool fill_in_standard_events(const char *root, json_t *list)
{
	json_auto_t *standard = NULL;
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *entry = json_array_get(list, i);
		const char *wanted = ez_json_text_at(entry, "ArchStdEvent");
		if (wanted && !standard && !read_folder(root, standard = json_array()))
			return false;
		for (size_t j = 0; wanted && j < json_array_size(standard); j++) {
			const char *name =
				ez_json_text_at(json_array_get(standard, j), "EventName");
			if (name && ez_same_name(name, wanted))
				json_object_update_missing(entry, json_array_get(standard, j));
		}
	}
	return true;
}

static json_t *read_lists(const char *root, json_t *paths)
{
	json_auto_t *list = json_array();
	const char *name;
	json_t *pmu;
	json_object_foreach(paths, name, pmu)
	{
		EZ_AUTO char *path = ez_format("%s/%s", root, name + (name[0] == '/'));
		struct stat status;
		const bool is_folder = stat(path, &status) == 0 && S_ISDIR(status.st_mode);
		if (!(is_folder ? read_folder(path, list)
				: read_file(path, json_string_value(pmu), list)))
			return NULL;
	}
	return fill_in_standard_events(root, list) ? json_incref(list) : NULL;
}

json_t *ez_list_from_folder(const char *folder, const struct ez_cpu_id *id)
{
	static json_t *cache;
	if (!cache)
		cache = json_object();
	EZ_AUTO char *root = find_root(folder, id->vendor);
	json_auto_t *paths = root ? look_up(root, id) : NULL;
	if (!paths)
		return NULL;

	EZ_AUTO char *key = ez_copy(root);
	for (void *each = json_object_iter(paths); each; each = json_object_iter_next(paths, each))
		ez_append(&key, ",%s", json_object_iter_key(each));
	if (!json_object_get(cache, key))
		json_object_set_new_nocheck(cache, key, read_lists(root, paths));
	return json_object_get(cache, key);
}
