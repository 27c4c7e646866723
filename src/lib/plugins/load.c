/* Finding and loading plug-ins. */
#include "lib/plugins/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/lock.h"
#include "lib/path.h"
#include "lib/sys.h"
#include "lib/text.h"

#define PREFIX_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_-"

static struct ez_plugin *loaded;

static int check_source(const struct ezpm_source *source, const char *file,
			struct ez_failure *failure)
{
	if (!source)
		return ez_fail(failure, EZPM_ERR_SYSTEM,
			       "%s: it exports no ezpm_source, so it is not a plug-in", file);
	if (source->version < 1 || source->version > EZPM_SOURCE_VERSION) {
		ez_fail(failure, EZPM_ERR_SYSTEM,
			"%s: its interface version is %u, and this library's is %d", file,
			source->version, EZPM_SOURCE_VERSION);
		return ez_remedy(failure, "Build it with this library's EZPM_SOURCE_VERSION");
	}

	const char *missing = !source->describe ? "describe"
			      : !source->open	? "open"
			      : !source->read	? "read"
			      : !source->close	? "close"
						: NULL;
	if (missing)
		return ez_fail(failure, EZPM_ERR_SYSTEM, "%s: its ezpm_source has no %s function",
			       file, missing);
	return 0;
}

static int open_library(const char *file, void **library, struct ez_failure *failure)
{
	/* To name dlopen would make the linker warn about every static program. */
	void *(*open_function)(const char *, int);
	*(void **)&open_function = dlsym(RTLD_DEFAULT, "dlopen");
	if (!open_function) {
		ez_fail(failure, EZPM_ERR_UNSUPPORTED, "a static program cannot load %s", file);
		return ez_remedy(failure, "Link it without -static");
	}

	/* dlopen has no errno to tell a shortage from a flaw, and would wait on a pipe. */
	struct stat status;
	int fd = ez_sys_open(file);
	if (fd == -EACCES)
		return ez_fail(failure, EZPM_ERR_PERMISSION, "%s: this user may not read it", file);
	if (fd < 0) {
		ez_fail_errno(failure, fd, "open the plug-in");
		return ez_cause(failure, "%s: %s", file, failure->cause);
	}
	ez_sys_close(fd);

	bool regular = ez_sys_stat(file, &status) == 0 && S_ISREG(status.st_mode);
	*library = regular ? open_function(file, RTLD_NOW | RTLD_LOCAL) : NULL;
	if (!*library)
		return ez_fail(failure, EZPM_ERR_SYSTEM, "%s: cannot load it: %s", file,
			       regular ? dlerror() : "not a regular file");
	return 0;
}

static bool take_prefix(char prefix[NAME_MAX + 1], const char *text, size_t length)
{
	if (length == 0 || length > NAME_MAX - strlen(".so"))
		return false;
	ez_lower(prefix, text, length);
	return strspn(prefix, PREFIX_CHARACTERS) == length;
}

static struct ez_plugin *find_loaded(const char *prefix)
{
	struct ez_plugin *plugin = loaded;

	while (plugin && (!plugin->is_described || strcmp(plugin->prefix, prefix) != 0))
		plugin = plugin->next;
	return plugin;
}

static struct ez_plugin *find_source(const struct ezpm_source *source, const char *prefix)
{
	struct ez_plugin *plugin = loaded;

	while (plugin && (plugin->source != source || strcmp(plugin->prefix, prefix) != 0))
		plugin = plugin->next;
	return plugin;
}

static int open_source(const char *file, void **library, const struct ezpm_source **source,
		       struct ez_failure *failure)
{
	struct ez_lock_holder holder = ez_pause_lock();
	int code = open_library(file, library, failure);

	if (!code) {
		*source = dlsym(*library, "ezpm_source");
		code = check_source(*source, file, failure);
	}
	ez_resume_lock(holder);
	return code;
}

/* Threads that load one file at once share one plug-in, so that its calls never overlap. */
static struct ez_plugin *join(const struct ezpm_source *source, const char *prefix,
			      const char *file)
{
	static uint32_t next_domain;
	struct ez_plugin *plugin = find_source(source, prefix);

	if (!plugin && (plugin = ez_sys_allocate(sizeof(*plugin)))) {
		snprintf(plugin->prefix, sizeof(plugin->prefix), "%s", prefix);
		snprintf(plugin->file, sizeof(plugin->file), "%s", file);
		pthread_mutex_init(&plugin->mutex, NULL);
		plugin->source = source;
		plugin->domain = next_domain++;
		plugin->next = loaded;
		loaded = plugin;
	}
	if (plugin)
		plugin->loaders++;
	return plugin;
}

/* Nothing stays, so the next lookup sees a mended file or a driver that has come. */
static void forget(struct ez_plugin *plugin)
{
	struct ez_plugin **link = &loaded;

	while (*link != plugin)
		link = &(*link)->next;
	*link = plugin->next;
	ez_plugin_free_events(plugin);
	pthread_mutex_destroy(&plugin->mutex);
	free(plugin);
}

static int describe_first(struct ez_plugin *plugin, struct ez_failure *failure)
{
	int code = ez_plugin_describe(plugin, failure);

	plugin->is_described |= code == 0;
	if (--plugin->loaders == 0 && !plugin->is_described)
		forget(plugin);
	return code;
}

int ez_plugin_load_file(const char *file, struct ez_plugin **result, struct ez_failure *failure)
{
	const char *base = strrchr(file, '/') + 1;
	size_t length = strcspn(base, ".");
	const struct ezpm_source *source = NULL;
	struct ez_plugin *plugin = NULL;
	char prefix[NAME_MAX + 1];
	void *library = NULL;

	if (!take_prefix(prefix, base, length) || !ez_same_name(base + length, ".so"))
		return ez_fail(failure, EZPM_ERR_ARGUMENT,
			       "%s: a plug-in is called NAME.so, of letters, digits, - and _",
			       file);
	ez_lock();
	int code = open_source(file, &library, &source, failure);
	if (!code) {
		plugin = join(source, prefix, file);
		code = plugin ? describe_first(plugin, failure) : ez_fail_memory(failure);
	}
	if (!code) {
		*result = plugin;
	} else if (library) {
		struct ez_lock_holder holder = ez_pause_lock();

		dlclose(library);
		ez_resume_lock(holder);
	}
	ez_unlock();
	return code;
}

void ez_plugins_forget_other_threads(void)
{
	for (struct ez_plugin *plugin = loaded; plugin; plugin = plugin->next)
		pthread_mutex_init(&plugin->mutex, NULL);
}

int ez_plugin_folders(int (*visit)(const char *folder, void *context), void *context)
{
	int result = ez_path_each(secure_getenv("EZPM_SOURCE_PATH"), visit, context);

	return result ? result : visit(EZ_SOURCE_DIR, context);
}

struct search {
	char name[NAME_MAX + sizeof(".so")], file[PATH_MAX], folders[EZ_MESSAGE_SIZE];
	int error; /* a shortage that cut the search short */
};

/* Returns whether the search ends here. */
static int search_folder(const char *folder, void *context)
{
	struct search *search = context;
	size_t used = strlen(search->folders);

	snprintf(search->file, sizeof(search->file), "%s", folder);
	int error = ez_path_descend(search->file, sizeof(search->file), search->name);
	if (!error || ez_is_shortage(error)) {
		search->error = error;
		return true;
	}
	snprintf(search->folders + used, sizeof(search->folders) - used, "%s%.700s%s",
		 used ? ", " : "", folder, error == -EACCES ? " (not readable)" : "");
	return false;
}

int ez_plugin_load(const char *prefix, struct ez_plugin **plugin, struct ez_failure *failure)
{
	char lowered[NAME_MAX + 1];
	struct search search = {0};

	if (!take_prefix(lowered, prefix, strlen(prefix))) {
		ez_fail(failure, EZPM_ERR_UNKNOWN_EVENT,
			"before :: comes the name of a PMU or a plug-in, of letters, digits, - and "
			"_");
		return ez_remedy(failure, "A plug-in's folder goes in EZPM_SOURCE_PATH");
	}
	ez_lock();
	*plugin = find_loaded(lowered);
	ez_unlock();
	if (*plugin)
		return 0;

	snprintf(search.name, sizeof(search.name), "%s.so", lowered);
	if (ez_plugin_folders(search_folder, &search))
		return search.error ? ez_fail_errno(failure, search.error, "search for the plug-in")
				    : ez_plugin_load_file(search.file, plugin, failure);
	ez_fail(failure, EZPM_ERR_UNKNOWN_EVENT,
		"libpfm4 has no PMU \"%s\", and there is no plug-in %s in %s", prefix, search.name,
		search.folders);
	return ez_remedy(failure, "%s",
			 getenv("EZPM_SOURCE_PATH") && !secure_getenv("EZPM_SOURCE_PATH")
				 ? "A privileged program ignores EZPM_SOURCE_PATH"
				 : "EZPM_SOURCE_PATH adds folders");
}
