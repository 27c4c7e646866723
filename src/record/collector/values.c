#include "record/collector/values.h"

#include <inttypes.h>

void rec_put_string(FILE *out, const char *before, const char *text)
{
	fputs(before, out);
	if (!text) {
		fputs("null", out);
		return;
	}
	putc('"', out);
	for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++) {
		if (*byte == '"' || *byte == '\\')
			putc('\\', out);
		if (*byte < ' ' || *byte > '~' || *byte == '%')
			fprintf(out, "%%%02X", *byte);
		else
			putc_unlocked(*byte, out);
	}
	putc('"', out);
}

void rec_put_optional(FILE *out, const char *before, const char *text)
{
	rec_put_string(out, before, *text ? text : NULL);
}

void rec_put_number(FILE *out, const char *before, int64_t number)
{
	if (number < 0)
		fprintf(out, "%snull", before);
	else
		fprintf(out, "%s%" PRId64, before, number);
}

void rec_put_count(FILE *out, const char *before, unsigned __int128 count)
{
	char digits[40] = "", *first = digits + sizeof(digits) - 1;

	if (count <= INT64_MAX) {
		rec_put_number(out, before, (int64_t)count);
		return;
	}
	for (; count; count /= 10)
		*--first = (char)('0' + count % 10);
	rec_put_string(out, before, first);
}

void rec_put_flag(FILE *out, const char *before, bool flag)
{
	fprintf(out, "%s%s", before, flag ? "true" : "false");
}

void rec_put_separator(FILE *out, size_t index)
{
	fputs(index ? ",\n" : "\n", out);
}
