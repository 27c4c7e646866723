/* ezpm record: checks what it can before the program starts, and tells the marks where to go. */
#include "cli/record/record.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/installed.h"
#include "cli/simulate/simulation.h"
#include "loader/loader.h"
#include "record/event_record.h"
#include "record/usage_events.h"

#define PADDED_FOLDER 256

/* A hardware event may open and yet read a false 0. Its trial would disturb the program. */
static int resolve(const struct rec_request *request, struct rec_total *total,
		   struct ez_failure *failure)
{
	if (rec_is_usage_event(total->name)) {
		if (!request->whole_run)
			ez_usage_error("only the whole run has %s; add --whole-run", total->name);
		return request->caches ? ez_fail(failure, EZPM_ERR_UNSUPPORTED,
						 "it would describe the simulator")
				       : 0;
	}
	if (request->caches)
		return ez_resolve_simulated(total->name, &total->event, failure);
	int code = ez_resolve(total->name, NULL, &total->event, failure);
	if (code == 0 && total->event->family == EZ_FAMILY_CORE &&
	    ez_trial_event(total->event, (struct ez_options){0}, failure) == EZ_REFUSED) {
		free(total->event);
		total->event = NULL;
		code = failure->code;
	}
	return code;
}

static const char *name_in_file(const struct rec_total *total)
{
	return total->event ? rec_event_name(total->event) : total->name;
}

static void add_total_once(struct rec_launch *launch, const struct rec_total *total)
{
	for (unsigned i = 0; i < launch->total_count; i++) {
		if (ez_same_name(name_in_file(&launch->totals[i]), name_in_file(total))) {
			free(total->event);
			return;
		}
	}
	launch->totals[launch->total_count++] = *total;
}

/* A misspelt name would cost a whole job. One that this node cannot count is merely dropped. */
static void choose_events(struct rec_launch *launch)
{
	const struct rec_request *request = launch->request;
	char **lines = &launch->event_lines;

	for (size_t i = 0; i < request->events.count; i++) {
		struct rec_total total = {.name = request->events.names[i]};
		struct ez_failure failure;
		const int code = resolve(request, &total, &failure);
		if (code && request->default_events)
			continue;
		if (code) {
			total.quality = REC_ABSENT;
			total.cause = ez_sentence(&failure);
		}
		if (code == EZPM_ERR_UNKNOWN_EVENT || code == EZPM_ERR_ARGUMENT) {
			ez_error("%s", total.cause.text);
			exit(EZ_EXIT_USAGE);
		}
		if (!rec_is_usage_event(total.name))
			ez_append(lines, "%s%s%s%s", *lines ? "\n" : "", total.name,
				  code ? "\t" : "", total.cause.text);
		add_total_once(launch, &total);
	}
	if (!*lines)
		*lines = ez_copy(request->caches ? "instructions" : "wall-clock");
}

static char *output_folder(const char *folder)
{
	int error = ez_make_folder(folder, 0777);
	char *absolute = error ? NULL : realpath(folder, NULL);

	if (!absolute)
		error = error ? error : errno;
	else if (strlen(absolute) > PATH_MAX - NAME_MAX)
		error = ENAMETOOLONG;
	if (error)
		exit(ez_error("cannot write to the folder '%s': %s; choose another with -o", folder,
			      strerror(error)));
	return absolute;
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

static void load_pcp(struct rec_collector *collector)
{
	char *module = ez_find_installed("recorder-pcp.so");

	if (!module)
		exit(ez_error("this build has no --pcp; install libpcp-mmv1-dev and "
			      "libpcp3-dev (or pcp-libs-devel), and build libezpm again"));
	void *loaded = dlopen(module, RTLD_NOW);
	collector->publisher = loaded ? dlsym(loaded, REC_PUBLISHER) : NULL;
	if (!collector->publisher)
		exit(ez_error("cannot load PCP: %s; install its libraries", dlerror()));
	free(module);

	char *folder = pcp_folder(collector->publisher);
	if (!folder)
		exit(ez_error("PCP is not set up here: install it, or set PCP_TMP_DIR"));
	collector->pcp_folder = realpath(folder, NULL);
	if (!collector->pcp_folder || access(folder, W_OK | X_OK) != 0)
		exit(ez_error("cannot write to PCP's folder '%s': %s; as root, create it with "
			      "mode 1777, or else set PCP_TMP_DIR",
			      folder, strerror(errno)));
	free(folder);
}

/* A null value removes what an outer ezpm record has left. */
static void set_variable(const char *name, const char *value)
{
	if ((value ? setenv(name, value, 1) : unsetenv(name)) != 0)
		ez_need(NULL);
}

/* The marks load the recorder. To see threads start, it must come before the C library. */
static void pass_recorder(const struct rec_request *request)
{
	const char *others = getenv("LD_PRELOAD");
	char *path = request->no_regions ? NULL : ez_find_installed("recorder.so");

	if (!path && !request->no_regions)
		exit(ez_error("recorder.so is missing from the installation; run make install"));
	set_variable(EZ_RECORDER_VARIABLE, path);
	struct rlimit limit;
	if ((path || ez_recording_parent()) && getrlimit(RLIMIT_LOCKS, &limit) == 0) {
		limit.rlim_cur = path ? EZ_RECORD_LIMIT + (rlim_t)getpid() : limit.rlim_max;
		setrlimit(RLIMIT_LOCKS, &limit);
	}
	if (path && request->all_threads) {
		if (strpbrk(path, " :"))
			exit(ez_error("--all-threads needs LD_PRELOAD, which cannot name '%s'; "
				      "install libezpm under a path without spaces and colons",
				      path));
		char *list = others && *others ? ez_format("%s:%s", others, path) : ez_copy(path);
		set_variable("LD_PRELOAD", list);
		free(list);
	}
	free(path);
}

/* Accounts, simulated events and perf's generic names are known to do without it. */
static bool may_need_libpfm(const struct rec_launch *launch)
{
	for (unsigned i = 0; i < launch->total_count; i++) {
		const struct ez_event *event = launch->totals[i].event;
		if (event && (event->family == EZ_FAMILY_PLUGIN || strstr(event->name, "::") ||
			      (event->term_count && event->terms->native.type >= PERF_TYPE_RAW)))
			return true;
	}
	return false;
}

static void set_up_collector(struct rec_launch *launch)
{
	const struct rec_request *request = launch->request;
	struct rec_collector *collector = &launch->collector;

	collector->settings = (struct rec_settings){.caller_depth = (unsigned)request->caller_depth,
						    .all_threads = request->all_threads,
						    .whole_run = request->whole_run,
						    .simulated = request->caches != NULL,
						    .needs_libpfm = may_need_libpfm(launch),
						    .only_regions = request->default_events &&
								    !request->all_threads};
	rec_stamp(&launch->identity);
	snprintf(collector->settings.launch, sizeof(collector->settings.launch), "%016" PRIx64,
		 launch->identity.id);
	rec_identify(&launch->identity, collector->settings.launch);
	collector->pid_namespace = launch->identity.pid_namespace;
	/* The whole run holds all that the program starts, even the ranks of a launcher. */
	collector->job = request->whole_run ? &launch->identity.job : NULL;
	if (request->pcp)
		load_pcp(collector);
	collector->members = rec_describe_launch(request);
	collector->folder = output_folder(request->folder);
}

/* Slashes pad it, since the size of the environment moves the stack, and with it some counts. */
static char *unreached_path(const struct rec_collector *collector)
{
	char *path = NULL;

	for (size_t length = strlen(collector->folder); length < PADDED_FOLDER; length++)
		ez_append(&path, "/");
	ez_append(&path, "%s/.unreached.%s", collector->folder, collector->settings.launch);
	return path;
}

int ez_record_main(int argc, char **argv)
{
	static struct rec_launch launch;

	launch.request = rec_parse_request(argc, argv);
	if (ez_is_simulated())
		return ez_error("cannot run inside the simulator; use 'ezpm record --simulate'");
	if (launch.request->caches && !ez_can_simulate())
		return EZ_EXIT_NO;
	rec_examine_program(launch.request->command[0], &launch.identity);
	choose_events(&launch);
	set_up_collector(&launch);
	pass_recorder(launch.request);
	rec_make_private_folder(&launch);
	launch.unreached_path = unreached_path(&launch.collector);
	set_variable(REC_ARENA_VARIABLE, launch.arena_path);
	set_variable(EZ_UNREACHED_VARIABLE, launch.unreached_path);

	struct rec_launch *shared = mmap(NULL, sizeof(launch), PROT_READ | PROT_WRITE,
					 MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	ez_need(shared == MAP_FAILED ? NULL : shared);
	return rec_run(memcpy(shared, &launch, sizeof(launch)));
}
