#include "record/recorder/log.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/tool.h"
#include "record/arena.h"
#include "record/settings.h"

#define LARGEST_CHUNK (64 * (size_t)REC_CHUNK_UNIT)

struct rec_log *rec_log;
static const struct rec_identity *identity;

/* A write that fails raises a signal, which would kill the program. */
static void discard_if_new(int signal, const sigset_t *pending_before)
{
	sigset_t only;

	sigemptyset(&only);
	sigaddset(&only, signal);
	if (!sigismember(pending_before, signal))
		sigtimedwait(&only, NULL, &(struct timespec){0});
}

static void warn(const char *what, enum rec_setting where, const char *cause)
{
	char message[EZ_MESSAGE_SIZE];
	sigset_t all, blocked, pending;

	snprintf(message, sizeof(message), "record: %s %.400s: %s", what, rec_settings.text[where],
		 cause);
	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &blocked);
	sigpending(&pending);
	ez_warn(message);
	discard_if_new(SIGXFSZ, &pending);
	discard_if_new(SIGPIPE, &pending);
	pthread_sigmask(SIG_SETMASK, &blocked, NULL);
}

bool rec_log_set_up(const struct rec_identity *program)
{
	identity = program;
	rec_log = rec_private_memory(sizeof(*rec_log));
	if (rec_log)
		rec_arena_join();
	return rec_log;
}

static void copy_thread_facts(struct rec_head *head)
{
	atomic_store_explicit(&head->thread_count, 1 + rec_log->started_threads,
			      memory_order_relaxed);
	atomic_store_explicit(&head->openmp_spins, rec_log->openmp_spins, memory_order_relaxed);
}

/* On another host, or in another network namespace, the process starts a collector of its own. */
static struct rec_head *start(void)
{
	int error = rec_arena ? 0 : rec_arena_create();

	if (error) {
		warn("this process is not recorded: cannot start the collector", REC_EZPM,
		     strerror(error));
		return NULL;
	}
	struct rec_head *head = rec_arena_start_log(identity);
	if (!head) {
		warn("this process is not recorded in", REC_FOLDER,
		     "there is no memory for its totals; raise ulimit -v or ulimit -f");
		return NULL;
	}
	rec_log->chunk = &head->chunk;
	copy_thread_facts(head);
	/* A program that crashed at once would otherwise leave no trace. */
	rec_arena_ask(head);
	return head;
}

bool rec_log_open(void)
{
	if (rec_log->head)
		return true;
	pthread_mutex_lock(&rec_log->lock);
	if (!rec_log->head && !rec_log->refused) {
		rec_log->head = start();
		rec_log->refused = !rec_log->head;
	}
	pthread_mutex_unlock(&rec_log->lock);
	return rec_log->head;
}

void rec_log_conclude(bool finished)
{
	struct rec_head *head = rec_log->head;

	copy_thread_facts(head);
	atomic_store(&head->finished, finished);
	if (!rec_arena_ask(head))
		warn("the latest totals are lost: nothing writes to", REC_FOLDER,
		     "the process ezpm-collector was killed, or is stuck");
	else if (head->file_error)
		warn("the latest totals are lost: cannot write to", REC_FOLDER,
		     strerror(head->file_error));
	if (head->publish_error)
		warn("could not publish to", REC_PCP_FOLDER, strerror(head->publish_error));
}

void rec_log_warn_if_empty(void)
{
	int error = errno;

	if (!rec_log->head && (unsigned long)getpid() == rec_setting_number(REC_LAUNCH_PID) &&
	    access(rec_settings.text[REC_PLACEHOLDER], F_OK) == 0)
		warn("nothing was recorded in", REC_FOLDER,
		     "the program has marked no region and made no call of libezpm.so. "
		     "--whole-run counts a program without marks");
	errno = error;
}

void rec_log_count_thread(void)
{
	struct rec_head *head = rec_log->head;

	atomic_fetch_add(&rec_log->started_threads, 1);
	if (head)
		copy_thread_facts(head);
}

void rec_log_count_unrecorded(void)
{
	atomic_fetch_add(&rec_log->head->unrecorded, 1);
}

void rec_log_count_program(int change)
{
	struct rec_head *head = rec_log ? rec_log->head : NULL;

	if (head)
		atomic_fetch_add(&head->programs_started, (uint32_t)change);
}

/* Chunks double, so that there are few. Near a limit, a small one may still fit. */
static bool add_chunk(void)
{
	size_t size =
		rec_log->chunk->size < LARGEST_CHUNK ? 2 * rec_log->chunk->size : LARGEST_CHUNK;
	uint64_t offset;
	struct rec_chunk *chunk = rec_arena_take(size, &offset);

	if (!chunk && !(chunk = rec_arena_take(REC_CHUNK_UNIT, &offset)))
		return false;
	atomic_store(&rec_log->chunk->next, offset);
	rec_log->chunk = chunk;
	return true;
}

void *rec_log_reserve(enum rec_type type, size_t size)
{
	size = (size + REC_ALIGNMENT - 1) / REC_ALIGNMENT * REC_ALIGNMENT;
	if (rec_log->chunk->used + size > rec_log->chunk->size && !add_chunk())
		return NULL;
	struct rec_entry *entry = (void *)((char *)rec_log->chunk + rec_log->chunk->used);
	/* This also takes the page faults, which would otherwise come inside a region. */
	memset(entry, 0, size);
	*entry = (struct rec_entry){type, (uint32_t)size, rec_log->counts[type]};
	return entry;
}

void rec_log_publish(const struct rec_entry *entry)
{
	rec_log->counts[entry->type]++;
	atomic_fetch_add(&rec_log->chunk->used, entry->size);
}
