#include "common/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define THREADS_FIELD 20

size_t rec_read_proc(int pid, const char *name, char *text, size_t size)
{
	char path[64];

	snprintf(path, sizeof(path), "/proc/%d/%s", pid, name);
	int descriptor = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t length = descriptor < 0 ? 0 : read(descriptor, text, size - 1);
	if (descriptor >= 0)
		close(descriptor);
	length = length < 0 ? 0 : length;
	text[length] = '\0';
	return (size_t)length;
}

/* The name, in parentheses, may hold anything. The state and the parent follow it. */
bool rec_read_status(int pid, struct rec_status *status)
{
	char text[2048];

	rec_read_proc(pid, "stat", text, sizeof(text));
	const char *name_end = strrchr(text, ')');
	if (!name_end || strlen(name_end) < strlen(") S 1"))
		return false;
	/* The main thread is a zombie as soon as it has exited, even if others run. */
	const char *threads = name_end;
	for (int field = 2; threads && field < THREADS_FIELD; field++)
		threads = strchr(threads + 1, ' ');
	status->zombie = name_end[2] == 'Z' && threads && strtol(threads, NULL, 10) <= 1;
	status->parent = (int)strtol(name_end + strlen(") S"), NULL, 10);
	status->wait_status = (int)strtol(strrchr(text, ' '), NULL, 10); /* the last field */
	return true;
}

/* The folder has a link for each thread, beside the usual two. */
unsigned rec_count_threads(int pid)
{
	char path[64] = "/proc/self/task";
	struct stat status;

	if (pid)
		snprintf(path, sizeof(path), "/proc/%d/task", pid);
	return stat(path, &status) == 0 && status.st_nlink > 2 ? (unsigned)status.st_nlink - 2 : 0;
}

size_t rec_list_children(int pid, int *children, size_t room)
{
	char name[64], text[4096], *next = text;
	size_t count = 0;

	snprintf(name, sizeof(name), "task/%d/children", pid);
	rec_read_proc(pid, name, text, sizeof(text));
	for (long child; count < room && (child = strtol(next, &next, 10)) > 0 && *next == ' ';)
		children[count++] = (int)child;
	return count;
}
