/* Event lists from the installed perf, which has the kernel's lists compiled in. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/import_events/cpu_names.h"
#include "cli/import_events/vendor_list.h"
#include "common/folders.h"
#include "common/messages.h"

#define OFFCORE "0x1a6"
#define BATCH 200

/* perf's terms, and the vendors' words for them. */
static const struct term {
	const char *name, *key, *format, *extra_register;
} terms[] = {
	{"event", "EventCode", "config:0-7,32-35", NULL},
	{"config", "ConfigCode", NULL, NULL},
	{"umask", "UMask", "config:8-15,40-47", NULL},
	{"edge", "EdgeDetect", "config:18", NULL},
	{"any", "AnyThread", "config:21", NULL},
	{"inv", "Invert", "config:23", NULL},
	{"cmask", "CounterMask", "config:24-31", NULL},
	{"eq", "Equal", "config:36", NULL},
	{"offcore_rsp", "MSRValue", "config1:0-63", OFFCORE},
	{"ldlat", "MSRValue", "config1:0-15", "0x3f6"},
	{"frontend", "MSRValue", "config1:0-23", "0x3f7"},
	{"period", "SampleAfterValue", NULL, NULL},
	{0},
};

static bool put_file(const char *root, const char *pmu, const char *name, const char *text)
{
	EZ_AUTO char *path = ez_format("%s/bus/event_source/devices/%s/%s", root, pmu, name);
	FILE *file = fopen(path, "w");
	if (!file)
		return false;
	const bool written = fprintf(file, "%s\n", text) > 0;
	return fclose(file) == 0 && written;
}

/*
 * perf lists only the events of PMUs that it finds in sysfs. A made-up sysfs with every x86 core
 * PMU lets it answer for another CPU, and under a kernel that does not know this one. No real PMU
 * has these types, so perf can open nothing.
 */
static bool make_sysfs(const char *root)
{
	static const char *const pmus[][2] = {{"cpu", "9001"},
					      {"cpu_core", "9002"},
					      {"cpu_atom", "9003"},
					      {"cpu_lowpower", "9004"}};
	bool made = true;
	for (size_t i = 0; i < sizeof(pmus) / sizeof(*pmus); i++) {
		EZ_AUTO char *formats =
			ez_format("%s/bus/event_source/devices/%s/format", root, pmus[i][0]);
		ez_make_folder(formats, 0700); /* a failure shows when a file is opened */
		made = made && put_file(root, pmus[i][0], "type", pmus[i][1]) &&
		       put_file(root, pmus[i][0], "cpus", "0");
		for (const struct term *term = terms; made && term->name; term++) {
			EZ_AUTO char *name = ez_format("format/%s", term->name);
			made = !term->format || put_file(root, pmus[i][0], name, term->format);
		}
	}
	/* Linux 6.1's perf looks for a hybrid's PMUs here. */
	EZ_AUTO char *devices = ez_format("%s/devices", root);
	return made && symlink("bus/event_source/devices", devices) == 0;
}

/* text: PMU/term=value,.../ */
static json_t *parse_encoding(char *text)
{
	json_t *entry = json_object();
	json_object_set_new(entry, "Unit", ez_json_text(strsep(&text, "/")));
	for (char *value, *list = strsep(&text, "/"); (value = strsep(&list, ","));) {
		const char *name = strsep(&value, "=");
		const struct term *term = terms;
		while (term->name && strcmp(term->name, name) != 0)
			term++;
		json_object_set_new(entry, term->name ? term->key : "Filter",
				    ez_json_text(value ? value : "1"));
		if (term->extra_register)
			json_object_set_new(entry, "MSRIndex", json_string(term->extra_register));
	}
	return entry;
}

static void add_event(json_t *list, const char *name, char *words, char *encoding)
{
	json_t *entry = parse_encoding(encoding);
	char *end = words ? strstr(words, ". Unit: ") : NULL;
	if (end || (words && (end = strrchr(words, ']'))))
		*end = '\0';
	json_object_set_new(entry, "EventName", ez_json_text(name));
	json_object_set_new(entry, "BriefDescription", ez_json_text(words ? words + 1 : NULL));
	json_array_append_new(list, entry);
}

/*
 * An event is its name after two blanks, its description in brackets, and then its encoding. Both
 * may take several lines.
 */
static void parse_listing(FILE *listing, json_t *list)
{
	EZ_AUTO char *line = NULL, *name = NULL, *words = NULL, *encoding = NULL;
	for (size_t size = 0; getline(&line, &size, listing) > 0;) {
		const char *text = ez_trimmed(line);
		const size_t length = strlen(text);
		if (text - line == 2) {
			free(name);
			free(words);
			free(encoding);
			name = ez_format("%.*s", (int)strcspn(text, " "), text);
			words = encoding = NULL;
		} else if (!name || text == line || length == 0) {
			continue;
		} else if (words ? words[strlen(words) - 1] != ']' || strchr(text, ' ')
				 : *text == '[') {
			ez_append(&words, "%s%s", words ? " " : "", text);
		} else {
			ez_append(&encoding, "%s", text);
			if (text[length - 1] == '/' && strchr(encoding, '='))
				add_event(list, name, words, encoding);
		}
	}
}

/* Whether a shell takes it as it is. */
static bool is_plain(const char *word)
{
	return !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789_.-")];
}

/* The key of a value that may have more than 32 bits, or null. */
static const char *wide_key(const json_t *entry, enum ez_vendor vendor)
{
	const char *extra_register = ez_json_text_at(entry, "MSRIndex");
	if (vendor == EZ_VENDOR_POWER)
		return json_object_get(entry, "EventCode") ? "EventCode" : NULL;
	return extra_register && strcmp(extra_register, OFFCORE) == 0 ? "MSRValue" : NULL;
}

/* Asks about the entries from first on. Returns the first that is still to be asked about. */
static size_t read_attributes(json_t *entries, size_t first, enum ez_vendor vendor)
{
	EZ_AUTO char *command = ez_format("LC_ALL=C perf stat -vv"), *line = NULL;
	for (size_t i = first; i < first + BATCH && i < json_array_size(entries); i++)
		ez_append(&command, " -e %s/%s,config2=%zu/",
			  ez_json_text_at(json_array_get(entries, i), "Unit"),
			  ez_json_text_at(json_array_get(entries, i), "EventName"), i + 1);
	ez_append(&command, " true 2>&1 </dev/null");
	FILE *output = popen(command, "r"); /* NOLINT(cert-env33-c) */
	size_t next = first + 1;

	/* config2 ends a dump, and tells whose it is. Without access, perf stops after one. */
	char value[32] = "0";
	for (size_t size = 0; output && getline(&line, &size, output) > 0;) {
		const char *marker = strstr(line, "config2 }");
		if (strstr(line, "perf_event_attr:"))
			strcpy(value, "0");
		sscanf(line,
		       vendor == EZ_VENDOR_POWER ? "  config %31[0-9a-fx]"
						 : " { bp_addr, config1 } %31s",
		       value);
		const size_t number = marker ? strtoul(marker + strlen("config2 }"), NULL, 16) : 0;
		json_t *entry = json_array_get(entries, number - 1);
		if (entry) {
			json_object_set_new(entry, wide_key(entry, vendor), ez_json_text(value));
			json_object_del(entry, "Filter");
			next = number > next ? number : next;
		}
	}
	if (output)
		pclose(output);
	return next;
}

/* Older perfs, such as Linux 6.1's, list only the low 32 bits of a value, but open it whole. */
static void restore_wide_values(json_t *list, enum ez_vendor vendor)
{
	json_auto_t *doubtful = json_array();
	bool listed_whole = false;
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *entry = json_array_get(list, i);
		const char *key = wide_key(entry, vendor);
		if (key && is_plain(ez_json_text_at(entry, "EventName")) &&
		    is_plain(ez_json_text_at(entry, "Unit"))) {
			listed_whole |= strtoull(ez_json_text_at(entry, key), NULL, 0) > UINT32_MAX;
			json_array_append(doubtful, entry);
		}
	}
	/* One that gets no answer is skipped as not understood. */
	for (size_t i = 0; !listed_whole && i < json_array_size(doubtful); i++)
		json_object_set_new(json_array_get(doubtful, i), "Filter", json_true());
	for (size_t i = 0; !listed_whole && i < json_array_size(doubtful);)
		i = read_attributes(doubtful, i, vendor);
}

/* The entries of that PMU, or with is_prefix those of all PMUs whose names start so. */
static json_t *entries_of(const json_t *list, const char *pmu, bool is_prefix)
{
	json_t *kept = json_array();
	for (size_t i = 0; i < json_array_size(list); i++) {
		json_t *entry = json_array_get(list, i);
		if (strncmp(ez_json_text_at(entry, "Unit"), pmu, strlen(pmu) + !is_prefix) == 0 &&
		    json_object_get(entry, "EventCode"))
			json_array_append(kept, entry);
	}
	return kept;
}

/* If pmu has events, they are for every core, and a hybrid's PMUs only repeat them. */
static json_t *core_events(const json_t *list, const char *pmu, enum ez_vendor vendor)
{
	json_t *kept = entries_of(list, pmu, false);
	const bool hybrid = json_array_size(kept) == 0 && vendor == EZ_VENDOR_INTEL;
	if (hybrid) {
		json_decref(kept);
		kept = entries_of(list, "cpu_", true);
	}
	restore_wide_values(kept, vendor);
	for (size_t i = 0; !hybrid && i < json_array_size(kept); i++)
		json_object_del(json_array_get(kept, i), "Unit");
	return kept;
}

static json_t *run_perf(const char *pmu, enum ez_vendor vendor)
{
	/* NOLINTNEXTLINE(cert-env33-c): the command is fixed */
	FILE *listing = popen("LC_ALL=C perf list --details pmu </dev/null", "r");
	if (!listing) {
		ez_error("cannot run perf: %s", strerror(errno));
		return NULL;
	}
	json_auto_t *list = json_array();
	parse_listing(listing, list);
	const int status = pclose(listing);
	if (status == 0)
		return core_events(list, pmu, vendor);
	ez_error("%s, or name a folder of lists in place of --from-perf",
		 WIFEXITED(status) && WEXITSTATUS(status) == EZ_EXIT_NOT_FOUND
			 ? "perf is not on the PATH. Install it (Debian: linux-perf)"
			 : "'perf list --details pmu' failed. Mend that");
	return NULL;
}

static json_t *ask_about(const char *cpuid, enum ez_vendor vendor)
{
	EZ_AUTO char *root =
		ez_format("%s/ezpm-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
	json_t *list = NULL;
	const bool exists = mkdtemp(root);
	if (exists && make_sysfs(root)) {
		setenv("SYSFS_PATH", root, 1);
		setenv("PERF_CPUID", cpuid, 1);
		list = run_perf("cpu", vendor);
	} else {
		ez_error("cannot write in %s: %s", root, strerror(errno));
	}
	if (exists)
		ez_remove_folder(root);
	return list;
}

/* Elsewhere than on x86, perf answers for this machine's own PMUs only. */
static const char *own_pmu(const struct ez_cpu_id *id)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	for (unsigned i = 0; ez_machine_get(&machine, &failure) == 0 && i < machine->pmu_count;
	     i++) {
		const struct ez_cpu_id *own = &machine->pmus[i].cpu;
		if (own->vendor == id->vendor && own->family == id->family &&
		    own->model == id->model)
			return machine->pmus[i].name;
	}
	return "";
}

json_t *ez_list_from_perf(const struct ez_cpu_id *id)
{
	static json_t *cache;
	if (!cache)
		cache = json_object();
	/* Each question runs perf, and AMD's lists change only with the model's first digit. */
	EZ_AUTO char *key =
		!ez_is_x86(id)
			? ez_format("%s", own_pmu(id))
			: ez_format("%s-%u-%X-%X", ez_x86_vendor(id->vendor), id->family,
				    id->vendor == EZ_VENDOR_AMD ? id->model & ~0xfU : id->model,
				    id->stepping);
	json_t *list = json_object_get(cache, key);
	if (!list &&
	    (list = ez_is_x86(id) ? ask_about(key, id->vendor) : run_perf(key, id->vendor)))
		json_object_set_new_nocheck(cache, key, list);
	return list;
}
