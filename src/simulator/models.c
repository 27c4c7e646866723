#include "simulator/models.h"

#include <pub_tool_libcbase.h>
#include <pub_tool_mallocfree.h>

#define LEVELS 3
#define LINE_BYTES 64
#define DIRTY 1UL
#define DIRECTIONS 16384
#define TARGETS 1024
#define HISTORY_MASK 0xfff

/* A set lists its lines' addresses, the most recently used first, each with its DIRTY bit. */
struct cache {
	UWord sets, ways;
	Addr *lines;
};

struct core {
	Addr *lines[LEVELS - 1];
	UWord history;		      /* a bit for each of the last conditional branches */
	UChar directions[DIRECTIONS]; /* from 0 to 3; 2 and 3 predict a taken branch */
	Addr targets[TARGETS];
};

static struct cache caches[LEVELS] = {
	{.sets = 64, .ways = 8},
	{.sets = 1024, .ways = 16},
	{.sets = 32768, .ways = 16},
};
static struct core *core;

Bool set_cache_sizes(const HChar *text)
{
	for (Int level = 0; level < LEVELS; level++) {
		HChar *end;
		Long lines = VG_(strtoll10)(text, &end) / LINE_BYTES;
		UWord fewest_ways = level == 0 ? 8 : 16, sets = 1;

		if (lines < 1 || *end != (level == LEVELS - 1 ? '\0' : ','))
			return False;
		while (2 * sets * fewest_ways <= (UWord)lines)
			sets *= 2;
		caches[level] = (struct cache){.sets = sets, .ways = (UWord)lines / sets};
		text = end + 1;
	}
	return True;
}

static Addr *new_lines(const struct cache *cache)
{
	return VG_(calloc)("ezpm.cache", cache->sets * cache->ways, sizeof(Addr));
}

void use_core(struct core **chosen)
{
	if (!caches[LEVELS - 1].lines)
		caches[LEVELS - 1].lines = new_lines(&caches[LEVELS - 1]);
	if (!*chosen) {
		*chosen = VG_(calloc)("ezpm.core", 1, sizeof(struct core));
		for (Int level = 0; level < LEVELS - 1; level++)
			(*chosen)->lines[level] = new_lines(&caches[level]);
	}
	core = *chosen;
	for (Int level = 0; level < LEVELS - 1; level++)
		caches[level].lines = core->lines[level];
}

void free_core(struct core *unused)
{
	if (!unused)
		return;
	for (Int level = 0; level < LEVELS - 1; level++)
		VG_(free)(unused->lines[level]);
	VG_(free)(unused);
}

static Addr *set_of(const struct cache *cache, Addr line)
{
	return &cache->lines[(line / LINE_BYTES & (cache->sets - 1)) * cache->ways];
}

/* Puts the line first in its set, and says whether it was there. */
static Bool use_line(const struct cache *cache, Addr line)
{
	Addr *set = set_of(cache, line), displaced = line;

	for (UWord way = 0; way < cache->ways; way++) {
		Addr entry = set[way];

		set[way] = displaced;
		if ((entry & ~DIRTY) == line) {
			set[0] = entry;
			return True;
		}
		displaced = entry;
	}
	return False;
}

/* Says whether it was dirty already. */
static Bool mark_dirty(const struct cache *cache, Addr line)
{
	Addr *set = set_of(cache, line);

	for (UWord way = 0; way < cache->ways; way++) {
		if (set[way] == (line | DIRTY))
			return True;
		if (set[way] == line) {
			set[way] |= DIRTY;
			break;
		}
	}
	return False;
}

static void fetch_line(struct function *function, Addr line, Bool is_store)
{
	static const enum ez_sim_counter misses[LEVELS][2] = {
		{EZ_SIM_L1_LOAD_MISSES, EZ_SIM_L1_STORE_MISSES},
		{EZ_SIM_L2_LOAD_MISSES, EZ_SIM_L2_STORE_MISSES},
		{EZ_SIM_L3_LOAD_MISSES, EZ_SIM_L3_STORE_MISSES},
	};

	for (Int level = 0; level < LEVELS; level++) {
		if (use_line(&caches[level], line))
			return;
		add_count(function, misses[level][is_store], 1);
	}
	add_count(function, EZ_SIM_MEMORY_BYTES, LINE_BYTES);
}

/* The write-back is counted now, so that the code that causes it pays, and not what evicts it. */
static void write_line(struct function *function, Addr line)
{
	for (Int level = 0; level < LEVELS; level++)
		if (mark_dirty(&caches[level], line))
			return;
	add_count(function, EZ_SIM_MEMORY_BYTES, LINE_BYTES);
}

static Addr line_of(Addr address)
{
	return address & ~(Addr)(LINE_BYTES - 1);
}

/* Not inlined, so that the common case of its callers saves no registers. */
__attribute__((noinline)) static void access_lines(struct function *function, Addr address,
						   UWord size, Bool is_store)
{
	for (Addr line = line_of(address); line < address + size; line += LINE_BYTES) {
		fetch_line(function, line, is_store);
		if (is_store)
			write_line(function, line);
	}
}

void model_load(struct function *function, Addr address, UWord size)
{
	if ((*set_of(caches, address) & ~DIRTY) != line_of(address + size - 1))
		access_lines(function, address, size, False);
}

void model_store(struct function *function, Addr address, UWord size)
{
	if (*set_of(caches, address) != (line_of(address + size - 1) | DIRTY))
		access_lines(function, address, size, True);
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
