#include "record/recorder/openmp.h"

#include <dlfcn.h>
#include <string.h>

#include "common/openmp_libraries.h"
#include "record/recorder/log.h"
#include "record/recorder/sites.h"
#include "record/recorder/state.h"

extern int omp_get_level(void) __attribute__((weak));
extern int omp_get_thread_num(void) __attribute__((weak));
extern int PMPI_Init(int *argc, char ***argv) __attribute__((weak));

typedef int question(void);

/* For a runtime that came with dlopen, after the references above were bound. */
static question *_Atomic loaded_level, *_Atomic loaded_number;
static atomic_bool has_runtime;

/* MPI libraries leave some threads to their transports. */
static const char *const mpi_libraries[] = {
	"libmpi*", "libopen-pal*", "libopen-rte*", "libpmi*", "mca_*", "libucs*",
	"libucp*", "libuct*",	   "libfabric*",   "libpsm*", NULL};

static void examine_runtime(const char *path)
{
	if (rec_log_head())
		rec_log_head()->openmp_spins = ez_openmp_spins(basename(path));
	void *runtime = omp_get_level ? NULL : dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
	if (runtime) {
		loaded_level = (question *)dlsym(runtime, "omp_get_level");
		loaded_number = (question *)dlsym(runtime, "omp_get_thread_num");
	}
}

enum rec_role rec_role_of(const void *start_routine)
{
	static REC_THREAD_LOCAL const void *last;
	static REC_THREAD_LOCAL enum rec_role role;

	if (start_routine == last)
		return role;
	const char *path = rec_library_at(start_routine);
	last = start_routine;
	role = ez_matches_any(basename(path), mpi_libraries) ? REC_MPI : REC_OTHER;
	if (ez_is_openmp_library(basename(path))) {
		role = REC_OPENMP;
		if (!atomic_exchange(&has_runtime, true))
			examine_runtime(path);
	}
	return role;
}

void rec_describe_runtimes(struct rec_head *head)
{
	head->uses_mpi = PMPI_Init != NULL;
	head->openmp_spins = omp_get_level &&
			     ez_openmp_spins(basename(rec_library_at((const void *)omp_get_level)));
}

static int ask(question *linked, question *loaded)
{
	if (linked)
		return linked();
	return loaded ? loaded() : 0;
}

int rec_openmp_level(void)
{
	return ask(omp_get_level, loaded_level);
}

int rec_openmp_number(void)
{
	return ask(omp_get_thread_num, loaded_number);
}
