#include "record/pcp/mapped.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pcp/mmv_dev.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "ezpm_"

/*
 * The cluster is part of each metric's id. Left to the agent, it would shift as other processes
 * come and go, and pmlogger would mix ranks up. Instance domains have room for 11 bits of it, and
 * programs that choose their own tend to take low ones.
 */
#define FIRST_CLUSTER 1024
#define CLUSTERS 1024

#define LOCK_ATTEMPTS 50
#define LOCK_PAUSE_US 2000

static void unmap(struct rec_mapping *mapping)
{
	if (!mapping->address)
		return;
	/* The agent may miss a change to the folder, but not one to the generation. */
	((volatile mmv_disk_header_t *)mapping->address)->g2 = 0;
	munmap(mapping->address, mapping->size);
	mapping->address = NULL;
}

/* The library writes through a mapping, where a full disk would raise SIGBUS. */
static int check_room(const char *path, unsigned metrics, unsigned regions)
{
	size_t strings = 5 * (size_t)metrics + 2 * (size_t)regions + 8; /* and their entries */
	size_t values = (size_t)metrics * regions;
	size_t size = strings * MMV_STRINGMAX + values * sizeof(mmv_disk_value_t);

	unlink(path);
	int fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	if (fd < 0)
		return errno;
	int error = posix_fallocate(fd, 0, (off_t)size);
	close(fd);
	unlink(path);
	return error;
}

/* A collector that was killed has left its files. */
static bool is_orphan(const char *name)
{
	char *end;

	name += *name == '.';
	if (strncmp(name, PREFIX, strlen(PREFIX)) != 0)
		return false;
	long pid = strtol(name + strlen(PREFIX), &end, 10);
	return !*end && pid > 0 && pid <= INT_MAX && kill((pid_t)pid, 0) != 0 && errno == ESRCH;
}

static int cluster_in(DIR *folder, const char *name)
{
	mmv_disk_header_t header;
	int fd = openat(dirfd(folder), name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);

	if (fd < 0)
		return 0;
	bool whole = read(fd, &header, sizeof(header)) == sizeof(header);
	close(fd);
	return whole ? header.cluster : 0;
}

/* Returns 0 if there is none. */
static int free_cluster(DIR *folder, pid_t pid)
{
	bool taken[CLUSTERS] = {false};

	for (const struct dirent *entry; (entry = readdir(folder));) {
		if (is_orphan(entry->d_name)) {
			unlinkat(dirfd(folder), entry->d_name, 0);
			continue;
		}
		int cluster = cluster_in(folder, entry->d_name);
		if (cluster >= FIRST_CLUSTER && cluster < FIRST_CLUSTER + CLUSTERS)
			taken[cluster - FIRST_CLUSTER] = true;
	}
	/* From the pid on, so that the next job does not take up the last one's ids. */
	for (int step = 0; step < CLUSTERS; step++) {
		int choice = (pid + step) % CLUSTERS;
		if (!taken[choice])
			return FIRST_CLUSTER + choice;
	}
	return 0;
}

/* Never waits for long: the lock's holder may have been stopped. */
static bool lock(DIR *folder)
{
	for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
		if (flock(dirfd(folder), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			return true;
		usleep(LOCK_PAUSE_US);
	}
	return false;
}

/* Under the folder's lock, so that a search for a free cluster sees each file. */
static int put_in_place(struct rec_mapped *file, const char *folder_path, const char *draft_path,
			volatile mmv_disk_header_t *draft)
{
	DIR *folder = opendir(folder_path);
	int error = EBUSY;

	if (!folder)
		return errno;
	if (lock(folder)) {
		draft->cluster = file->cluster ? file->cluster : free_cluster(folder, file->pid);
		if (!draft->cluster)
			error = EUSERS;
		else
			error = rename(draft_path, file->path) == 0 ? 0 : errno;
	}
	closedir(folder);
	if (!error)
		file->cluster = draft->cluster;
	return error;
}

void rec_mapped_store(const struct rec_mapped *file, const uint64_t *totals)
{
	for (unsigned i = 0; i < file->value_count; i++)
		if (file->values[i])
			*(volatile uint64_t *)&file->values[i]->ull = totals[i];
}

/* The new file stays hidden while its values are filled in, so nobody sees a total at zero. */
int rec_mapped_replace(struct rec_mapped *file, const char *folder, const mmv_metric2_t *metrics,
		       unsigned metric_count, const mmv_indom2_t *regions, const uint64_t *totals)
{
	const mmv_stats_flags_t flags = MMV_FLAG_NOPREFIX | MMV_FLAG_PROCESS | MMV_FLAG_SENTINEL;
	char draft_path[PATH_MAX];
	struct stat status;

	snprintf(file->path, sizeof(file->path), "%s/" PREFIX "%d", folder, file->pid);
	snprintf(draft_path, sizeof(draft_path), "%s/." PREFIX "%d", folder, file->pid);
	int error = check_room(draft_path, metric_count, regions->count);
	if (error)
		return error;
	void *draft = mmv_stats2_init(draft_path, 0, flags, metrics, (int)metric_count, regions, 1);
	if (!draft || stat(draft_path, &status) != 0) {
		error = errno ? errno : EIO;
		unlink(draft_path);
		return error;
	}
	/* The agent drops the metrics once this process is gone, and that must be the program. */
	((volatile mmv_disk_header_t *)draft)->process = file->pid;

	file->value_count = metric_count * regions->count;
	for (unsigned i = 0; i < file->value_count; i++) {
		const mmv_metric2_t *metric = &metrics[i / regions->count];
		const unsigned region = i % regions->count;
		file->values[i] =
			metric->indom || region == 0
				? mmv_lookup_value_desc(draft, metric->name,
							regions->instances[region].external)
				: NULL;
	}
	rec_mapped_store(file, totals);

	struct rec_mapping mapping = {draft, (size_t)status.st_size};
	if ((error = put_in_place(file, folder, draft_path, draft))) {
		unlink(draft_path);
		unmap(&mapping);
		return error;
	}
	unmap(&file->mapping);
	file->mapping = mapping;
	return 0;
}

void rec_mapped_remove(struct rec_mapped *file)
{
	if (file->mapping.address)
		unlink(file->path);
	unmap(&file->mapping);
	file->cluster = 0;
}
