/*
 * A pipe or socket is relayed. We copy its next bytes to the run without taking them, and take and
 * save them only once the run has read them. The run's pipe holds one page, because poll can tell
 * that a pipe has room, but not that it is empty.
 */
#include "cli/measure/input.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/messages.h"

enum input_kind {
	FROM_NOTHING,
	FROM_TERMINAL,
	FROM_FILE,
	FROM_PIPE,
	FROM_SOCKET
};

static struct {
	bool repeated;
	enum input_kind kind;
	off_t start; /* of a file */
	FILE *saved;
	bool all_saved;
} input;

static struct relay {
	int reader, writer; /* of the run's pipe, or -1 */
	off_t replayed;	    /* of the saved bytes */
	ssize_t copied;	    /* bytes in the run's pipe that are still in our input too */
	int error;
} relay = {.reader = -1, .writer = -1};

static enum input_kind classify_input(void)
{
	struct stat file;

	if (isatty(STDIN_FILENO))
		return FROM_TERMINAL;
	if (fstat(STDIN_FILENO, &file) != 0 || S_ISCHR(file.st_mode))
		return FROM_NOTHING;
	return S_ISFIFO(file.st_mode)	? FROM_PIPE
	       : S_ISSOCK(file.st_mode) ? FROM_SOCKET
					: FROM_FILE;
}

static bool is_stream(enum input_kind kind)
{
	return kind == FROM_PIPE || kind == FROM_SOCKET;
}

void ez_repeat_input(void)
{
	input.repeated = true;
}

bool ez_input_repeats(void)
{
	return input.repeated || !is_stream(classify_input());
}

const char *ez_describe_input(void)
{
	switch (classify_input()) {
	case FROM_NOTHING:
		return "there is no input to repeat";
	case FROM_TERMINAL:
		return "if it reads the terminal, it will ask again each time";
	case FROM_FILE:
		return "it reads the input file from the start each time";
	default:
		return "what it reads of the piped input is saved, and given to it again each time";
	}
}

int ez_open_input(void)
{
	int ends[2];

	if (input.kind == FROM_NOTHING) {
		input.kind = classify_input();
		input.start = lseek(STDIN_FILENO, 0, SEEK_CUR);
	}
	if (input.kind == FROM_FILE)
		lseek(STDIN_FILENO, input.start, SEEK_SET);
	if (!input.repeated || !is_stream(input.kind))
		return STDIN_FILENO;

	if (pipe2(ends, O_CLOEXEC) != 0)
		return -1;
	relay = (struct relay){.reader = ends[0], .writer = ends[1]};
	if (fcntl(relay.writer, F_SETFL, O_NONBLOCK) != 0 ||
	    (!input.all_saved && fcntl(relay.writer, F_SETPIPE_SZ, PIPE_BUF) < 0))
		return -1;
	return relay.reader;
}

/* Moves bytes that the run has read from our input to the saved ones. */
static void save(ssize_t size)
{
	char bytes[PIPE_BUF];

	if (size > 0 && !input.saved && (input.saved = tmpfile()))
		fcntl(fileno(input.saved), F_SETFD, FD_CLOEXEC);
	if (size > 0 && (!input.saved || read(STDIN_FILENO, bytes, (size_t)size) != size ||
			 fwrite(bytes, (size_t)size, 1, input.saved) != 1 || fflush(input.saved)))
		relay.error = errno ? errno : EIO;
	relay.replayed += size;
	relay.copied = 0;
}

/* Returns how many saved bytes the run got. Its pipe must have room. */
static ssize_t replay(void)
{
	char bytes[16 * PIPE_BUF];
	ssize_t size =
		input.saved ? pread(fileno(input.saved), bytes, sizeof(bytes), relay.replayed) : 0;

	if (size > 0 && (size = write(relay.writer, bytes, (size_t)size)) > 0)
		relay.replayed += size;
	return size;
}

/* The same for new bytes, of which there must be some, unless the input has ended. */
static ssize_t copy(void)
{
	char bytes[PIPE_BUF];

	if (input.kind == FROM_PIPE)
		return tee(STDIN_FILENO, relay.writer, sizeof(bytes), 0);
	const ssize_t size = recv(STDIN_FILENO, bytes, sizeof(bytes), MSG_PEEK);
	return size > 0 ? write(relay.writer, bytes, (size_t)size) : size;
}

/* Returns false if the awaited descriptor is readable, or a signal came. */
static bool wait_for(int descriptor, short event, int awaited)
{
	struct pollfd both[] = {{descriptor, event, 0}, {awaited, POLLIN, 0}};

	return poll(both, 2, -1) > 0 && !both[1].revents;
}

static void close_end(int *end)
{
	if (*end >= 0)
		close(*end);
	*end = -1;
}

void ez_feed_input(int awaited)
{
	while (wait_for(relay.writer, POLLOUT, awaited)) {
		save(relay.copied);
		ssize_t size = replay();
		if (size == 0 && !input.all_saved && !relay.error) {
			if (!wait_for(STDIN_FILENO, POLLIN, awaited))
				return;
			size = copy();
			relay.copied = size > 0 ? size : 0;
			input.all_saved = size == 0;
		}
		if (size < 0)
			relay.error = errno;
		if (size <= 0)
			close_end(&relay.writer);
	}
}

int ez_close_input(void)
{
	int unread;

	if (relay.copied > 0 && ioctl(relay.reader, FIONREAD, &unread) == 0)
		save(relay.copied - unread);
	close_end(&relay.reader);
	close_end(&relay.writer);
	if (relay.error)
		return ez_error(
			"cannot keep the input for later runs: %s; give it as a file, with <",
			strerror(relay.error));
	return 0;
}
