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

static void retire(struct rec_mapping *mapping)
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

int rec_mapped_draft(struct rec_mapped *file, const char *folder, const mmv_metric2_t *metrics,
		     unsigned metric_count, const mmv_indom2_t *regions)
{
	const mmv_stats_flags_t flags = MMV_FLAG_NOPREFIX | MMV_FLAG_PROCESS | MMV_FLAG_SENTINEL;
	struct stat status;

	snprintf(file->path, sizeof(file->path), "%s/" PREFIX "%d", folder, file->pid);
	snprintf(file->draft_path, sizeof(file->draft_path), "%s/." PREFIX "%d", folder, file->pid);
	int error = check_room(file->draft_path, metric_count, regions->count);
	if (error)
		return error;
	void *address =
		mmv_stats2_init(file->draft_path, 0, flags, metrics, (int)metric_count, regions, 1);
	if (!address || stat(file->draft_path, &status) != 0) {
		error = errno ? errno : EIO;
		unlink(file->draft_path);
		return error;
	}
	/* The agent drops the metrics once this process is gone, and that must be the program. */
	((volatile mmv_disk_header_t *)address)->process = file->pid;
	file->draft = (struct rec_mapping){address, (size_t)status.st_size};
	return 0;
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
static int put_in_place(struct rec_mapped *file, DIR *folder)
{
	int cluster = file->cluster ? file->cluster : free_cluster(folder, file->pid);

	if (!cluster)
		return EUSERS;
	((volatile mmv_disk_header_t *)file->draft.address)->cluster = cluster;
	if (rename(file->draft_path, file->path) != 0)
		return errno;
	file->cluster = cluster;
	return 0;
}

int rec_mapped_show_draft(struct rec_mapped *file, const char *folder_path)
{
	DIR *folder = opendir(folder_path);
	int error = folder ? EBUSY : errno;

	if (folder) {
		if (lock(folder))
			error = put_in_place(file, folder);
		flock(dirfd(folder), LOCK_UN);
		closedir(folder);
	}
	if (error) {
		unlink(file->draft_path);
		retire(&file->draft);
		return error;
	}
	retire(&file->present);
	file->present = file->draft;
	file->draft.address = NULL;
	return 0;
}

void rec_mapped_remove(struct rec_mapped *file)
{
	if (file->present.address)
		unlink(file->path);
	retire(&file->present);
	file->cluster = 0;
}
