/* ezpm record: checks what it can, then becomes the program, with the recorder preloaded. */
#include "config.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/record/program.h"
#include "lib/lock.h"
#include "lib/names/resolve.h"
#include "lib/text.h"
#include "record/publisher.h"
#include "record/settings.h"

#define EVENTS_VARIABLE "EZPM_RECORD_EVENTS"

/* As a shell has them. */
enum {
	EXIT_CANNOT_RUN = 126,
	EXIT_NOT_FOUND = 127
};

struct request {
	const char *folder;
	struct ez_names events;
	const char *depth;
	bool pcp, help;
	char launch[17];
};

static int help(void)
{
	puts("Usage: ezpm record [OPTION]... [--] PROGRAM [ARGUMENT]...\n"
	     "Run a program that uses libezpm, and keep totals for each call of ezpm_begin.\n\n"
	     "  -o, --output DIR      write a file for each process there (" EZ_DEFAULT_FOLDER ")\n"
	     "  -e, --events LIST     count these too, separated by commas; may be repeated\n"
	     "                        (default: $" EVENTS_VARIABLE ")\n"
	     "      --caller-depth N  take the region from N calls further up, for a program\n"
	     "                        that wraps ezpm_begin in a helper (0)\n"
	     "      --pcp             also publish the totals to Performance Co-Pilot\n"
	     "  -h, --help            show this help\n\n"
	     "Example:\n"
	     "  mpirun -n 64 ezpm record -o run -e task-clock,context-switches -- ./app\n"
	     "  ezpm report run\n\n"
	     "Exit status: the program's. If it does not start: 1 for a failed check, 2 for\n"
	     "bad usage, 126 if it cannot be run, 127 if it is not found.");
	return EZ_EXIT_YES;
}

static int take_depth(const char *text, struct request *request)
{
	uint64_t depth;
	const char *rest = text;

	if (!ez_take_number(&rest, 10, &depth) || *rest || depth > REC_MAX_DEPTH)
		return ez_usage_error("--caller-depth takes a number from 0 to %d, not '%s'",
				      REC_MAX_DEPTH, text);
	request->depth = text;
	return 0;
}

static int parse(int argc, char **argv, struct request *request)
{
	static const struct option options[] = {
		{"output", required_argument, NULL, 'o'},
		{"events", required_argument, NULL, 'e'},
		{"caller-depth", required_argument, NULL, 'd'},
		{"pcp", no_argument, NULL, 'p'},
		{"help", no_argument, NULL, 'h'},
		{0},
	};
	const char *listed = getenv(EVENTS_VARIABLE);
	int status = 0;

	for (int option;
	     !status && (option = getopt_long(argc, argv, "+:o:e:h", options, NULL)) != -1;) {
		if (option == 'o' && *optarg == '-') {
			status = ez_usage_error("-o needs a folder before '%s'", optarg);
		} else if (option == 'o') {
			request->folder = optarg;
		} else if (option == 'e') {
			status = ez_split_events(optarg, &request->events);
			if (!status && optarg[strlen(optarg) - 1] == ',' && optind < argc &&
			    *argv[optind] != '-')
				status = ez_usage_error(
					"write the events without blanks, as in '%s%s'", optarg,
					argv[optind]);
		} else if (option == 'd') {
			status = take_depth(optarg, request);
		} else if (option == 'p') {
			request->pcp = true;
		} else if (option == 'h') {
			request->help = true;
			return 0;
		} else {
			status = ez_bad_option(option, argv);
		}
	}
	if (!status && request->events.count == 0 && listed && listed[strspn(listed, " \t\r\n")])
		status = ez_split_events(listed, &request->events);
	if (status)
		return status;
	if (request->events.count > EZPM_MAX_EVENTS)
		return ez_usage_error("%zu extra events are too many; the limit is %d",
				      request->events.count, EZPM_MAX_EVENTS);
	if (!*request->folder)
		return ez_usage_error("the output folder's name is empty");
	return optind < argc ? 0 : ez_usage_error("name the program to run");
}

/* A null value removes what an outer ezpm record has left. */
static void set_variable(const char *name, const char *value)
{
	if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
		ez_need(NULL);
}

/* A misspelt name would cost a whole job. One that this node cannot count is merely dropped. */
static int pass_events(const struct ez_names *events)
{
	char *lines = NULL;

	for (size_t i = 0; i < events->count; i++) {
		struct ez_event *event = NULL;
		struct ez_failure failure;
		ez_lock();
		int code = ez_resolve(events->names[i], NULL, &event, &failure);
		ez_unlock();
		free(event);
		if (code == EZPM_ERR_UNKNOWN_EVENT || code == EZPM_ERR_ARGUMENT) {
			free(lines);
			ez_error("%s", ez_sentence(&failure).text);
			return EZ_EXIT_USAGE;
		}
		ez_append(&lines, "%s%s", i ? "\n" : "", events->names[i]);
	}
	set_variable(REC_ENV_EXTRAS, lines);
	free(lines);
	return 0;
}

/* Returns 0 or an errno. */
static int try_writing(const char *folder, const char *launch)
{
	char *path = ez_format("%s/.ezpm-probe-%s", folder, launch);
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
	char *path = ez_need(strdup(folder));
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

static int pass_folder(const struct request *request)
{
	char absolute[PATH_MAX];
	int error = make_folder(request->folder);

	if (!error && !realpath(request->folder, absolute))
		error = errno;
	if (!error && strlen(absolute) > PATH_MAX - NAME_MAX)
		error = ENAMETOOLONG;
	if (!error)
		error = try_writing(absolute, request->launch);
	if (error)
		return ez_error("cannot write to the folder '%s': %s; choose another with -o",
				request->folder, strerror(error));
	set_variable(REC_ENV_FOLDER, absolute);
	return 0;
}

/* In the build tree, in an installation that has been moved, or where make install put it. */
static bool find_module(const char *name, char path[PATH_MAX])
{
	static const char *const places[] = {".", ".libs", "../lib/ezpm", "../lib64/ezpm"};
	char own[PATH_MAX], *slash = realpath("/proc/self/exe", own) ? strrchr(own, '/') : NULL;
	const char *sources = EZ_SOURCE_DIR; /* a folder beside the modules */
	size_t count = sizeof(places) / sizeof(*places);
	bool found = false;

	for (size_t i = slash ? 0 : count; !found && i <= count; i++) {
		char *candidate =
			i < count
				? ez_format("%.*s/%s/%s", (int)(slash - own), own, places[i], name)
				: ez_format("%.*s/%s", (int)(strrchr(sources, '/') - sources),
					    sources, name);
		found = realpath(candidate, path) != NULL;
		free(candidate);
	}
	return found;
}

static int pass_recorder(void)
{
	const char *others = getenv("LD_PRELOAD");
	char path[PATH_MAX];

	if (!find_module("recorder.so", path))
		return ez_error("recorder.so is missing from the installation; run make install");
	if (strpbrk(path, " :"))
		return ez_error("LD_PRELOAD cannot name '%s'; install libezpm under a path "
				"without spaces and colons",
				path);
	char *list = others && *others ? ez_format("%s:%s", others, path) : NULL;
	set_variable("LD_PRELOAD", list ? list : path);
	free(list);
	return 0;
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

static int pass_pcp(const struct request *request)
{
	char module[PATH_MAX], absolute[PATH_MAX];

	set_variable(REC_ENV_PCP_MODULE, NULL);
	if (!request->pcp)
		return 0;
	if (!find_module("recorder-pcp.so", module))
		return ez_error("this build has no --pcp; install libpcp-mmv1-dev and "
				"libpcp3-dev (or pcp-libs-devel), and build libezpm again");
	void *loaded = dlopen(module, RTLD_NOW);
	const struct rec_publisher *publisher = loaded ? dlsym(loaded, REC_PUBLISHER) : NULL;
	if (!publisher)
		return ez_error("cannot load PCP: %s; install its libraries", dlerror());

	char *folder = pcp_folder(publisher);
	if (!folder)
		return ez_error("PCP is not set up here: install it, or set PCP_TMP_DIR");
	int error = realpath(folder, absolute) ? try_writing(absolute, request->launch) : errno;
	if (error) {
		ez_error("cannot write to PCP's folder '%s': %s; as root, create it with "
			 "mode 1777, or else set PCP_TMP_DIR",
			 folder, strerror(error));
	} else {
		set_variable(REC_ENV_PCP_MODULE, module);
		set_variable(REC_ENV_PCP_FOLDER, absolute);
	}
	free(folder);
	return error ? EZ_EXIT_NO : 0;
}

/* For a program that was not found. */
static const char *advice(const struct request *request, char **command)
{
	if (!strchr(command[0], '/') && access(command[0], X_OK) == 0)
		return "; put ./ before the name of a program in this folder";
	if (strchr(command[0], '='))
		return "; set variables before 'ezpm record', or through env";
	if (!strchr(command[0], '/') && request->events.count > 0 && command[1])
		return "; if it is an event, join it to the others with a comma";
	return "";
}

static int run(struct request *request, char **command)
{
	const char *obstacle = rec_obstacle(command[0]);
	uint64_t chance;
	int status;

	if (obstacle)
		return ez_error("'%s' %s", command[0], obstacle);
	if (getrandom(&chance, sizeof(chance), 0) < 0)
		return ez_error("cannot get a random number: %s", strerror(errno));
	snprintf(request->launch, sizeof(request->launch), "%016" PRIx64, chance);
	if ((status = pass_events(&request->events)) || (status = pass_recorder()) ||
	    (status = pass_pcp(request)) || (status = pass_folder(request)))
		return status;
	set_variable(REC_ENV_LAUNCH, request->launch);
	set_variable(REC_ENV_DEPTH, request->depth);

	execvp(command[0], command);
	int error = errno;
	ez_error("cannot run '%s': %s%s", command[0], strerror(error),
		 error == ENOENT ? advice(request, command) : "");
	return error == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN;
}

int ez_record_main(int argc, char **argv)
{
	struct request request = {.folder = EZ_DEFAULT_FOLDER};
	int status = parse(argc, argv, &request);

	if (!status)
		status = request.help ? help() : run(&request, argv + optind);
	ez_names_free(&request.events);
	return status;
}
