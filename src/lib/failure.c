#include "lib/failure.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "ezpm.h"
#include "lib/sys.h"

#define SAFE_IN_SHELL "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.:/-"
#define ROOM_FOR_QUOTING 8 /* an escaped quote, the end of its word, and the start of the next */

static bool is_printable(char character)
{
	return character >= ' ' && character <= '~';
}

static void copy_printable(char *field, size_t size, const char *text)
{
	size_t length = strnlen(text, size - 1);

	for (size_t i = 0; i < length; i++)
		field[i] = (char)(is_printable(text[i]) ? text[i] : '?');
	field[length] = '\0';
	if (text[length])
		memset(field + length - 3, '.', 3);
}

__attribute__((format(printf, 3, 0))) static void fill(char *field, size_t size, const char *format,
						       va_list arguments)
{
	char text[EZ_MESSAGE_SIZE]; /* an argument may be the field itself */

	vsnprintf(text, sizeof(text), format, arguments);
	copy_printable(field, size, text);
}

int ez_vfail(struct ez_failure *failure, int code, const char *format, va_list arguments)
{
	fill(failure->cause, sizeof(failure->cause), format, arguments);
	failure->subject[0] = failure->remedy[0] = '\0';
	failure->error = 0;
	failure->is_typo = false;
	return failure->code = code;
}

int ez_fail(struct ez_failure *failure, int code, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	ez_vfail(failure, code, format, arguments);
	va_end(arguments);
	return code;
}

int ez_subject(struct ez_failure *failure, const char *subject)
{
	copy_printable(failure->subject, sizeof(failure->subject), subject);
	return failure->code;
}

int ez_cause(struct ez_failure *failure, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fill(failure->cause, sizeof(failure->cause), format, arguments);
	va_end(arguments);
	return failure->code;
}

int ez_remedy(struct ez_failure *failure, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	fill(failure->remedy, sizeof(failure->remedy), format, arguments);
	va_end(arguments);
	return failure->code;
}

/* Returns the new end, or null if the word is not printable or may not fit before limit. */
static char *append_word(char *end, const char *limit, const char *word)
{
	const char *quote = word[strspn(word, SAFE_IN_SHELL)] ? "'" : "";

	end = stpcpy(stpcpy(end, " "), quote);
	for (; *word; word++) {
		if (!is_printable(*word) || limit - end < ROOM_FOR_QUOTING)
			return NULL;
		end = stpcpy(end, *word == '\'' ? "'\\''" : (char[]){*word, '\0'});
	}
	return stpcpy(end, quote);
}

int ez_refer_to(struct ez_failure *failure, const char *subcommand, const char *const *names,
		unsigned count)
{
	char command[sizeof(failure->remedy)];
	const char *joint = *failure->remedy ? ". " : "";
	const size_t used = strlen(failure->remedy) + sizeof(". " EZ_FOR_MORE);
	const char *limit = command + (used < sizeof(command) ? sizeof(command) - used : 0);
	char *start = stpcpy(stpcpy(command, "ezpm "), subcommand);
	char *end = stpcpy(start, names[0][0] == '-' ? " --" : "");

	for (unsigned i = 0; end && i < count; i++)
		end = append_word(end, limit, names[i]);
	if (!end) /* half a command is worse than none */
		stpcpy(start, " EVENT...");
	return ez_remedy(failure, "%s%s" EZ_FOR_MORE "%s", failure->remedy, joint, command);
}

int ez_fail_memory(struct ez_failure *failure)
{
	return ez_fail_errno(failure, -ENOMEM, "allocate");
}

int ez_fail_descriptors(struct ez_failure *failure, unsigned more)
{
	uint64_t limit = ez_sys_descriptor_limit();

	ez_fail(failure, EZPM_ERR_RESOURCES,
		"out of file descriptors: the limit is %" PRIu64 ", and this call needs %" PRIu64,
		limit, limit + more);
	failure->error = -EMFILE;
	return ez_remedy(failure,
			 "Raise it with 'ulimit -n', and allow %u for each further counting thread",
			 more);
}

int ez_fail_errno(struct ez_failure *failure, int error, const char *what)
{
	if (error == -EMFILE)
		return ez_fail_descriptors(failure, 2);
	if (error == -ENFILE) {
		ez_fail(failure, EZPM_ERR_RESOURCES, "the whole system is out of file descriptors");
		ez_remedy(failure, "Raise fs.file-max");
	} else if (error == -ENOMEM) {
		ez_fail(failure, EZPM_ERR_RESOURCES, "out of memory");
		ez_remedy(failure, "Free some, or raise the job's limit ('ulimit -v')");
	} else if (error == -EBADF) {
		ez_fail(failure, EZPM_ERR_SYSTEM,
			"the program has closed or replaced a descriptor of libezpm's (errno %d)",
			EBADF);
		ez_remedy(failure, "Leave descriptors that it did not open alone; the next "
				   "ezpm_begin opens new ones");
	} else {
		/* A translation could make the C library load a converter of character sets. */
		locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);

		ez_fail(failure, EZPM_ERR_SYSTEM, "cannot %s: %s (errno %d)", what,
			plain ? strerror_l(-error, plain) : "an error", -error);
		if (plain)
			freelocale(plain);
	}
	failure->error = error;
	return failure->code;
}

static struct ez_sentence join(const char *subject, const struct ez_failure *failure)
{
	struct ez_sentence sentence;

	snprintf(sentence.text, sizeof(sentence.text), "%.123s%s%s%s%s", subject,
		 *subject ? ": " : "", failure->cause, *failure->remedy ? ". " : "",
		 failure->remedy);
	return sentence;
}

struct ez_sentence ez_sentence(const struct ez_failure *failure)
{
	return join(failure->subject, failure);
}

struct ez_sentence ez_explanation(const struct ez_failure *failure)
{
	return join("", failure);
}

bool ez_is_shortage(long error)
{
	return error == -EMFILE || error == -ENFILE || error == -ENOMEM;
}
