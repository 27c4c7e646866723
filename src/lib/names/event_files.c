#include "lib/names/event_files.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "ezpm.h"
#include "lib/lock.h"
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
	unsigned search;	 /* the number of the latest search that found it */
	struct file *next_found; /* by that search */
	struct file *next_in_folder;
	int error; /* with the status, this tells that it has changed */
	struct stat status;
	char *text;
	size_t length;
	const char *flaw; /* why there is no text */
	char path[];
};

static struct file *files;

/* The latest search for files. What it found is in the order of precedence. */
static struct {
	unsigned number;
	struct file *found, **end;
} search;

static struct {
	const struct ez_machine *machine; /* null once a file has changed */
	bool described;
	struct ez_definitions definitions;
	const struct ez_definition *buckets[BUCKETS];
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

static bool is_same_version(const struct stat *a, const struct stat *b)
{
	return a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       a->st_ctim.tv_sec == b->st_ctim.tv_sec && a->st_ctim.tv_nsec == b->st_ctim.tv_nsec;
}

/* Puts it in the place of what the search before found there. With an error of 0, looks at it. */
static int note_file(struct file *file, int error)
{
	struct stat status = {0};

	if (!file)
		return -ENOMEM;
	if (file->search == search.number)
		return 0;
	if (!error)
		error = ez_sys_stat(file->path, &status);
	if (file != *search.end || error != file->error || !is_same_version(&status, &file->status))
		loaded.machine = NULL;
	file->search = search.number;
	file->error = error;
	file->status = status;
	*search.end = file;
	search.end = &file->next_found;
	return ez_is_shortage(error) ? error : 0;
}

struct folder {
	const char *path;
	struct file *files; /* sorted by name */
};

static int add_to_folder(const char *entry, void *context)
{
	struct folder *folder = context;
	const char *suffix = strrchr(entry, '.');

	if (!suffix || !ez_same_name(suffix, ".events"))
		return 0;
	struct file *file = file_at(folder->path, entry), **place = &folder->files;

	if (!file)
		return -ENOMEM;
	while (*place && strcmp((*place)->path, file->path) < 0)
		place = &(*place)->next_in_folder;
	if (*place != file) { /* a folder that is changing may list a name twice */
		file->next_in_folder = *place;
		*place = file;
	}
	return 0;
}

static int note_folder(const char *path)
{
	struct folder folder = {.path = path};
	int error = ez_sys_list(path, add_to_folder, &folder);

	if (error == -EACCES)
		return note_file(file_at(path, ""), error);
	if (error < 0)
		return ez_is_shortage(error) ? error : 0;
	for (struct file *file = folder.files; file && !error; file = file->next_in_folder)
		error = note_file(file, 0);
	return error;
}

/* People also put a file itself on the path. */
static int note_path_entry(const char *path, void *unused)
{
	struct stat status;

	(void)unused;
	return ez_sys_stat(path, &status) == 0 && S_ISREG(status.st_mode)
		       ? note_file(file_at(path, ""), 0)
		       : note_folder(path);
}

static int note_own_folder(void)
{
	const char *config = secure_getenv("XDG_CONFIG_HOME"), *home = secure_getenv("HOME");
	const struct file *own;
	struct stat status;

	if (config && config[0] == '/')
		own = file_at(config, "ezpm");
	else if (home && home[0] == '/')
		own = file_at(home, ".config/ezpm");
	else
		return 0;
	if (!own)
		return -ENOMEM;
	/* After su, HOME is often closed to the user, which is no flaw. */
	return ez_sys_stat(own->path, &status) == -EACCES ? 0 : note_folder(own->path);
}

/* In a set-user-ID program, secure_getenv hides all that leads to the user's files. */
static int find_files(void)
{
	search.number++;
	search.end = &search.found;

	int error = ez_path_each(secure_getenv("EZPM_EVENT_PATH"), note_path_entry, NULL);
	if (!error)
		error = note_own_folder();
	if (!error)
		error = note_folder(EZ_EVENT_DIR);
	if (*search.end) /* a file is gone */
		loaded.machine = NULL;
	*search.end = NULL;
	return error;
}

static void unload(void)
{
	for (struct file *file = files; file; file = file->next) {
		free(file->text);
		file->text = NULL;
	}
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
static long read_text(struct file *file, bool described)
{
	const size_t size = (size_t)file->status.st_size;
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
		file->length += described ? (size_t)length
					  : drop_descriptions(piece, (size_t)length, &inside);
	}
	ez_sys_close(fd);
	/* A file that is being written may end in half a line. */
	return !file->text ? -ENOMEM : length < 0 ? length : total != size ? -EAGAIN : 0;
}

/* Leaves the file with a text or a flaw, unless there is a shortage. */
static int read_file(struct file *file, bool described)
{
	long error = file->error;

	file->flaw = NULL;
	if (!error && !S_ISREG(file->status.st_mode))
		file->flaw = "it is not a regular file";
	else if (!error && file->status.st_size > LARGEST_FILE)
		file->flaw = "it is larger than 16 MiB";
	else if (!error)
		error = read_text(file, described);
	if (error)
		file->flaw = error == -EACCES ? "this user may not read it" : "it cannot be read";
	return ez_is_shortage(error) ? (int)error : 0;
}

/* The same for all spellings of a name. */
static const struct ez_definition **bucket_of(const char *name)
{
	size_t hash = 0;

	for (; *name; name++)
		if (*name != '.' && *name != ':' && *name != '_')
			hash = hash * 37 + (unsigned char)(*name | ('a' - 'A'));
	return &loaded.buckets[hash % BUCKETS];
}

int ez_event_files_load(const struct ez_machine *machine, bool described)
{
	struct ez_definitions *definitions = &loaded.definitions;
	size_t room = 1;
	int error = find_files();

	if (error || (machine == loaded.machine && (loaded.described || !described)))
		return error;
	unload();
	for (struct file *file = search.found; file; file = file->next_found) {
		error = read_file(file, described);
		if (error)
			return error;
		room += file->flaw ? 1 : ez_count_lines(file->text);
	}
	definitions->all = ez_sys_allocate(room * sizeof(*definitions->all));
	if (!definitions->all)
		return -ENOMEM;
	for (const struct file *file = search.found; file; file = file->next_found) {
		if (file->flaw)
			definitions->all[definitions->count++] =
				ez_file_flaw(file->path, file->flaw);
		else
			ez_parse_event_file(file->text, file->length, file->path, machine,
					    definitions);
	}
	for (size_t i = definitions->count; i-- > 0;) {
		const struct ez_definition **bucket = bucket_of(definitions->all[i].name);

		definitions->all[i].next_in_bucket = *bucket;
		*bucket = &definitions->all[i];
	}
	loaded.machine = machine;
	loaded.described = described;
	return 0;
}

const struct ez_definitions *ez_event_files_loaded(void)
{
	return &loaded.definitions;
}

const struct ez_definition *ez_event_files_find(const char *name,
						const struct ez_definition *previous)
{
	const struct ez_definition *each = previous ? previous->next_in_bucket : *bucket_of(name);

	while (each && !(*name && ez_is_spelling_of(name, each->name)))
		each = each->next_in_bucket;
	return each;
}

int ez_event_files_fail(const struct ez_definition *definition, const char *flaw,
			struct ez_failure *failure)
{
	if (definition->line == 0)
		return ez_fail(failure, EZPM_ERR_SYSTEM, "%s: %s", definition->file, flaw);
	return ez_fail(failure, EZPM_ERR_SYSTEM, "%s:%u: %s", definition->file, definition->line,
		       flaw);
}

int ez_visit_event_files(const struct ez_machine *machine,
			 void (*visit)(const char *name, const char *text, void *context),
			 void *context, struct ez_failure *failure)
{
	ez_lock();
	const int error = ez_event_files_load(machine, true);
	for (size_t i = 0; !error && i < loaded.definitions.count; i++) {
		const struct ez_definition *each = &loaded.definitions.all[i];

		if (each->flaw) {
			ez_event_files_fail(each, each->flaw, failure);
			visit(NULL, failure->cause, context);
		} else if (each->section.cores) {
			visit(each->name, each->description, context);
		}
	}
	ez_unlock();
	return error ? ez_fail_errno(failure, error, "read the event files") : 0;
}
