/* energy: microjoules for each zone of the kernel's powercap class, which is where RAPL shows. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <ezpm_source.h>

#include "descriptor.h"

#ifndef POWERCAP
#define POWERCAP "/sys/class/powercap"
#endif

#ifndef CPUINFO
#define CPUINFO "/proc/cpuinfo"
#endif

#define MAX_ZONES 1024
#define USUAL_DRIVER "intel-rapl" /* AMD's counters have this name too */

/* No zone is taken to draw more than this, which tells how soon its counter can come round. */
#define MOST_WATTS 1000
#define MOST_PLATFORM_WATTS 5000

/* A zone keeps its place for good, since that is its event's code. */
static struct zone {
	char folder[48]; /* DRIVER:N, or DRIVER:N:M for a part of that one */
	char name[128];
	uint64_t range;
	bool is_one_core; /* though Linux calls it "core", as it does all of an Intel package's */
} zones[MAX_ZONES];
static unsigned zone_count;

/* Added to a zone's place, for the name that promises all its cores. */
#define ALL_CORES MAX_ZONES

struct energy {
	unsigned count;
	struct descriptor files[];
};

static int open_attribute(const char *folder, const char *attribute)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), POWERCAP "/%s/%s", folder, attribute);
	return open(path, O_RDONLY | O_CLOEXEC);
}

static long read_attribute(struct ezpm_host *host, const char *folder, const char *attribute,
			   char *text, size_t size)
{
	int fd = open_attribute(folder, attribute);
	if (fd < 0)
		return -errno;

	long length = host->read_text(fd, text, size);
	close(fd);
	return length;
}

static bool parse_number(const char *text, uint64_t *number)
{
	char *end;

	*number = strtoull(text, &end, 10);
	return *text >= '0' && *text <= '9' && !*end;
}

static const struct zone *find_zone(const char *folder, size_t length)
{
	for (const struct zone *zone = zones; zone < zones + zone_count; zone++)
		if (strncmp(zone->folder, folder, length) == 0 && !zone->folder[length])
			return zone;
	return NULL;
}

/* package-0, package-0.dram, intel-rapl-mmio.package-0; a second psys is psys-1. */
static void name_zone(struct zone *zone, const char *own_name)
{
	int stem = (int)(strrchr(zone->folder, ':') - zone->folder);
	const struct zone *parent = find_zone(zone->folder, (size_t)stem);
	char name[100];

	if (parent)
		snprintf(name, sizeof(name), "%.64s.%.31s", parent->name, own_name);
	else if (stem == strlen(USUAL_DRIVER) && strstr(zone->folder, USUAL_DRIVER))
		snprintf(name, sizeof(name), "%s", own_name);
	else
		snprintf(name, sizeof(name), "%.*s.%s", stem, zone->folder, own_name);
	for (char *at = name; *at; at++)
		if (*at <= ' ' || *at > '~' || strchr(":,/", *at))
			*at = '-';

	unsigned copies = 0;
	snprintf(zone->name, sizeof(zone->name), "%s", name);
	for (const struct zone *other = zones; other < zone; other++)
		if (strcasecmp(other->name, zone->name) == 0)
			snprintf(zone->name, sizeof(zone->name), "%s-%u", name, ++copies);
}

/* There each core has a register of its own, and the driver reads that of the package's first. */
static bool is_amd(struct ezpm_host *host)
{
	char text[128] = "";
	int fd = open(CPUINFO, O_RDONLY | O_CLOEXEC);

	if (fd >= 0) {
		host->read_text(fd, text, sizeof(text));
		close(fd);
	}
	return strstr(text, "AuthenticAMD") || strstr(text, "HygonGenuine");
}

static int add_zone(struct ezpm_host *host, const char *folder)
{
	struct zone *zone = &zones[zone_count];
	char name[32] = "", range[32] = "";

	if (!strchr(folder, ':') || find_zone(folder, strlen(folder)))
		return 0;
	if (zone_count == MAX_ZONES || strlen(folder) >= sizeof(zone->folder))
		return host->fail(host, EZPM_ERR_UNSUPPORTED, "it has no room for zone %s", folder);

	long length = read_attribute(host, folder, "max_energy_range_uj", range, sizeof(range));
	if (length == -ENOENT)
		return 0; /* this zone limits power, and has no energy counter */
	if (length >= 0)
		length = read_attribute(host, folder, "name", name, sizeof(name));
	if (length < 0)
		return host->fail_errno(host, (int)length, "read a zone in " POWERCAP);
	if (!*name || !parse_number(range, &zone->range) || !zone->range)
		return 0;

	stpcpy(zone->folder, folder);
	zone->is_one_core = strcmp(name, "core") == 0 && is_amd(host);
	name_zone(zone, name);
	zone_count++;
	return 0;
}

/* Zones are numbered in hexadecimal, and a zone's name is shorter than those of its parts. */
static int by_number(const struct dirent **first, const struct dirent **second)
{
	int longer = (int)strlen((*first)->d_name) - (int)strlen((*second)->d_name);

	return longer ? longer : strcmp((*first)->d_name, (*second)->d_name);
}

static int find_zones(struct ezpm_host *host)
{
	struct dirent **entries;
	int count = scandir(POWERCAP, &entries, NULL, by_number);
	int error = 0;

	if (count < 0)
		return errno == ENOENT ? 0 : host->fail_errno(host, errno, "list " POWERCAP);
	for (int index = 0; index < count; index++) {
		if (!error)
			error = add_zone(host, entries[index]->d_name);
		free(entries[index]);
	}
	free(entries);
	return error;
}

static int describe_zone(struct ezpm_host *host, unsigned index)
{
	const struct zone *zone = &zones[index];
	uint64_t watts = strstr(zone->name, "psys") ? MOST_PLATFORM_WATTS : MOST_WATTS;
	uint64_t safe_us = zone->range / watts;
	char name[sizeof(zone->name) + 1], description[128];
	struct ezpm_source_event event = {
		.name = zone->name,
		.description = description,
		.unit = "microjoules",
		.scope = EZPM_SCOPE_NODE,
		.code = zone->is_one_core ? ALL_CORES + index : index,
		.wraps_after = zone->range,
		.safe_ns = safe_us < UINT64_MAX / 1000 ? safe_us * 1000 + 1 : UINT64_MAX,
	};

	snprintf(description, sizeof(description), "Energy used in powercap zone %.47s",
		 zone->folder);
	int error = host->add_event(host, &event);
	if (error || !zone->is_one_core)
		return error;
	snprintf(name, sizeof(name), "%.*sfirst-core",
		 (int)(strstr(zone->name, "core") - zone->name), zone->name);
	event.name = name;
	event.description = "Energy used by the package's first core alone, whatever runs on it";
	event.code = index;
	return host->add_event(host, &event);
}

static int energy_describe(struct ezpm_host *host)
{
	int error = find_zones(host);

	if (!error && !zone_count)
		return host->fail(host, EZPM_ERR_UNSUPPORTED,
				  "there is no energy counter in " POWERCAP
				  "; on Intel and AMD hardware, modprobe intel_rapl_msr adds them, "
				  "but virtual machines and containers seldom show any");
	for (unsigned index = 0; index < zone_count && !error; index++)
		error = describe_zone(host, index);
	return error;
}

static void energy_close(void *state)
{
	struct energy *energy = state;

	while (energy->count)
		close_descriptor(&energy->files[--energy->count]);
	free(energy);
}

static int explain_open(struct ezpm_host *host, const char *folder, int error)
{
	if (error == EACCES)
		return host->fail(
			host, EZPM_ERR_PERMISSION,
			"only root may read " POWERCAP "/%s/energy_uj, as is usual since "
			"Linux 5.10; an administrator can open it to a group with chgrp and "
			"chmod g+r",
			folder);
	if (error == ENOENT)
		return host->fail(host, EZPM_ERR_UNSUPPORTED, POWERCAP "/%s has no energy_uj",
				  folder);
	return host->fail_errno(host, error, "open a zone's energy_uj");
}

static int energy_open(struct ezpm_host *host, const struct ezpm_source_event *const *events,
		       unsigned count, void **state)
{
	for (unsigned index = 0; index < count; index++)
		if (events[index]->code >= ALL_CORES)
			return host->fail(host, EZPM_ERR_UNSUPPORTED,
					  "on AMD this zone has one core's energy, and not that of "
					  "all; count the package, or write first-core for core");

	struct energy *energy = malloc(sizeof(*energy) + count * sizeof(*energy->files));
	if (!energy)
		return host->fail_errno(host, ENOMEM, "open the zones");
	for (energy->count = 0; energy->count < count; energy->count++) {
		const char *folder = zones[events[energy->count]->code].folder;
		int error = keep_descriptor(open_attribute(folder, "energy_uj"),
					    &energy->files[energy->count]);
		if (error) {
			energy_close(energy);
			return explain_open(host, folder, error);
		}
	}
	*state = energy;
	return 0;
}

static int energy_read(struct ezpm_host *host, void *state, uint64_t *values)
{
	const struct energy *energy = state;
	char text[32];

	for (unsigned index = 0; index < energy->count; index++) {
		const struct descriptor *file = &energy->files[index];
		long length = is_still_ours(file) ? host->read_text(file->fd, text, sizeof(text))
						  : -EBADF;
		if (length < 0)
			return host->fail_errno(host, (int)length, "read a zone's energy_uj");
		if (!parse_number(text, &values[index]))
			return host->fail(host, EZPM_ERR_SYSTEM,
					  "a zone's energy_uj holds \"%s\", not a number", text);
	}
	return 0;
}

const struct ezpm_source ezpm_source = {EZPM_SOURCE_VERSION, energy_describe, energy_open,
					energy_read, energy_close};
