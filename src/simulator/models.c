#include "simulator/models.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#define LEVELS 3
#define LINE_BYTES 64
#define MOST_WAYS 16
#define DIRECTIONS 16384
#define TARGETS 1024
#define HISTORY_MASK 0xfff

struct set {
	UInt lines[MOST_WAYS]; /* each is an address over LINE_BYTES */
	ULong order;	       /* a hex digit for each way; the lowest is the last one used */
	ULong dirty;	       /* a bit for each way */
};

struct cache {
	UInt set_count, ways;
	struct set *sets;
};

struct core {
	struct set *sets[LEVELS - 1];
	UWord history;		      /* a bit for each of the last conditional branches */
	UChar directions[DIRECTIONS]; /* from 0 to 3; 2 and 3 predict a taken branch */
	Addr targets[TARGETS];
};

static struct cache caches[LEVELS];
static struct core *core;

Bool set_cache_sizes(const HChar *text)
{
	for (Int level = 0; level < LEVELS; level++) {
		HChar *end;
		ULong size = VG_(strtoull10)(text, &end);

		if (*end == 'K' || *end == 'M')
			size <<= *end++ == 'K' ? 10 : 20;
		UInt lines = (UInt)(size / LINE_BYTES);
		UInt most_ways = level == 0 ? MOST_WAYS - 1 : MOST_WAYS, set_count = 1;

		if (lines == 0 || *end != (level == LEVELS - 1 ? '\0' : ','))
			return False;
		while (lines / set_count > most_ways)
			set_count *= 2;
		caches[level] = (struct cache){.set_count = set_count, .ways = lines / set_count};
		text = end + 1;
	}
	return True;
}

static struct set *new_sets(const struct cache *cache)
{
	struct set *sets = VG_(malloc)("ezpm.cache", cache->set_count * sizeof(*sets));

	for (UInt i = 0; i < cache->set_count; i++)
		sets[i] = (struct set){.order = 0xfedcba9876543210};
	return sets;
}

void use_core(struct core **chosen)
{
	if (!caches[LEVELS - 1].sets)
		caches[LEVELS - 1].sets = new_sets(&caches[LEVELS - 1]);
	if (!*chosen) {
		*chosen = VG_(calloc)("ezpm.core", 1, sizeof(struct core));
		for (Int level = 0; level < LEVELS - 1; level++)
			(*chosen)->sets[level] = new_sets(&caches[level]);
	}
	core = *chosen;
	for (Int level = 0; level < LEVELS - 1; level++)
		caches[level].sets = core->sets[level];
}

void free_core(struct core *unused)
{
	if (!unused)
		return;
	for (Int level = 0; level < LEVELS - 1; level++)
		VG_(free)(unused->sets[level]);
	VG_(free)(unused);
}

static struct set *set_of(const struct cache *cache, UInt line)
{
	return &cache->sets[line & (cache->set_count - 1)];
}

/* Gives the bit of the way that holds the line, or 0. Misses spend most of their time here. */
static inline UInt find_line(const struct set *set, UInt line)
{
	typedef UInt four_ways __attribute__((vector_size(16), aligned(4)));
	typedef ULong two_halves __attribute__((vector_size(16)));
	const four_ways *lines = (const four_ways *)set->lines;
	const four_ways bits = {1, 2, 4, 8};
	four_ways found = ((lines[0] == line) & bits) | ((lines[1] == line) & bits << 4) |
			  ((lines[2] == line) & bits << 8) | ((lines[3] == line) & bits << 12);
	ULong half = ((two_halves)found)[0] | ((two_halves)found)[1];

	return (UInt)(half | half >> 32);
}

static ULong move_to_front(ULong order, ULong way)
{
	const ULong ones = 0x1111111111111111;
	ULong differences = order ^ way * ones;
	/* The top bit of the lowest digit that is 0, and perhaps some above it. */
	ULong zeros = (differences - ones) & ~differences & 8 * ones;
	ULong moving = zeros ^ (zeros - 1);

	return (order & ~moving) | (order << 4 & moving) | way;
}

/* Says whether the line was there. Otherwise it replaces the least recently used. */
static inline Bool use_line(const struct cache *cache, UInt line)
{
	struct set *set = set_of(cache, line);
	UInt found = find_line(set, line);

	if (found) {
		set->order = move_to_front(set->order, (ULong)__builtin_ctz(found));
		return True;
	}
	ULong way = set->order >> 4 * (cache->ways - 1) & 0xf;

	set->order = set->order << 4 | way;
	set->lines[way] = line;
	set->dirty &= ~(1UL << way);
	return False;
}

static inline void fetch_line(struct function *function, UInt line, Bool is_store)
{
	if (use_line(&caches[0], line))
		return;
	__builtin_prefetch(set_of(&caches[2], line));
	add_count(function, is_store ? EZ_SIM_L1_STORE_MISSES : EZ_SIM_L1_LOAD_MISSES, 1);
	if (use_line(&caches[1], line))
		return;
	add_count(function, is_store ? EZ_SIM_L2_STORE_MISSES : EZ_SIM_L2_LOAD_MISSES, 1);
	if (use_line(&caches[2], line))
		return;
	add_count(function, is_store ? EZ_SIM_L3_STORE_MISSES : EZ_SIM_L3_LOAD_MISSES, 1);
	add_count(function, EZ_SIM_MEMORY_BYTES, LINE_BYTES);
}

/* The write-back is counted now, so that the code that causes it pays, and not what evicts it. */
static void dirty_line(struct function *function, UInt line)
{
	for (Int level = 0; level < LEVELS; level++) {
		struct set *set = set_of(&caches[level], line);
		UInt found = find_line(set, line);

		if (set->dirty & found)
			return;
		set->dirty |= found;
	}
	add_count(function, EZ_SIM_MEMORY_BYTES, LINE_BYTES);
}

static UInt line_of(Addr address)
{
	return (UInt)(address / LINE_BYTES);
}

/* Most accesses lie within the line that their set used last, and change nothing. */
static Bool is_last_used(const struct set *set, Addr address, UWord size)
{
	return set->lines[set->order & 0xf] == line_of(address + size - 1);
}

void model_load(struct function *function, Addr address, UWord size)
{
	if (is_last_used(set_of(caches, line_of(address)), address, size))
		return;
	for (Addr byte = address; byte < address + size; byte = (byte | (LINE_BYTES - 1)) + 1)
		fetch_line(function, line_of(byte), False);
}

void model_store(struct function *function, Addr address, UWord size)
{
	const struct set *set = set_of(caches, line_of(address));

	if (is_last_used(set, address, size) && set->dirty >> (set->order & 0xf) & 1)
		return;
	for (Addr byte = address; byte < address + size; byte = (byte | (LINE_BYTES - 1)) + 1) {
		fetch_line(function, line_of(byte), True);
		dirty_line(function, line_of(byte));
	}
}

void model_conditional_branch(struct function *function, Addr address, UWord taken)
{
	static const UChar next[2][4] = {{0, 0, 1, 2}, {1, 2, 3, 3}};
	UChar *direction = &core->directions[(address ^ core->history << 2) % DIRECTIONS];
	UWord predicted = *direction / 2;

	*direction = next[taken][*direction];
	core->history = (core->history << 1 | taken) & HISTORY_MASK;
	if (predicted != taken)
		add_count(function, EZ_SIM_BRANCH_MISSES, 1);
}

void model_indirect_branch(struct function *function, Addr address, Addr target)
{
	Addr *predicted = &core->targets[(address ^ address / TARGETS) % TARGETS];

	if (*predicted != target)
		add_count(function, EZ_SIM_BRANCH_MISSES, 1);
	*predicted = target;
}
