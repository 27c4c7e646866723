#include "common/proc.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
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
