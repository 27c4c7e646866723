#include "common/strings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

#include "lib/tool.h"

void ez_free_at(const void *variable)
{
	free(*(void *const *)variable);
}

void *ez_need(void *allocated)
{
	if (!allocated) {
		fputs("ezpm: out of memory\n", stderr);
		exit(EXIT_FAILURE);
	}
	return allocated;
}

char *ez_copy(const char *text)
{
	return text ? ez_need(strdup(text)) : NULL;
}

char *ez_copy_trimmed(const char *text, size_t length)
{
	text = ez_trim(text, &length);
	return ez_need(strndup(text, length));
}

char *ez_vformat(const char *format, va_list arguments)
{
	char *text;
	return ez_need(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *ez_format(const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	char *text = ez_vformat(format, arguments);
	va_end(arguments);
	return text;
}

__attribute__((format(printf, 3, 0))) static void append(char **text, const char *separator,
							 const char *format, va_list arguments)
{
	char *head = *text, *tail = ez_vformat(format, arguments);
	*text = ez_format("%s%s%s", head ? head : "", head ? separator : "", tail);
	free(head);
	free(tail);
}

void ez_append(char **text, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	append(text, "", format, arguments);
	va_end(arguments);
}

void ez_append_item(char **list, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	append(list, ", ", format, arguments);
	va_end(arguments);
}

/* The C library calls these printable, but they reorder a line, break it, or hide in it. */
static bool is_invisible(wchar_t character)
{
	static const wchar_t ranges[][2] = {{0x61c, 0x61c},   {0x200b, 0x200b},	 {0x200e, 0x200f},
					    {0x2028, 0x202e}, {0x2060, 0x206f},	 {0xfeff, 0xfeff},
					    {0xfff9, 0xfffb}, {0xe0000, 0xe007f}};
	for (size_t i = 0; i < sizeof(ranges) / sizeof(*ranges) && character >= ranges[i][0]; i++)
		if (character <= ranges[i][1])
			return true;
	return false;
}

char *ez_terminal_safe(const char *text)
{
	size_t left = strlen(text);
	char *safe = ez_need(malloc(4 * left + 1));
	char *end = safe;
	while (left > 0) {
		wchar_t character;
		size_t size = mbrtowc(&character, text, left, &(mbstate_t){0});
		if (size <= left && iswprint((wint_t)character) && !is_invisible(character)) {
			end = mempcpy(end, text, size);
		} else {
			end += sprintf(end, "\\x%02x", (unsigned char)*text);
			size = 1;
		}
		text += size;
		left -= size;
	}
	*end = '\0';
	return safe;
}

void *ez_grow(void *array, size_t count, size_t size)
{
	/* The array is full at each power of two. */
	if (count & (count - 1))
		return array;
	return ez_need(reallocarray(array, count ? 2 * count : 1, size));
}

void ez_names_add(struct ez_names *list, const char *name)
{
	list->names = ez_grow(list->names, list->count, sizeof(*list->names));
	list->names[list->count++] = ez_need(strdup(name));
}

void ez_names_format(struct ez_names *list, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	list->names = ez_grow(list->names, list->count, sizeof(*list->names));
	list->names[list->count++] = ez_vformat(format, arguments);
	va_end(arguments);
}

bool ez_names_have(const struct ez_names *list, const char *name)
{
	for (size_t i = 0; i < list->count; i++)
		if (strcmp(list->names[i], name) == 0)
			return true;
	return false;
}

void ez_names_add_once(struct ez_names *list, const char *name)
{
	if (!ez_names_have(list, name))
		ez_names_add(list, name);
}

char *ez_names_join(const struct ez_names *list, size_t most)
{
	char *text = NULL;
	for (size_t i = 0; i < list->count && i < most; i++)
		ez_append_item(&text, "%s", list->names[i]);
	return text;
}

void ez_names_free(struct ez_names *list)
{
	for (size_t i = 0; i < list->count; i++)
		free(list->names[i]);
	free(list->names);
	*list = (struct ez_names){0};
}
