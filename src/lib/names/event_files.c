#include "lib/names/event_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ezpm.h"
#include "lib/names/folder.h"
#include "lib/names/query.h"
#include "lib/path.h"
#include "lib/sys.h"
#include "lib/text.h"

#define LARGEST_FILE (16 << 20)
#define PIECE (32 << 10)
#define BUCKETS 4096

/* One for each path that was ever seen, so that events can point to the path. */
struct file {
	struct file *next;
	char *text;
	size_t length;
	const char *flaw; /* why there is no text */
	char path[];
};

/* What tells that a file has changed. */
struct version {
	struct file *file;
	int error;
	struct stat status;
};

struct versions {
	size_t count;
	struct version *all;
};

static struct file *files;

static struct {
	struct versions versions;
	struct ez_machine machine;
	bool described;
	struct ez_definitions definitions;
	size_t buckets[BUCKETS]; /* like a definition's next, 1 more than an index */
} loaded;

/* name: "" for the folder itself. */
static struct file *file_at(const char *folder, const char *name)
{
	size_t size = strlen(folder) + strlen(name) + sizeof("/");
	struct file *file = ez_sys_allocate(sizeof(*file) + size);

	if (!file)
		return NULL;
	snprintf(file->path, size, "%s%s%s", folder, *name ? "/" : "", name);
	for (struct file *known = files; known; known = known->next) {
		if (strcmp(known->path, file->path) == 0) {
			free(file);
			return known;
		}
	}
	file->next = files;
	files = file;
	return file;
}

/* With an error of 0, looks at the file. */
static int note_file(struct file *file, int error, struct versions *versions)
{
	struct version version = {.file = file, .error = error};

	if (!version.file)
		return -ENOMEM;
	for (size_t i = 0; i < versions->count; i++)
		if (versions->all[i].file == version.file)
			return 0;
	void *all = ez_array_grow(versions->all, versions->count, sizeof(version));
	if (!all)
		return -ENOMEM;
	if (!error)
		version.error = ez_sys_stat(file->path, &version.status);
	versions->all = all;
	versions->all[versions->count++] = version;
	return ez_is_shortage(version.error) ? version.error : 0;
}

static int note_folder(const char *path, void *versions)
{
	struct ez_folder folder;
	int error = ez_folder_read(path, ".events", &folder);

	if (error == -EACCES)
		return note_file(file_at(path, ""), error, versions);
	if (error < 0)
		return ez_is_shortage(error) ? error : 0;
	for (size_t i = 0; i < folder.count && !error; i++)
		error = note_file(file_at(path, folder.names[i]), 0, versions);
	free(folder.names);
	return error;
}

/* People also put a file itself on the path. */
static int note_path_entry(const char *path, void *versions)
{
	struct stat status;

	return ez_sys_stat(path, &status) == 0 && S_ISREG(status.st_mode)
		       ? note_file(file_at(path, ""), 0, versions)
		       : note_folder(path, versions);
}

/* In a set-user-ID program, secure_getenv hides all that leads to the user's files. */
static int note_all(struct versions *versions)
{
	const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
	bool has_config = config && config[0] == '/';
	int error = ez_path_each(secure_getenv("EZPM_EVENT_PATH"), note_path_entry, versions);

	if (!error && (has_config || (home && home[0] == '/'))) {
		const struct file *own =
			has_config ? file_at(config, "ezpm") : file_at(home, ".config/ezpm");
		struct stat status;

		if (!own)
			return -ENOMEM;
		/* After su, HOME is often closed to the user, which is no flaw. */
		if (ez_sys_stat(own->path, &status) != -EACCES)
			error = note_folder(own->path, versions);
	}
	return error ? error : note_folder(EZ_EVENT_DIR, versions);
}

/* In all that a section can ask for. */
static bool is_same_machine(const struct ez_machine *one, const struct ez_machine *other)
{
	bool same = one->pmu_count == other->pmu_count;

	for (unsigned core = 0; same && core < one->pmu_count; core++) {
		const struct ez_cpu_id *a = &one->pmus[core].cpu, *b = &other->pmus[core].cpu;

		same = a->vendor == b->vendor && a->family == b->family && a->model == b->model &&
		       a->stepping == b->stepping && a->efficiency_core == b->efficiency_core &&
		       one->pmus[core].hidden_hybrid == other->pmus[core].hidden_hybrid;
	}
	return same;
}

static bool is_loaded(const struct versions *now, const struct ez_machine *machine)
{
	if (now->count != loaded.versions.count || !is_same_machine(machine, &loaded.machine))
		return false;
	for (size_t i = 0; i < now->count; i++) {
		const struct version *a = &now->all[i], *b = &loaded.versions.all[i];

		if (a->file != b->file || a->error != b->error ||
		    a->status.st_ino != b->status.st_ino ||
		    a->status.st_size != b->status.st_size ||
		    a->status.st_ctim.tv_sec != b->status.st_ctim.tv_sec ||
		    a->status.st_ctim.tv_nsec != b->status.st_ctim.tv_nsec)
			return false;
	}
	return true;
}

static void unload(void)
{
	for (struct file *file = files; file; file = file->next) {
		free(file->text);
		file->text = NULL;
	}
	free(loaded.versions.all);
	free(loaded.definitions.all);
	memset(&loaded, 0, sizeof(loaded));
}

/* Returns the new length. *inside: a description goes on from one piece into the next. */
static size_t drop_descriptions(char *piece, size_t length, bool *inside)
{
	char *kept = piece;

	piece[length] = '\0';
	if (strlen(piece) < length) /* the parser must see the zero byte */
		return length;
	for (const char *next = piece; *next;) {
		if (*inside) {
			next += strcspn(next, "\r\n");
			*inside = !*next;
			continue;
		}
		const char *mark = strchrnul(next, ';');
		size_t span = (size_t)(mark - next) + (*mark == ';');

		/* The parser must see what follows a semicolon that may be meant as a comma. */
		*inside = *mark && mark > next && mark[-1] == ' ';
		kept = (char *)memmove(kept, next, span) + span;
		next += span;
	}
	return (size_t)(kept - piece);
}

/*
 * Descriptions are most of an imported file, and to touch fresh memory for them would take longer
 * than all the rest of a lookup. Returns 0 or a negated errno.
 */
static long read_text(struct file *file, size_t size)
{
	int fd = ez_sys_open(file->path);
	size_t total = 0;
	long length = 1;
	bool inside = false;

	if (fd < 0)
		return fd;
	file->text = ez_sys_allocate(size + PIECE + 1);
	file->length = 0;
	while (file->text && length > 0 && total <= size) {
		char *piece = file->text + file->length;

		length = ez_sys_read(fd, piece, PIECE);
		if (length < 0)
			break;
		total += (size_t)length;
		file->length += loaded.described
					? (size_t)length
					: drop_descriptions(piece, (size_t)length, &inside);
	}
	ez_sys_close(fd);
	/* A file that is being written may end in half a line. */
	return !file->text ? -ENOMEM : length < 0 ? length : total != size ? -EAGAIN : 0;
}

/* Leaves the file with a text or a flaw, unless there is a shortage. */
static int read_file(const struct version *version)
{
	struct file *file = version->file;
	long error = version->error;

	file->flaw = NULL;
	if (!error && !S_ISREG(version->status.st_mode))
		file->flaw = "it is not a regular file";
	else if (!error && version->status.st_size > LARGEST_FILE)
		file->flaw = "it is larger than 16 MiB";
	else if (!error)
		error = read_text(file, (size_t)version->status.st_size);
	if (error)
		file->flaw = error == -EACCES ? "this user may not read it" : "it cannot be read";
	return ez_is_shortage(error) ? (int)error : 0;
}

static int read_all(void)
{
	const struct versions *versions = &loaded.versions;
	struct ez_definitions *definitions = &loaded.definitions;
	size_t room = 1;

	for (size_t i = 0; i < versions->count; i++) {
		const struct file *file = versions->all[i].file;
		int error = read_file(&versions->all[i]);

		if (error)
			return error;
		room += file->flaw ? 1 : ez_count_lines(file->text);
	}
	definitions->all = ez_sys_allocate(room * sizeof(*definitions->all));
	if (!definitions->all)
		return -ENOMEM;
	for (size_t i = 0; i < versions->count; i++) {
		const struct file *file = versions->all[i].file;

		if (file->flaw)
			definitions->all[definitions->count++] =
				ez_file_flaw(file->path, file->flaw);
		else
			ez_parse_event_file(file->text, file->length, file->path, &loaded.machine,
					    definitions);
	}
	return 0;
}

/* The same for all spellings of a name. */
static size_t *bucket_of(const char *name)
{
	size_t hash = 0;

	for (; *name; name++)
		if (*name != '.' && *name != ':' && *name != '_')
			hash = hash * 37 + (unsigned char)(*name | ('a' - 'A'));
	return &loaded.buckets[hash % BUCKETS];
}

int ez_event_files_load(const struct ez_machine *machine, bool described,
			const struct ez_definitions **definitions)
{
	struct versions now = {0};
	int error = note_all(&now);

	*definitions = &loaded.definitions;
	if (error || (is_loaded(&now, machine) && (loaded.described || !described))) {
		free(now.all);
		return error;
	}
	unload();
	loaded.versions = now;
	loaded.described = described;
	loaded.machine = *machine;
	error = read_all();
	if (error)
		unload();

	for (size_t next = loaded.definitions.count; next > 0; next--) {
		struct ez_definition *definition = &loaded.definitions.all[next - 1];
		size_t *bucket = bucket_of(definition->name);

		definition->next = *bucket;
		*bucket = next;
	}
	return error;
}

const struct ez_definition *ez_event_files_find(const char *name,
						const struct ez_definition *previous)
{
	for (size_t next = previous ? previous->next : *bucket_of(name); next > 0;) {
		const struct ez_definition *definition = &loaded.definitions.all[next - 1];

		if (*name && ez_is_spelling_of(name, definition->name))
			return definition;
		next = definition->next;
	}
	return NULL;
}

int ez_event_files_fail(const struct ez_definition *definition, const char *flaw,
			struct ez_failure *failure)
{
	if (definition->line == 0)
		return ez_fail(failure, EZPM_ERR_SYSTEM, "%s: %s", definition->file, flaw);
	return ez_fail(failure, EZPM_ERR_SYSTEM, "%s:%u: %s", definition->file, definition->line,
		       flaw);
}
