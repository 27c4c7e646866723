/* ezpm record: checks what it can, then becomes the program, with the recorder preloaded. */
#include "config.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/record/record.h"
#include "lib/tool.h"
#include "record/arena.h"
#include "record/collector/collector.h"
#include "record/pcp/publisher.h"
#include "record/settings.h"
#include "record/spawn.h"

/* A null value removes what an outer ezpm record has left. */
static void set_variable(const char *name, const char *value)
{
	if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
		ez_need(NULL);
}

static void pass(enum rec_setting setting, const char *value)
{
	set_variable(rec_variables[setting], value);
}

static void pass_and_free(enum rec_setting setting, char *value)
{
	pass(setting, value);
	free(value);
}

static const char *passed(enum rec_setting setting)
{
	return ez_need(getenv(rec_variables[setting]));
}

static void pass_launch(const struct rec_request *request)
{
	uint64_t numbers[3];
	char *own = realpath("/proc/self/exe", NULL);

	if (!own)
		exit(ez_error("cannot find itself: %s; mount /proc", strerror(errno)));
	pass_and_free(REC_EZPM, own);
	if (getrandom(numbers, sizeof(numbers), 0) < 0)
		exit(ez_error("cannot get a random number: %s", strerror(errno)));
	pass_and_free(REC_LAUNCH, ez_format("%016" PRIx64, numbers[0]));
	pass_and_free(REC_PASSWORD, ez_format("%016" PRIx64 "%016" PRIx64, numbers[1], numbers[2]));
	pass_and_free(REC_LAUNCH_PID, ez_format("%d", getpid()));
	pass_and_free(REC_LAUNCH_UID, ez_format("%u", geteuid()));
	pass_and_free(REC_DESCRIPTION, rec_describe_launch(request));
	pass_and_free(REC_CALLER_DEPTH,
		      request->caller_depth ? ez_format("%" PRIu64, request->caller_depth) : NULL);
	pass(REC_ONLY_REGIONS, request->default_events && !request->all_threads ? "1" : NULL);
	pass(REC_ALL_THREADS, request->all_threads ? "1" : NULL);
	pass(REC_WHOLE_RUN, request->whole_run ? "1" : NULL);
}

/* A hardware event may open and yet read a false 0. Its trial would disturb the program. */
static int try_event(const char *name, struct ez_failure *failure)
{
	struct ez_event *event;
	int code = ez_resolve(name, NULL, &event, failure);

	if (code == 0 && event->family == EZ_FAMILY_CORE &&
	    ez_trial_event(event, (struct ez_options){0}, failure) == EZ_REFUSED)
		code = failure->code;
	free(event);
	return code;
}

/* A misspelt name would cost a whole job. One that this node cannot count is merely dropped. */
static void pass_events(const struct rec_request *request)
{
	char *lines = NULL;

	for (size_t i = 0; i < request->events.count; i++) {
		const char *name = request->events.names[i];
		struct ez_failure failure;
		const int code = try_event(name, &failure);
		if (code && request->default_events)
			continue;
		if (code == EZPM_ERR_UNKNOWN_EVENT || code == EZPM_ERR_ARGUMENT) {
			ez_error("%s", ez_sentence(&failure).text);
			exit(EZ_EXIT_USAGE);
		}
		ez_append(&lines, "%s%s", lines ? "\n" : "", name);
		if (code)
			ez_append(&lines, "\t%s", ez_sentence(&failure).text);
	}
	pass_and_free(REC_EVENTS, lines);
}

/* Returns 0 or an errno. */
static int try_writing(const char *folder)
{
	char *path = ez_format("%s/.ezpm-probe-%s", folder, passed(REC_LAUNCH));
	void (*handler)(int) = signal(SIGXFSZ, SIG_IGN);
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	int error = fd < 0 || write(fd, "", 1) != 1 ? errno : 0;

	if (fd >= 0) {
		if (close(fd) != 0 && !error)
			error = errno;
		unlink(path);
	}
	signal(SIGXFSZ, handler);
	free(path);
	return error;
}

/* With its parents. Other ranks are doing the same. Returns 0 or an errno. */
static int make_folder(const char *folder)
{
	char *path = ez_copy(folder);
	char *slash = strrchr(path, '/');
	int error = mkdir(path, 0777) != 0 ? errno : 0;

	if (error == ENOENT && slash && slash > path) {
		*slash = '\0';
		error = make_folder(path);
		if (!error && mkdir(folder, 0777) != 0)
			error = errno;
	}
	free(path);
	return error == EEXIST ? 0 : error;
}

static void pass_folder(const struct rec_request *request)
{
	char absolute[PATH_MAX];
	int error = make_folder(request->folder);

	if (!error && !realpath(request->folder, absolute))
		error = errno;
	if (!error && strlen(absolute) > PATH_MAX - NAME_MAX)
		error = ENAMETOOLONG;
	if (!error)
		error = try_writing(absolute);
	if (error)
		exit(ez_error("cannot write to the folder '%s': %s; choose another with -o",
			      request->folder, strerror(error)));
	pass(REC_FOLDER, absolute);
	pass_and_free(REC_PLACEHOLDER,
		      ez_format("%s/launch.%s.ezpm", absolute, passed(REC_LAUNCH)));
}

static bool find_beside(const char *file, const char *folder, const char *name, char path[PATH_MAX])
{
	char *candidate =
		ez_format("%.*s/%s/%s", (int)(strrchr(file, '/') - file), file, folder, name);
	const bool found = realpath(candidate, path);

	free(candidate);
	return found;
}

/* In the build tree, in an installation that has been moved, or where make install put it. */
static bool find_module(const char *name, char path[PATH_MAX])
{
	static const char *const places[] = {".", ".libs", "../lib/ezpm", "../lib64/ezpm"};

	for (size_t i = 0; i < sizeof(places) / sizeof(*places); i++)
		if (find_beside(passed(REC_EZPM), places[i], name, path))
			return true;
	return find_beside(EZ_SOURCE_DIR, ".", name, path);
}

static void pass_recorder(void)
{
	const char *others = getenv("LD_PRELOAD");
	char path[PATH_MAX];

	if (!find_module("recorder.so", path))
		exit(ez_error("recorder.so is missing from the installation; run make install"));
	if (strpbrk(path, " :"))
		exit(ez_error("LD_PRELOAD cannot name '%s'; install libezpm under a path "
			      "without spaces and colons",
			      path));
	char *list = others && *others ? ez_format("%s:%s", others, path) : NULL;
	set_variable("LD_PRELOAD", list ? list : path);
	free(list);
}

/* PCP puts all of its configuration into the environment, which is the program's. */
static char *pcp_folder(const struct rec_publisher *publisher)
{
	struct ez_names saved = {0};

	for (char **variable = environ; *variable; variable++)
		ez_names_add(&saved, *variable);
	char *folder = publisher->folder();
	clearenv();
	for (size_t i = 0; i < saved.count; i++)
		putenv(saved.names[i]);
	free(saved.names);
	return folder;
}

static void pass_pcp(const struct rec_request *request)
{
	char module[PATH_MAX], absolute[PATH_MAX];

	pass(REC_PCP_MODULE, NULL);
	if (!request->pcp)
		return;
	if (!find_module("recorder-pcp.so", module))
		exit(ez_error("this build has no --pcp; install libpcp-mmv1-dev and "
			      "libpcp3-dev (or pcp-libs-devel), and build libezpm again"));
	void *loaded = dlopen(module, RTLD_NOW);
	const struct rec_publisher *publisher = loaded ? dlsym(loaded, REC_PUBLISHER) : NULL;
	if (!publisher)
		exit(ez_error("cannot load PCP: %s; install its libraries", dlerror()));

	char *folder = pcp_folder(publisher);
	if (!folder)
		exit(ez_error("PCP is not set up here: install it, or set PCP_TMP_DIR"));
	int error = realpath(folder, absolute) ? try_writing(absolute) : errno;
	if (error)
		ez_error("cannot write to PCP's folder '%s': %s; as root, create it with "
			 "mode 1777, or else set PCP_TMP_DIR",
			 folder, strerror(error));
	free(folder);
	if (error)
		exit(EZ_EXIT_NO);
	pass(REC_PCP_MODULE, module);
	pass(REC_PCP_FOLDER, absolute);
}

/* For a program that was not found. */
static const char *advice(const struct rec_request *request)
{
	char **command = request->command;

	if (!strchr(command[0], '/') && access(command[0], X_OK) == 0)
		return "; put ./ before the name of a program in this folder";
	if (strchr(command[0], '='))
		return "; set variables before 'ezpm record', or through env";
	if (!strchr(command[0], '/') && !request->default_events && command[1])
		return "; if it is an event, join it to the others with a comma";
	return "";
}

/* Returns 0 or an errno. The placeholder keeps the collector waiting for us through every exec. */
static int start_collector(const char *program)
{
	static struct rec_identity identity = {
		.binary = {.size = REC_UNKNOWN, .modified = REC_UNKNOWN}, .placeholder = true};
	int error = rec_read_settings() ? rec_arena_create() : ENOMEM;

	if (error)
		return error;
	rec_identify(&identity);
	snprintf(identity.program, sizeof(identity.program), "%s", program);
	struct rec_head *head = rec_arena_start_log(&identity);
	if (head) {
		head->finished = true;
		head->thread_count = 1;
	}
	return head && rec_arena_ask(head) ? 0 : ENOMEM;
}

/* Limits that the program can live with must not keep it from running. */
static void go_without(int error)
{
	if (error == EFBIG)
		ez_error("nothing is recorded: the limit on a file's size leaves no room for the "
			 "totals. Raise it to 200 kB or more with ulimit -f");
	else
		ez_error("nothing is recorded: cannot start the process that writes the files: %s. "
			 "Check the limits of ulimit -a",
			 strerror(error));
	pass(REC_FOLDER, NULL);
}

int ez_record_main(int argc, char **argv)
{
	if (argc == 2 && strcmp(argv[1], REC_COLLECTOR_OPTION) == 0)
		return rec_collect();

	const struct rec_request *request = rec_parse_request(argc, argv);
	char *const *command = request->command;
	char program[PATH_MAX];
	const char *obstacle = rec_find_program(command[0], program) ? rec_obstacle(program) : NULL;
	if (obstacle)
		return ez_error("'%s' %s", command[0], obstacle);
	pass_launch(request);
	pass_events(request);
	pass_recorder();
	pass_pcp(request);
	pass_folder(request);
	int error = start_collector(program);
	if (error)
		go_without(error);

	execvp(command[0], command);
	error = errno;
	ez_error("cannot run '%s': %s%s", command[0], strerror(error),
		 error == ENOENT ? advice(request) : "");
	return error == ENOENT ? EZ_EXIT_NOT_FOUND : EZ_EXIT_CANNOT_RUN;
}
