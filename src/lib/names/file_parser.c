#include "lib/names/file_parser.h"

#include <string.h>

#include "lib/event.h"
#include "lib/text.h"

#define LONGEST_NAME 255
#define MOST_DEFINITIONS 100000
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Errors in a file are static texts, since a file may have one on every line. */
#define NO_SECTION "a definition needs a section above it, such as [intel family=6 model=0x55]"
#define NOT_ASCII "a character outside a description or comment is not plain ASCII"

enum key {
	FAMILY,
	MODEL,
	STEPPING,
	CORE,
	KEYS
};

static const struct vendor {
	const char *name;
	enum ez_vendor vendor;
	const char *keys[KEYS]; /* null where it has no such key */
	const char *usage;
} vendors[] = {
	{"intel",
	 EZ_VENDOR_INTEL,
	 {"family", "model", "stepping", "core"},
	 "the section should be like [intel family=6 model=0x97,0x9a], and may add "
	 "stepping=0-4 and core=performance or core=efficiency"},
	{"amd",
	 EZ_VENDOR_AMD,
	 {"family", "model", "stepping"},
	 "the section should be like [amd family=0x19 model=0-0xf,0x21], and may add stepping=0-4"},
	{"arm",
	 EZ_VENDOR_ARM,
	 {"implementer", "part"},
	 "the section should be like [arm implementer=0x41 part=0xd0c,0xd40]"},
	{"power", EZ_VENDOR_POWER, {NULL, "model"}, "the section should be like [power model=10]"},
};

static bool is_ascii(const char *text)
{
	while (*text && !(*text & 0x80))
		text++;
	return !*text;
}

static void skip_blanks(const char **text)
{
	while (ez_is_blank(**text))
		++*text;
}

/* These take something off the front of *text, with the blanks after it. */

static bool take(const char **text, const char *word)
{
	if (!ez_starts_with(*text, word))
		return false;
	*text += strlen(word);
	skip_blanks(text);
	return true;
}

static bool take_number(const char **text, uint64_t *number)
{
	return ez_take_number(text, 0, number) && take(text, "");
}

/* A list such as 0-3,8. Keeps in *cores only those whose number is in it. */
static bool take_list(const char **text, enum key key, const struct ez_machine *machine,
		      uint32_t *cores)
{
	uint32_t listed = 0;

	do {
		uint64_t first, last;

		if (!take_number(text, &first))
			return false;
		last = first;
		if (take(text, "-") && (!take_number(text, &last) || last < first))
			return false;
		for (unsigned core = 0; core < machine->pmu_count; core++) {
			const struct ez_cpu_id *id = &machine->pmus[core].cpu;
			const unsigned numbers[] = {id->family, id->model, id->stepping};

			if (numbers[key] >= first && numbers[key] <= last)
				listed |= 1U << core;
		}
	} while (take(text, ","));
	*cores &= listed;
	return true;
}

static enum key take_key(const char **text, const struct vendor *vendor)
{
	enum key key = 0;

	while (key < KEYS && !(vendor->keys[key] && take(text, vendor->keys[key])))
		key++;
	return key < KEYS && take(text, "=") ? key : KEYS;
}

/* What follows the vendor's name. */
static bool parse_keys(const char *text, const struct vendor *vendor,
		       const struct ez_machine *machine, struct ez_section *section)
{
	bool given[KEYS] = {[FAMILY] = !vendor->keys[FAMILY]}, efficiency = false;
	uint32_t cores = UINT32_MAX;

	while (!take(&text, "]")) {
		enum key key = take_key(&text, vendor);

		if (key == KEYS || given[key])
			return false;
		given[key] = true;
		if (key == CORE)
			efficiency = take(&text, "efficiency");
		if (key == CORE ? !efficiency && !take(&text, "performance")
				: !take_list(&text, key, machine, &cores))
			return false;
	}
	if (*text || !given[FAMILY] || !given[MODEL])
		return false;

	for (unsigned core = 0; core < machine->pmu_count; core++) {
		const struct ez_core_pmu *pmu = &machine->pmus[core];

		if (pmu->cpu.vendor != vendor->vendor || !(cores >> core & 1))
			continue;
		if (pmu->cpu.efficiency_core == efficiency)
			section->cores |= 1U << core;
		else if (pmu->hidden_hybrid)
			section->hidden_cores |= 1U << core;
	}
	return true;
}

/* Returns the flaw, or null. */
static const char *parse_section(char *line, const struct ez_machine *machine,
				 struct ez_section *section)
{
	const char *text = line;

	*section = (struct ez_section){0};
	if (!is_ascii(line))
		return NOT_ASCII;
	ez_lower(line, line, strlen(line));
	bool opened = take(&text, "[");
	for (size_t i = 0; opened && i < sizeof(vendors) / sizeof(*vendors); i++)
		if (take(&text, vendors[i].name))
			return parse_keys(text, &vendors[i], machine, section) ? NULL
									       : vendors[i].usage;
	return "a section starts with [intel, [amd, [arm or [power";
}

static bool is_letter(char character)
{
	return ez_lower_character(character) >= 'a' && ez_lower_character(character) <= 'z';
}

static bool is_name(const char *text)
{
	const char *end = text;

	while (is_letter(*end) || (*end >= '0' && *end <= '9') || *end == '_' || *end == '.' ||
	       *end == '-')
		end++;
	return !*end && is_letter(*text) && end - text <= LONGEST_NAME;
}

static void parse_definition(char *line, struct ez_definition *definition)
{
	bool ascii = is_ascii(line);
	char *name = ez_trimmed(strsep(&line, "="));
	bool named = line && is_name(name);

	definition->name = name;
	definition->sum = line ? ez_trimmed(line) : "";
	if (!ascii)
		definition->flaw = NOT_ASCII;
	else if (!line)
		definition->flaw = "a line should be NAME = ENCODING, a [section] or a # comment";
	else if (!named)
		definition->flaw = "a name starts with a letter, and has up to 255 letters, "
				   "digits, _, . and -";
	else if (strlen(definition->sum) > EZ_MAX_NAME)
		definition->flaw = "a sum has at most 1,024 bytes";
	if (named)
		return;

	/* A lookup of its first word finds the flaw, unless that is some other event's name. */
	while (*name > ' ' && *name <= '~')
		name++;
	*name = '\0';
	definition->unassigned = true;
	definition->section = (struct ez_section){0};
}

/* A damaged header must not leave its definitions to the section before it. */
static bool is_header(const char *line)
{
	size_t length = strcspn(line, " \t");
	const char *rest = line + length;
	char word[sizeof("power")] = "";

	skip_blanks(&rest);
	if (length < sizeof(word) && *rest != '=')
		ez_lower(word, line, length);
	for (size_t i = 0; i < sizeof(vendors) / sizeof(*vendors); i++)
		if (strcmp(word, vendors[i].name) == 0)
			return true;
	return strcspn(line, "[") < strcspn(line, "=");
}

struct ez_definition ez_file_flaw(const char *file, const char *flaw)
{
	return (struct ez_definition){.name = "", .file = file, .flaw = flaw};
}

size_t ez_count_lines(const char *text)
{
	size_t count = 1;

	for (; count < MOST_DEFINITIONS && (text = strpbrk(text, "\r\n")); count++)
		text += strspn(text, "\r\n");
	return count;
}

/* Takes a line off *text, whichever system's line end it has. */
static char *take_line(char **text)
{
	char *line = *text, *end = line + strcspn(line, "\r\n");

	*text = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
	*end = '\0';
	/* Files that were joined with cat have these in the middle too. */
	return line + (ez_starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* Cuts off a description or a comment. */
static void cut_description(char *line, struct ez_definition *definition)
{
	char *mark = line + strcspn(line, "#;");
	const char *words = *mark == ';' ? ez_trimmed(mark + 1) : "";

	if (mark > line && mark[-1] != ' ' && words[strcspn(words, "= ")] == '=')
		definition->flaw = "a comma joins fields, and a semicolon starts the description";
	definition->description = words;
	*mark = '\0';
}

/* As in "umask = 0x20" and "inv,edge". A definition has an encoding in place of the number. */
static bool starts_with_field(const char *line)
{
	char word[sizeof("offcore_rsp")];
	size_t length = strcspn(line, " \t=,");
	uint64_t number;

	if (length >= sizeof(word))
		return false;
	ez_lower(word, line, length);
	line += length;
	skip_blanks(&line);
	return (!take(&line, "=") || take_number(&line, &number)) && (!*line || *line == ',') &&
	       ez_is_among(word,
			   "umask cmask inv edge any eq pc in_tx in_tx_cp offcore_rsp frontend "
			   "ldlat long config1 config2 counters");
}

/* What stands before such a line is a sound definition too, but of another event. */
static bool is_continuation(const char *line, const char *sum_before)
{
	if ((strchr("+-,", *line) && strpbrk(line, "0123456789")) ||
	    ez_starts_with(line, "umask=") || ez_starts_with(line, "cmask="))
		return true;
	/* A sum that ends with a comma has a flaw of its own. */
	return starts_with_field(line) &&
	       !(*sum_before && sum_before[strlen(sum_before) - 1] == ',');
}

void ez_parse_event_file(char *text, size_t length, const char *file,
			 const struct ez_machine *machine, struct ez_definitions *definitions)
{
	struct ez_definition *all = definitions->all + definitions->count;
	struct ez_definition header = ez_file_flaw(file, NO_SECTION);
	size_t count = 0;

	if (strlen(text) < length) {
		all[count++] =
			ez_file_flaw(file, "it has zero bytes, as UTF-16 has; save it as UTF-8");
		text = NULL;
	}
	for (unsigned number = 1; text; number++) {
		char *line = take_line(&text);
		struct ez_definition definition = {
			.file = file, .line = number, .section = header.section};

		cut_description(line, &definition);
		line = ez_trimmed(line);
		if (!*line)
			continue;
		if (count == MOST_DEFINITIONS) {
			all[0] = ez_file_flaw(file, "it has over 100,000 definitions");
			count = 1;
			break;
		}
		if (is_header(line)) {
			header.line = number;
			header.flaw = parse_section(line, machine, &header.section);
			if (header.flaw)
				all[count++] = header;
			continue;
		}
		if (count > 0 && all[count - 1].line > header.line &&
		    is_continuation(line, all[count - 1].sum)) {
			all[count - 1].flaw = "a definition must be on one line";
			continue;
		}
		parse_definition(line, &definition);
		if (header.flaw) {
			definition.unassigned = true;
			definition.flaw = header.flaw;
			definition.line = header.line ? header.line : number;
		}
		all[count++] = definition;
	}
	definitions->count += count;
}
