#include "record/identity.h"

#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

void rec_identify(struct rec_identity *identity, const char *launch)
{
	rec_job_identify(&identity->job, launch);
	gethostname(identity->host, sizeof(identity->host) - 1);
}

void rec_stamp(struct rec_identity *identity)
{
	struct stat status;

	identity->started_ns = rec_nanoseconds(CLOCK_REALTIME);
	if (getrandom(&identity->id, sizeof(identity->id), GRND_NONBLOCK) < 0)
		identity->id = (uint64_t)getpid() << 32 ^ identity->started_ns;
	identity->pid = getpid();
	identity->parent = getppid();
	identity->pid_namespace = stat("/proc/self/ns/pid", &status) == 0 ? status.st_ino : 0;
}

struct rec_binary rec_describe_binary(const char *path, const unsigned char *build_id, size_t size)
{
	struct rec_binary binary = {.size = REC_UNKNOWN, .modified = REC_UNKNOWN};
	struct stat status;

	for (size_t i = 0; i < size; i++)
		sprintf(binary.build_id + 2 * i, "%02x", build_id[i]);
	if (stat(path, &status) == 0) {
		binary.size = status.st_size;
		binary.modified = status.st_mtime;
	}
	return binary;
}
