#include "roofline/topology.h"

#include <sched.h>
#include <stdio.h>

#include "common/lists.h"
#include "lib/tool.h"

/* The first number in a file of a CPU's folder in sysfs; -1 if there is none. */
static long read_number(unsigned cpu, const char *folder, const char *name)
{
	EZ_AUTO char *path = ez_format("/sys/devices/system/cpu/cpu%u/%s/%s", cpu, folder, name);
	FILE *file = fopen(path, "re");
	char text[32], *end = text;
	const long number = file && fgets(text, sizeof(text), file) ? strtol(text, &end, 10) : 0;

	if (file)
		fclose(file);
	return end > text ? number : -1;
}

/* Stores the first CPU of each cache too, which tells the caches of one level apart. */
static void find_caches(struct ez_placement *place, long first_cpus[EZ_CACHE_LEVELS])
{
	/* The kernel lists a level's data cache before its instruction cache. */
	for (int index = 0; index < 2 * EZ_CACHE_LEVELS; index++) {
		EZ_AUTO char *folder = ez_format("cache/index%d", index);
		const long level = read_number(place->cpu, folder, "level") - 1;
		const long kibibytes = read_number(place->cpu, folder, "size");

		if (level >= 0 && level < EZ_CACHE_LEVELS && kibibytes > 0 &&
		    !place->caches[level].size) {
			place->caches[level].size = (size_t)kibibytes * 1024;
			first_cpus[level] = read_number(place->cpu, folder, "shared_cpu_list");
		}
	}
}

static void share_caches(struct ez_placement *places, unsigned count)
{
	struct first_cpus {
		long of[EZ_CACHE_LEVELS];
	} *first = EZ_ZEROED(count, struct first_cpus);

	for (unsigned i = 0; i < count; i++)
		find_caches(&places[i], first[i].of);
	for (unsigned i = 0; i < count; i++) {
		for (int level = 0; level < EZ_CACHE_LEVELS; level++) {
			size_t users = 1;

			for (unsigned other = 0; other < count; other++)
				users += other != i && first[other].of[level] == first[i].of[level];
			places[i].caches[level].share = places[i].caches[level].size / users;
		}
	}
	free(first);
}

struct ez_placement *ez_place_threads(unsigned *threads)
{
	cpu_set_t allowed[EZ_MAX_CPUS / CPU_SETSIZE] = {0};
	EZ_AUTO unsigned *cores = NULL, *siblings = NULL;
	unsigned core_count = 0, sibling_count = 0;
	bool has_core[EZ_MAX_CPUS] = {0};

	if (sched_getaffinity(0, sizeof(allowed), allowed) < 0)
		CPU_SET_S(0, sizeof(allowed), allowed);
	for (unsigned cpu = 0; cpu < EZ_MAX_CPUS; cpu++) {
		if (!CPU_ISSET_S(cpu, sizeof(allowed), allowed))
			continue;
		const long first = read_number(cpu, "topology", "thread_siblings_list");
		const long core = first >= 0 && first < cpu ? first : cpu;

		if (has_core[core])
			*EZ_APPEND(siblings, sibling_count) = cpu;
		else
			*EZ_APPEND(cores, core_count) = cpu;
		has_core[core] = true;
	}
	if (*threads > core_count + sibling_count)
		*threads = core_count + sibling_count;

	struct ez_placement *places = EZ_ZEROED(*threads, struct ez_placement);
	const unsigned on_cores = *threads < core_count ? *threads : core_count;
	for (unsigned i = 0; i < on_cores; i++)
		places[i].cpu = cores[i * core_count / on_cores];
	for (unsigned i = 0; i < sibling_count && on_cores + i < *threads; i++)
		places[on_cores + i].cpu = siblings[i];
	share_caches(places, *threads);
	return places;
}
