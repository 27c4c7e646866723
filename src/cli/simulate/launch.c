/* Starting the simulator, which is a Valgrind tool. */
#include "config.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cli/installed.h"
#include "cli/simulate/simulation.h"
#include "common/lists.h"
#include "common/messages.h"
#include "lib/tool.h"

#ifndef HAVE_SIMULATOR
#define EZ_VALGRIND_PLATFORM "none"
#define EZ_VALGRIND_DIR ""
#endif

#define LEVELS 3
#define KIB UINT64_C(1024)
#define MIB (KIB * KIB)
#define SMALLEST_CACHE (4 * KIB)
#define LARGEST_CACHE (1024 * MIB)
#define LARGEST_STACK (4096 * MIB)

/* 0 unless it is a number with a unit, as in 32K, 1 MiB or 1.25mb. */
static uint64_t take_size(const char **text)
{
	char *end;
	const double number = strtod(*text, &end);
	const char *rest = end + strspn(end, " \t"), *units = "kmg";
	const char *unit = *rest ? strchr(units, ez_lower_character(*rest)) : NULL;
	const double size = number * (double)(unit ? KIB << 10 * (unit - units) : 1);

	rest += unit != NULL;
	rest += ez_after(rest, "ib") ? 2 : ez_after(rest, "b") ? 1 : 0;
	*text = rest + strspn(rest, " \t\r\n");
	return size >= (double)SMALLEST_CACHE && size <= (double)LARGEST_CACHE ? (uint64_t)size : 0;
}

const char *ez_caches_option(const char *text)
{
	static char *canonical;
	const char *rest = text;
	uint64_t previous = 0;

	free(canonical);
	canonical = NULL;
	for (int level = 0; level < LEVELS; level++) {
		const uint64_t size = take_size(&rest);
		if (!size || size % KIB || *rest++ != (level < LEVELS - 1 ? ',' : 0))
			ez_usage_error("--caches takes three sizes in whole K, from 4K to 1G, as "
				       "in " EZ_DEFAULT_CACHES "; not '%s'",
				       text);
		if (size < previous)
			ez_usage_error("--caches takes the smallest size first; not '%s'", text);
		ez_append(&canonical, "%s%" PRIu64 "%c", level ? "," : "",
			  size / (size % MIB ? KIB : MIB), size % MIB ? 'K' : 'M');
		previous = size;
	}
	return canonical;
}

static const char *tool_path(void)
{
	static char *path;

	return path ? path : (path = ez_find_installed("ezpm-" EZ_VALGRIND_PLATFORM));
}

const char *ez_simulator_obstacle(void)
{
#if !defined(__x86_64__) && !defined(__aarch64__)
	return "the simulator runs only on x86-64 and arm64";
#elif !defined(HAVE_SIMULATOR)
	return "this ezpm was built without its simulator. Install the packages valgrind and "
	       "pkgconf (and valgrind-devel on Fedora and RHEL), then configure and build again";
#else
	if (ez_is_simulated())
		return "this process is simulated already. Leave out the outer 'ezpm simulate'";
	if (!tool_path())
		return "the simulator is not installed. Install the package ezpm-simulator";
	if (access(EZ_VALGRIND_DIR "/vgpreload_core-" EZ_VALGRIND_PLATFORM ".so", R_OK) != 0)
		return "the simulator needs Valgrind's files in " EZ_VALGRIND_DIR
		       ". Install the package valgrind";
	return NULL;
#endif
}

bool ez_can_simulate(void)
{
	const char *obstacle = ez_simulator_obstacle();

	if (obstacle)
		ez_error("%s", obstacle);
	return !obstacle;
}

/* Valgrind's own launcher finds only the tools that came with it, so ezpm takes its place. */
int ez_exec_simulator(char **arguments)
{
	if (!ez_can_simulate())
		return EZ_EXIT_NO;
	setenv("VALGRIND_LAUNCHER", ez_own_path(), 1);
	setenv("VALGRIND_LIB", EZ_VALGRIND_DIR, 1);
	execv(tool_path(), arguments);
	return ez_cannot_run(tool_path(), errno, "");
}

/* Threads run one at a time, so one that spins would count a whole time slice of waiting. */
static void stop_spinning(void)
{
	if (!getenv("GOMP_SPINCOUNT") && !getenv("KMP_BLOCKTIME") && !getenv("KMP_LIBRARY"))
		setenv("OMP_WAIT_POLICY", "passive", 0);
}

/* Valgrind would stop at 16 MB, whatever 'ulimit -s' says. */
static uint64_t stack_size(void)
{
	struct rlimit stack = {0};

	getrlimit(RLIMIT_STACK, &stack);
	return stack.rlim_cur < LARGEST_STACK ? stack.rlim_cur : LARGEST_STACK;
}

int ez_exec_simulated(const struct ez_simulation *simulation, char *const *program)
{
	static const char *const always[] = {
		"ezpm",
		EZ_TOOL_OPTION,
		"--command-line-only=yes", /* the user's settings are for other tools */
		"--trace-children=yes",
		"--vgdb=no",
		"--log-fd=-1",	    /* the tool itself says what the user must know */
		"--fair-sched=yes", /* or a thread that spins can starve the others */
		"--max-threads=4096",
#ifdef __aarch64__
		/* Counting between an exclusive load and its store could fail the store forever. */
		"--sim-hints=fallback-llsc",
#endif
	};
	EZ_AUTO_NAMES words = {0};

	EZ_AUTO char *path = ez_find_program(program[0]);
	if (!path)
		return ez_cannot_run(program[0], errno, "");

	for (size_t i = 0; i < sizeof(always) / sizeof(*always); i++)
		ez_names_add(&words, always[i]);
	ez_names_format(&words, "--main-stacksize=%" PRIu64, stack_size());
	if (simulation->caches)
		ez_names_format(&words, "--caches=%s", simulation->caches);
	if (simulation->models)
		ez_names_add(&words, "--models=yes");
	if (simulation->functions)
		ez_names_add(&words, "--functions=yes");
	if (simulation->totals)
		ez_names_format(&words, "--totals=%s", simulation->totals);
	ez_names_add(&words, "--");
	while (*program)
		ez_names_add(&words, *program++);
	EZ_APPEND(words.names, words.count); /* the null that ends them */

	stop_spinning();
	return ez_exec_simulator(words.names);
}
