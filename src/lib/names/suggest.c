#include "lib/names/suggest.h"

#include <stdio.h>
#include <string.h>

#include "lib/names/pfm.h"
#include "lib/names/walk.h"
#include "lib/plugins/plugin.h"
#include "lib/text.h"

#define MOST_SLIPS 3
#define LETTERS_PER_SLIP 4

struct search {
	const char *name;
	const char *prefix; /* or null */
	size_t limit;	    /* of the distance, for a name to be better than the best so far */
	char *nearest;
};

static bool is_separator(char character)
{
	return character == '-' || character == '_' || character == '.' || character == ':' ||
	       character == ' ';
}

static bool alike(char one, char other)
{
	return ez_lower_character(one) == ez_lower_character(other) ||
	       (is_separator(one) && is_separator(other));
}

/* With another digit, as in l2_miss and l3_miss, a name is rather another event than a slip. */
static size_t cost(char character)
{
	return character >= '0' && character <= '9' ? MOST_SLIPS + 1 : 1;
}

static size_t least(size_t one, size_t other)
{
	return one < other ? one : other;
}

/* The slips of typing between two names, or at least limit. real is shorter than EZ_NEAREST_SIZE.
 */
static size_t distance(const char *typed, const char *real, size_t limit)
{
	size_t rows[3][EZ_NEAREST_SIZE], width = strlen(real), i;

	rows[0][0] = 0;
	for (size_t j = 1; j <= width; j++)
		rows[0][j] = rows[0][j - 1] + cost(real[j - 1]);
	for (i = 1; typed[i - 1]; i++) {
		size_t *row = rows[i % 3];
		const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
		char own = typed[i - 1];

		row[0] = above[0] + cost(own);
		size_t best = row[0];
		for (size_t j = 1; j <= width; j++) {
			char other = real[j - 1];
			size_t replaced = alike(own, other) ? 0 : cost(own) * cost(other);

			row[j] = least(above[j - 1] + replaced,
				       least(above[j] + cost(own), row[j - 1] + cost(other)));
			if (i > 1 && j > 1 && alike(own, real[j - 2]) && alike(typed[i - 2], other))
				row[j] = least(row[j], two_above[j - 2] + 1);
			best = least(best, row[j]);
		}
		if (best > limit) /* at the limit itself, a swap may yet undo a slip */
			return best;
	}
	return rows[(i - 1) % 3][width];
}

static void offer(struct search *search, const char *real)
{
	size_t length = strlen(real), typed_length = strlen(search->name);

	if (length >= EZ_NEAREST_SIZE || length >= typed_length + search->limit ||
	    typed_length >= length + search->limit)
		return;
	/* Long names differ mostly at their ends. */
	size_t shared = 0;
	while (real[shared] && alike(search->name[shared], real[shared]))
		shared++;
	size_t slips = distance(search->name + shared, real + shared, search->limit);
	if (slips < search->limit) {
		search->limit = slips;
		memcpy(search->nearest, real, length + 1);
	}
}

static void offer_listed(const struct ez_listed *listed, void *context)
{
	struct search *search = context;
	char name[EZ_NEAREST_SIZE + 1];

	if (listed->kind == EZ_KIND_NATIVE && search->prefix) {
		snprintf(name, sizeof(name), "%s::%s", listed->pmu, listed->name);
		offer(search, name);
		return;
	}
	if (!listed->needs_mask)
		offer(search, listed->name);
	if (listed->short_name)
		offer(search, listed->short_name);
}

static struct search search_for(const char *name, char *nearest)
{
	nearest[0] = '\0';
	return (struct search){.name = name,
			       .limit = 1 + least(strlen(name) / LETTERS_PER_SLIP, MOST_SLIPS),
			       .nearest = nearest};
}

bool ez_nearest_name(const struct ez_query *query, const char *name, char nearest[EZ_NEAREST_SIZE])
{
	struct search search = search_for(name, nearest);
	struct ez_walk walk = {.machine = query->machine,
			       .names_only = true,
			       .visit = offer_listed,
			       .context = &search};
	const char *separator = strstr(name, "::");
	char prefix[EZ_MAX_NAME + 1];

	if (separator) {
		ez_lower(prefix, name, (size_t)(separator - name));
		search.prefix = walk.prefix = prefix;
		search.limit = search_for(separator + 2, nearest).limit;
		walk.kinds = 1U << (query->libpfm_prefix ? EZ_KIND_NATIVE : EZ_KIND_PLUGIN);
	} else {
		walk.kinds = ~(1U << EZ_KIND_PLUGIN |
			       (strchr(name, ':') ? 0 : 1U << EZ_KIND_TRACEPOINT));
	}
	ez_walk_names(&walk);
	return nearest[0];
}

static int offer_plugin(const char *file, void *search)
{
	char prefix[NAME_MAX + 1];
	size_t length = strcspn(file, ".");

	ez_lower(prefix, file, length);
	if (ez_same_name(file + length, ".so"))
		offer(search, prefix);
	return 0;
}

static int offer_plugins(const char *folder, void *search)
{
	ez_sys_list(folder, offer_plugin, search);
	return 0;
}

bool ez_nearest_prefix(const struct ez_query *query, const char *prefix,
		       char nearest[EZ_NEAREST_SIZE])
{
	struct search search = search_for(prefix, nearest);
	struct ez_failure ignored;
	struct ez_pfm pfm;

	search.limit += search.limit == 1; /* prefixes are short, and there are few */
	if (ez_pfm_enter(&pfm, query->model, &ignored) == 0) {
		for (size_t i = 0; i < pfm.pmu_count; i++)
			if (ez_pfm_is_here(&pfm, &pfm.pmus[i]))
				offer(&search, pfm.pmus[i].name);
		ez_pfm_leave(&pfm);
	}
	ez_plugin_folders(offer_plugins, &search);
	return nearest[0];
}
