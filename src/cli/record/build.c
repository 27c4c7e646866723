/*
 * Nothing of ours runs in a program that marks nothing, so we cannot see what it loads. Instead we
 * add up the checksums of all code that it is likely to load. Taking in too much is harmless: it
 * only keeps runs apart that could have been compared together.
 */
#include "cli/record/build.h"

#include <dirent.h>
#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <gelf.h>
#include <inttypes.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zlib.h>

#include "cli/installed.h"
#include "common/lists.h"
#include "lib/tool.h"

#define MOST_ENTRIES 20000 /* of all folders together */
#define MOST_NEARBY 2000   /* of those, the files that hold code */
#define MOST_PROGRAMS 16   /* among the arguments */

#define SCRIPT_ENDINGS "py sh bash pl pm rb js mjs ts lua R jl m php tcl awk jar class wasm"
#define INTERPRETERS                                                                               \
	"@(python|pypy|perl|ruby|node|lua|php|tclsh|java|julia|octave|Rscript)*|"                  \
	"?(ba|da|z|k)sh|?(g|m)awk|make"

struct build {
	uint64_t sum;		/* so the order of the files does not matter */
	json_t *seen;		/* the real paths of files and folders */
	struct ez_names nearby; /* read last, and only if the folders are within the limits */
	size_t entries, programs;
	char *linker;
	bool interpreted;
};

static bool is_named(const char *path, const char *pattern)
{
	return fnmatch(pattern, basename(path), FNM_EXTMATCH) == 0;
}

static bool has_ending(const char *name, const char *endings)
{
	const char *dot = strrchr(name, '.');
	return dot && dot[1] && ez_is_among(dot + 1, endings);
}

static bool is_library(const char *name)
{
	return has_ending(name, "so") || strstr(name, ".so.");
}

static bool is_first_visit(struct build *build, const char *purpose, const char *path)
{
	char real[PATH_MAX];
	if (!realpath(path, real))
		return false;

	char *key = ez_format("%s %s", purpose, real);
	const size_t known = json_object_size(build->seen);
	const bool first = ez_number_of(build->seen, key) == known;
	free(key);
	return first;
}

/* Null if it is no regular file that we can read. libelf maps files of any kind. */
static Elf *map_file(const char *path)
{
	struct stat status;
	if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
		return NULL;

	const int fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return NULL;
	Elf *file = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	elf_cntl(file, ELF_C_FDREAD);
	close(fd);
	return file;
}

/* By content and not by date, since a checkout or a copy changes no code. */
static void add_file(struct build *build, const char *path)
{
	Elf *file = is_first_visit(build, "file", path) ? map_file(path) : NULL;
	if (!file)
		return;

	const void *bytes;
	const ssize_t id_size = dwelf_elf_gnu_build_id(file, &bytes);
	size_t size = (size_t)id_size;
	if (id_size <= 0)
		bytes = elf_rawfile(file, &size);
	build->sum += bytes ? crc32_z(0, bytes, size) : 0;
	elf_end(file);
}

/* Most file systems say so in the entry, which spares a system call for each file. */
static bool is_folder(DIR *parent, const struct dirent *entry)
{
	struct stat status;

	if (entry->d_type != DT_UNKNOWN)
		return entry->d_type == DT_DIR;
	return fstatat(dirfd(parent), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
	       S_ISDIR(status.st_mode);
}

static bool is_code(DIR *parent, const char *name, bool for_script)
{
	return is_library(name) || (for_script && has_ending(name, SCRIPT_ENDINGS)) ||
	       (!strchr(name, '.') && faccessat(dirfd(parent), name, X_OK, 0) == 0);
}

/* Lists the code in a folder; for a script, in those below it too. */
static void list_code(struct build *build, const char *path, bool for_script)
{
	DIR *folder = opendir(path);
	if (!folder)
		return;

	for (const struct dirent *entry;
	     (entry = readdir(folder)) && build->entries <= MOST_ENTRIES;) {
		const char *name = entry->d_name;
		/* Recordings pile up while a program is measured. */
		if (name[0] == '.' || has_ending(name, "ezpm"))
			continue;
		build->entries++;
		if (!is_folder(folder, entry)) {
			if (is_code(folder, name, for_script))
				ez_names_format(&build->nearby, "%s/%s", path, name);
		} else if (for_script) {
			char *inner = ez_format("%s/%s", path, name);
			list_code(build, inner, true);
			free(inner);
		}
	}
	closedir(folder);
}

static void add_folder(struct build *build, const char *path, bool for_script)
{
	if (is_first_visit(build, for_script ? "scripts" : "binaries", path))
		list_code(build, path, for_script);
}

/* Each entry of a list such as $PYTHONPATH. */
static void add_folders(struct build *build, const char *variable)
{
	char *list = ez_copy(getenv(variable));

	for (char *rest = list, *path; (path = strsep(&rest, ":"));)
		add_folder(build, path, true);
	free(list);
}

/* The dynamic linker that an ELF file names, to be freed; or null. */
static char *linker_of(Elf *file)
{
	GElf_Phdr segment;
	size_t size = 0;
	const char *bytes = elf_rawfile(file, &size);

	for (int i = 0; gelf_getphdr(file, i, &segment); i++)
		if (segment.p_type == PT_INTERP && segment.p_offset < size &&
		    segment.p_filesz <= size - segment.p_offset)
			return ez_need(strndup(bytes + segment.p_offset, segment.p_filesz));
	return NULL;
}

/*
 * Only a linker knows where it will find them. It is our own, since a file that is merely an
 * argument could name any program as its linker. Its lines are "[NAME => ]PATH (ADDRESS)".
 */
static void add_libraries(struct build *build, char *program)
{
	char *linker = build->linker;
	posix_spawn_file_actions_t actions;
	int ends[2];
	pid_t child;

	if (!linker || pipe2(ends, O_CLOEXEC) != 0)
		return;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
	const int error = posix_spawn(&child, linker, &actions, NULL,
				      (char *[]){linker, "--list", program, NULL}, environ);
	posix_spawn_file_actions_destroy(&actions);
	close(ends[1]);

	FILE *list = ez_need(fdopen(ends[0], "r"));
	for (char line[2 * PATH_MAX]; fgets(line, sizeof(line), list);) {
		char *arrow = strstr(line, " => "), *address = strstr(line, " (0x");
		if (address) {
			*address = '\0';
			add_file(build, arrow ? arrow + strlen(" => ") : line + 1);
		}
	}
	fclose(list);
	if (!error)
		waitpid(child, NULL, 0);
}

/* With what lies beside it: plug-ins, helper programs, or a script's modules. */
static void add_program(struct build *build, char *path)
{
	Elf *file = build->programs++ < MOST_PROGRAMS ? map_file(path) : NULL;
	if (!file)
		return;

	const bool is_script = elf_kind(file) != ELF_K_ELF;
	char *linker = linker_of(file);
	elf_end(file);
	add_file(build, path);
	if (linker)
		add_libraries(build, path);
	free(linker);
	build->interpreted |= is_script || is_named(path, "@(" INTERPRETERS ")");
	*strrchr(path, '/') = '\0';
	/* The system's folders have thousands of unrelated programs. */
	if (fnmatch("?(/usr)/?(s)bin", path, FNM_EXTMATCH) != 0)
		add_folder(build, path, is_script);
}

static void add_word(struct build *build, const char *word)
{
	char *path =
		is_library(word) || has_ending(word, SCRIPT_ENDINGS) ? realpath(word, NULL) : NULL;

	if (path || (path = ez_find_program(word)))
		add_program(build, path);
	free(path);
}

char *ez_describe_build(char *const *command)
{
	static const char *const module_paths[] = {"PYTHONPATH", "PERL5LIB", "RUBYLIB",
						   "NODE_PATH"};
	struct build build = {.seen = json_object()};

	elf_version(EV_CURRENT);
	Elf *own = map_file(ez_own_path());
	build.linker = linker_of(own);
	elf_end(own);
	for (; *command; command++) {
		add_word(&build, *command);
		/* As in sh -c './app 3', or --plugin=./filter.so. */
		char *parts = ez_copy(*command);
		for (char *rest = parts, *part; (part = strsep(&rest, " \t\n;&|()<>='\""));)
			if (*part && strcmp(part, *command) != 0)
				add_word(&build, part);
		free(parts);
	}
	add_folder(&build, ".", build.interpreted);
	for (size_t i = 0; build.interpreted && i < sizeof(module_paths) / sizeof(char *); i++)
		add_folders(&build, module_paths[i]);
	const bool is_known = build.entries <= MOST_ENTRIES && build.nearby.count <= MOST_NEARBY;
	for (size_t i = 0; is_known && i < build.nearby.count; i++)
		add_file(&build, build.nearby.names[i]);
	ez_names_free(&build.nearby);
	free(build.linker);
	json_decref(build.seen);
	return is_known ? ez_format("%s%" PRIx64, build.interpreted ? "script-" : "", build.sum)
			: NULL;
}
