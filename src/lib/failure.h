/* A failure, and its words. */
#ifndef EZ_FAILURE_H
#define EZ_FAILURE_H

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>

/* Values of a failure's error that the library also sets where the kernel reports none. */
#define EZ_COUNTERS_TAKEN (-EBUSY) /* others hold them for now, so this is a passing shortage */
#define EZ_ON_BAD_COUNTER (-ESTALE)
#define EZ_NO_HOST_COUNTER (-EREMOTE) /* the guest has the counters, and the host does not */

/* The texts are printable ASCII on one line, and have no full stop at their ends. */
struct ez_failure {
	int code;
	int error;	   /* the negated errno behind it, or 0 */
	bool is_typo;	   /* an unknown name is very near a real one */
	char subject[124]; /* the event that it is about, or "" */
	char cause[512];
	char remedy[448]; /* sentences, or "" */
};

/* These return the code. Each format may take the failure's own old texts as arguments. */

/* Starts a failure, with its cause. */
int ez_fail(struct ez_failure *failure, int code, const char *format, ...)
	__attribute__((format(printf, 3, 4)));
int ez_vfail(struct ez_failure *failure, int code, const char *format, va_list arguments)
	__attribute__((format(printf, 3, 0)));
int ez_fail_memory(struct ez_failure *failure);

/* For a negated errno from the system-call layer. what: "read /proc/cpuinfo", for example. */
int ez_fail_errno(struct ez_failure *failure, int error, const char *what);

/* For a call that needs this many more descriptors than the limit has left. */
int ez_fail_descriptors(struct ez_failure *failure, unsigned more);

/* Each of these sets one field, and keeps the others. */
int ez_subject(struct ez_failure *failure, const char *subject);
int ez_cause(struct ez_failure *failure, const char *format, ...)
	__attribute__((format(printf, 2, 3)));
int ez_remedy(struct ez_failure *failure, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Adds "ezpm SUBCOMMAND NAME..." to the remedy, after these words and quoted for a shell. */
#define EZ_FOR_MORE "For more, run: "
int ez_refer_to(struct ez_failure *failure, const char *subcommand, const char *const *names,
		unsigned count);

#define EZ_MESSAGE_SIZE 1120

struct ez_sentence {
	char text[EZ_MESSAGE_SIZE];
};

/* "subject: cause. Remedy". Unless the result is stored, its text lasts for one expression. */
struct ez_sentence ez_sentence(const struct ez_failure *failure);

/* The same without the subject. */
struct ez_sentence ez_explanation(const struct ez_failure *failure);

/* Whether a negated errno means that descriptors or memory ran out. */
bool ez_is_shortage(long error);

#endif
