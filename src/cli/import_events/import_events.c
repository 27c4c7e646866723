/* ezpm import-events: its options, and which CPUs get which list. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/import_events/cpu_names.h"
#include "cli/import_events/encode.h"
#include "cli/import_events/vendor_list.h"
#include "cli/import_events/write.h"
#include "cli/list/model.h"

static const char help[] =
	"Usage: ezpm import-events [OPTION]... FOLDER\n"
	"  or:  ezpm import-events [OPTION]... --from-perf\n"
	"Write an event file with the vendor's names for this CPU's events, so that every\n"
	"program and command can use them. FOLDER is a kernel's tools/perf/pmu-events, or\n"
	"a copy of Intel's perfmon.\n\n"
	"      --from-perf    take the list from the installed perf\n"
	"      --cpu MODEL    import for a model from 'ezpm list --cpus', or for an x86\n"
	"                     CPU written as in mapfile.csv, such as GenuineIntel-6-97\n"
	"  -o, --output FILE  write FILE, or - for standard output (default: a file in\n"
	"                     ~/.config/ezpm, where libezpm finds it)\n"
	"  -h, --help         show this help\n\n"
	"Exit status: 0 if the file was written, 1 if not, 2 for bad usage.";

static json_t *list_of(const struct ez_import *import, const struct ez_cpu_id *id)
{
	return import->folder ? ez_list_from_folder(import->folder, id) : ez_list_from_perf(id);
}

/*
 * mapfile.csv gives the rest of an AMD family the newest list that there was, so Linux 6.1 takes
 * Zen 4 for Zen 3. A model has the list of its family's first one just if it is of that design.
 * One that is newer than the tables must not get a list that is given to its whole family.
 */
static bool is_other_generation(struct ez_import *import, const struct ez_cpu_id *id, json_t *list)
{
	const struct ez_cpu_id first = {.vendor = id->vendor, .family = id->family};
	const struct ez_cpu_id last = {.vendor = id->vendor, .family = id->family, .model = 0xff};
	const struct ez_cpu *row = ez_cpu_find(id);
	if (id->vendor != EZ_VENDOR_AMD || !ez_cpu_find(&first))
		return false;
	const bool like_first = json_equal(list, list_of(import, &first));
	return row ? (row == ez_cpu_find(&first)) != like_first
		   : like_first && json_equal(list, list_of(import, &last));
}

static bool can_join(const struct ez_cpu_group *group, const struct ez_cpu_id *id,
		     const json_t *events)
{
	/* A section for some steppings is for them alone. */
	return group->cpu.vendor == id->vendor && group->cpu.family == id->family &&
	       !ez_steppings_differ(&group->cpu) && !ez_steppings_differ(id) &&
	       json_equal(group->events, events);
}

static void add_to_group(struct ez_import *import, const struct ez_cpu_id *id, json_t *events)
{
	size_t i = 0;
	while (i < import->group_count && !can_join(&import->groups[i], id, events))
		i++;
	if (i == import->group_count)
		*EZ_APPEND(import->groups, import->group_count) =
			(struct ez_cpu_group){.cpu = *id, .events = json_incref(events)};
	*EZ_APPEND(import->groups[i].models, import->groups[i].model_count) = id->model;
}

static bool add_cpu(struct ez_import *import, struct ez_cpu_id id)
{
	json_t *list = list_of(import, &id);
	if (!list)
		return false;
	json_auto_t *events = ez_encode_list(list, &id);
	if (json_object_size(json_object_get(events, "performance")) > 0 &&
	    !is_other_generation(import, &id, list))
		add_to_group(import, &id, events);
	else
		import->missing++;
	return true;
}

static bool add_row(struct ez_import *import, const struct ez_cpu *row, struct ez_cpu_id id)
{
	import->stem = ez_copy(row->name);
	id.stepping = 0;
	for (unsigned i = 0; i < EZ_CPU_MODEL_RANGES && row->models[i].last; i++)
		for (id.model = row->models[i].first; id.model <= row->models[i].last; id.model++) {
			struct ez_cpu_id later = id;
			later.stepping = EZ_CASCADE_LAKE;
			if (!add_cpu(import, id) ||
			    (ez_steppings_differ(&id) && !add_cpu(import, later)))
				return false;
		}
	return true;
}

static bool add_one(struct ez_import *import, const struct ez_cpu_id *id)
{
	ez_append(&import->stem, "%s%s-%u-%x", import->stem ? "+" : "", ez_vendor_word(id->vendor),
		  id->family, id->model);
	if (ez_steppings_differ(id))
		ez_append(&import->stem, "-%x", id->stepping);
	return add_cpu(import, *id);
}

static bool parse_x86(const char *name, struct ez_cpu_id *id)
{
	const enum ez_vendor vendor =
		ez_after(name, ez_x86_vendor(EZ_VENDOR_AMD)) ? EZ_VENDOR_AMD : EZ_VENDOR_INTEL;
	const char *rest = ez_after(name, ez_x86_vendor(vendor));
	uint64_t numbers[3] = {0};
	int count = 0;
	if (!rest)
		return false;
	for (; count < 3 && *rest == '-'; count++) {
		rest++;
		if (!ez_take_number(&rest, count ? 16 : 10, &numbers[count]))
			return false;
	}
	*id = (struct ez_cpu_id){vendor, (unsigned)numbers[0], (unsigned)numbers[1], false,
				 (unsigned)numbers[2]};
	return count >= 2 && !*rest && numbers[0] < 256 && numbers[1] < 256 && numbers[2] < 16;
}

static bool add_named(struct ez_import *import, const char *name)
{
	struct ez_cpu_id id;
	if (parse_x86(name, &id))
		return add_one(import, &id);
	id = ez_model_pretend(name)->pmus[0].cpu;
	id.efficiency_core = false;
	if (!ez_cpu_find(&id))
		ez_usage_error("libezpm does not know the model numbers of '%s'; write the CPU "
			       "as mapfile.csv does, such as GenuineIntel-6-2C",
			       name);
	return add_row(import, ez_cpu_find(&id), id);
}

static bool add_this_machine(struct ez_import *import)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	if (ez_machine_get(&machine, &failure) < 0) {
		ez_error("%s", ez_sentence(&failure).text);
		return false;
	}
	for (unsigned i = 0; i < machine->pmu_count; i++) {
		struct ez_cpu_id id = machine->pmus[i].cpu;
		bool repeated = false;
		id.efficiency_core = false;
		for (unsigned j = 0; j < i; j++)
			repeated |= machine->pmus[j].cpu.model == id.model;
		if (id.vendor == EZ_VENDOR_UNKNOWN) {
			ez_error("event files are for Intel, AMD, Arm and POWER CPUs, and this "
				 "is none of them. --cpu names another machine's");
			return false;
		}
		if (!repeated && !add_one(import, &id))
			return false;
	}
	return true;
}

int ez_import_events_main(int argc, char **argv)
{
	static const struct option options[] = {{"from-perf", no_argument, NULL, 'p'},
						{"cpu", required_argument, NULL, 'c'},
						{"output", required_argument, NULL, 'o'},
						{"help", no_argument, NULL, 'h'},
						{0}};
	const char *cpu = NULL, *output = NULL;
	bool from_perf = false;
	for (int option; (option = ez_next_option(argc, argv, ":ho:", options, help));) {
		if (option == 'p')
			from_perf = true;
		else if (option == 'c')
			cpu = optarg;
		else
			output = optarg;
	}
	if (argc - optind > !from_perf)
		ez_usage_error("unexpected argument '%s'", argv[argc - 1]);
	if (!from_perf && (optind == argc || !*argv[optind]))
		ez_usage_error("name a folder of event lists, or give --from-perf");

	static struct ez_import import;
	import.folder = argv[optind];
	import.origin = from_perf ? "the installed perf" : argv[optind];
	if (!(cpu ? add_named(&import, cpu) : add_this_machine(&import)))
		return EZ_EXIT_NO;
	if (import.group_count == 0)
		return ez_error("%s has no list for this CPU (%s). Use the tools/perf/pmu-events "
				"of a newer kernel's source",
				import.origin, import.stem);
	if (import.missing)
		ez_error("%u model numbers of this CPU have no list of their own, and are left out",
			 import.missing);
	return ez_write_event_file(&import, output);
}
