/* Prints the CPU tables as the last part of docs/events.md. */
#include <stdio.h>
#include <string.h>

#include "cli/list/made_up.h"
#include "tables/rows.h"

static bool has(const struct ez_cpu *cpu, enum ez_quantity quantity)
{
	return ez_cpu_formula(cpu, quantity).terms[0].weight != 0;
}

static bool has_reference_clock(int vendor, const struct ez_cpu *cpu)
{
	struct ez_alias aliases[EZ_MOST_ALIASES];
	const char *first = ez_made_up_aliases((enum ez_vendor)vendor, cpu, aliases)->name;

	return vendor == EZ_VENDOR_INTEL || (first && strcmp(first, "cnt_cycles") == 0);
}

static unsigned preset_count(int vendor, const struct ez_cpu *cpu)
{
	unsigned count = 0;

	for (const struct ez_portable_name *each = ez_portable_names; each->name; each++)
		count += strncmp(each->name, "PAPI_", 5) == 0 &&
			 (each->generic ? has_reference_clock(vendor, cpu) ||
						  strcmp(each->generic, "ref-cycles") != 0
					: has(cpu, each->quantity));
	return count;
}

static void print_cpu(int vendor, const struct ez_cpu *cpu)
{
	static const enum ez_quantity columns[] = {EZ_FLOPS, EZ_FLOPS_DOUBLE, EZ_L1D_MISSES,
						   EZ_L2_MISSES, EZ_LLC_MISSES};

	printf("| `%s` | %s", cpu->name, cpu->title);
	for (size_t i = 0; i < sizeof(columns) / sizeof(*columns); i++) {
		const struct ez_formula formula = ez_cpu_formula(cpu, columns[i]);

		printf(term_count(&formula) > 0 ? " | %u" : " | –", term_count(&formula));
	}
	printf(" | %u |\n", preset_count(vendor, cpu));
}

int main(void)
{
	puts("\n| Model | CPU | FLOPs | Double | L1D | L2 | LLC | Presets |");
	puts("|---|---|---|---|---|---|---|---|");
	EACH_CPU(cpu)
	{
		print_cpu(vendor, cpu);
	}
	return 0;
}
