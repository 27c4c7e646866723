/* Memory, and text that is released with free. Running out of memory ends the command. */
#ifndef EZ_STRINGS_H
#define EZ_STRINGS_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define EZ_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* These release a pointer, or a list, when its variable goes out of scope. */
#define EZ_AUTO __attribute__((cleanup(ez_free_at)))
#define EZ_AUTO_NAMES __attribute__((cleanup(ez_names_free))) struct ez_names
void ez_free_at(const void *variable);

void *ez_need(void *allocated) __attribute__((returns_nonnull));
char *ez_copy(const char *text); /* null for null */
char *ez_copy_trimmed(const char *text, size_t length);
char *ez_format(const char *format, ...) EZ_PRINTF(1) __attribute__((returns_nonnull));
char *ez_vformat(const char *format, va_list arguments)
	__attribute__((format(printf, 1, 0), returns_nonnull));

/* Adds to the end of *text, which may be null. */
void ez_append(char **text, const char *format, ...) EZ_PRINTF(2);

/* The same, after ", " unless *list is null. */
void ez_append_item(char **list, const char *format, ...) EZ_PRINTF(2);

/* A copy with each byte that a terminal would not simply show, in its place, as \xNN. */
char *ez_terminal_safe(const char *text) __attribute__((returns_nonnull));

/* Makes room for one more in an array that has only ever been grown by this. */
void *ez_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

/* A list of strings that it owns. Starts as {0}. */
struct ez_names {
	size_t count;
	char **names;
};

void ez_names_add(struct ez_names *list, const char *name);
void ez_names_format(struct ez_names *list, const char *format, ...) EZ_PRINTF(2);
void ez_names_free(struct ez_names *list);

/* These search the list, so it should be short. */
bool ez_names_have(const struct ez_names *list, const char *name);
void ez_names_add_once(struct ez_names *list, const char *name);

/* The first names, as in "a, b"; null if there is none. */
char *ez_names_join(const struct ez_names *list, size_t most);

#endif
