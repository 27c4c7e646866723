#include "lib/names/suggest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "lib/names/pfm.h"
#include "lib/plugins/plugin.h"
#include "lib/sys.h"
#include "lib/text.h"

#define MOST_SLIPS 3
#define LETTERS_PER_SLIP 4

struct search {
	const char *name;
	const char *prefix; /* or null */
	int slips;	    /* the most that a name may have, to be better than the best so far */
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
static bool may_slip(char character)
{
	return character && (character < '0' || character > '9');
}

/*
 * Whether that many slips of typing explain the difference. surplus: by how much typed is longer.
 * Most names are ruled out within a few letters, which a table of distances would not exploit.
 */
static bool is_within(const char *typed, const char *real, int surplus, int slips)
{
	if (abs(surplus) > slips)
		return false;
	while (*typed && (*typed == *real || alike(*typed, *real)))
		typed++, real++;
	if (!*typed && !*real)
		return true;
	if (slips-- == 0)
		return false;

	bool added = may_slip(*typed), dropped = may_slip(*real);
	bool swapped = *typed && *real && typed[1] && real[1] && alike(typed[0], real[1]) &&
		       alike(typed[1], real[0]);
	return (added && dropped && is_within(typed + 1, real + 1, surplus, slips)) ||
	       (added && is_within(typed + 1, real, surplus - 1, slips)) ||
	       (dropped && is_within(typed, real + 1, surplus + 1, slips)) ||
	       (swapped && is_within(typed + 2, real + 2, surplus, slips));
}

/* Whole words that both names start with earn no slips, or remote_pmm would be near remote_dram. */
static int most_slips(const char *typed, const char *real)
{
	size_t start = 0;

	for (size_t i = 0; typed[i] && alike(typed[i], real[i]); i++)
		if (is_separator(typed[i]) || is_separator(typed[i + 1]))
			start = i + 1;
	size_t rest = strlen(typed + start);
	return rest < 2 ? 1 : (int)(rest / 2);
}

static void offer(struct search *search, const char *real)
{
	size_t length = strlen(real);
	int surplus = (int)strlen(search->name) - (int)length;

	if (length >= EZ_NEAREST_SIZE || !is_within(search->name, real, surplus, search->slips))
		return;
	int slips = 0;
	while (!is_within(search->name, real, surplus, slips))
		slips++;
	if (slips <= most_slips(search->name, real)) {
		memcpy(search->nearest, real, length + 1);
		search->slips = slips - 1;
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
	int slips = (int)strlen(name) / LETTERS_PER_SLIP;

	nearest[0] = '\0';
	return (struct search){
		.name = name, .slips = slips < MOST_SLIPS ? slips : MOST_SLIPS, .nearest = nearest};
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
		search.slips = search_for(separator + 2, nearest).slips;
		walk.kinds = 1U << (ez_pfm_has_prefix(name) ? EZ_KIND_NATIVE : EZ_KIND_PLUGIN);
	} else {
		walk.kinds = ~(1U << EZ_KIND_PLUGIN |
			       (strchr(name, ':') ? 0 : 1U << EZ_KIND_TRACEPOINT));
	}
	ez_catalog_walk(&walk);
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

	search.slips += search.slips == 0; /* prefixes are short, and there are few */
	if (ez_pfm_enter(&ignored) == 0) {
		for (const pfm_pmu_info_t *pmu = ez_pfm_pmus; pmu->name; pmu++)
			if (ez_pfm_is_here(query->machine, pmu))
				offer(&search, pmu->name);
		ez_pfm_leave();
	}
	ez_plugin_folders(offer_plugins, &search);
	return nearest[0];
}
