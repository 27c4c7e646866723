/* ezpm import-events: its options, and which CPUs get which list. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/import_events/encode.h"
#include "cli/import_events/lists.h"
#include "cli/import_events/write.h"
#include "cli/list/model.h"

static const char help[] =
	"Usage: ezpm import-events [OPTION]... FOLDER\n"
	"  or:  ezpm import-events [OPTION]... --from-perf\n"
	"Write an event file with the vendor's names for this CPU's events, so that every\n"
	"program and command can use them. FOLDER is a kernel's tools/perf/pmu-events, or\n"
	"a copy of Intel's perfmon.\n\n"
	"      --from-perf    take the list from the installed perf\n"
	"      --cpu MODEL    import for a model from 'ezpm list --cpus', or for an x86 CPU\n"
	"                     written as in mapfile.csv, such as GenuineIntel-6-97\n"
	"  -o, --output FILE  write FILE, or - for standard output (default: a file in\n"
	"                     ~/.config/ezpm, where libezpm finds it)\n"
	"  -h, --help         show this help\n\n"
	"Exit status: 0 if the file was written, 1 if not, 2 for bad usage.";

struct import {
	const char *folder; /* null for perf */
	json_t *cache, *sections;
	char *stem;	  /* of the file's name */
	unsigned missing; /* how many models have no list */
};

static const char *const vendor_words[EZ_VENDORS] = {
	[EZ_VENDOR_INTEL] = "intel",
	[EZ_VENDOR_AMD] = "amd",
	[EZ_VENDOR_ARM] = "arm",
	[EZ_VENDOR_POWER] = "power",
};

static json_t *list_of(struct import *import, const struct ez_cpu_id *id)
{
	return import->folder ? ez_list_from_folder(import->folder, id, import->cache)
			      : ez_list_from_perf(id, import->cache);
}

/*
 * mapfile.csv gives the rest of an AMD family the newest list that there was, so Linux 6.1 takes
 * Zen 4 for Zen 3. A model has the list of its family's first one just if it is of that design.
 * One that is newer than the tables must not get a list that is given to its whole family.
 */
static bool is_other_generation(struct import *import, const struct ez_cpu_id *id, json_t *list)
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

/* CPUs with the same events share a section. Takes over events. */
static void add_section(json_t *sections, const struct ez_cpu_id *id, const char *steppings,
			json_t *events)
{
	const char *vendor = vendor_words[id->vendor];
	json_t *cpu = id->vendor == EZ_VENDOR_POWER ? json_sprintf("%s model=", vendor)
		      : ez_is_x86(id)
			      ? json_sprintf("%s family=%u model=", vendor, id->family)
			      : json_sprintf("%s implementer=0x%x part=", vendor, id->family);
	for (size_t i = 0; i < json_array_size(sections); i++) {
		json_t *section = json_array_get(sections, i);
		if (!json_equal(json_object_get(section, "cpu"), cpu) ||
		    strcmp(ez_json_text_at(section, "steppings"), steppings) != 0 ||
		    !json_equal(json_object_get(section, "events"), events))
			continue;

		/* "start" is the text up to the first model of the latest run. */
		const char *models = ez_json_text_at(section, "models");
		const bool follows = ez_json_number_at(section, "last") + 1 == id->model;
		json_t *longer =
			follows ? json_sprintf("%s-0x%x", ez_json_text_at(section, "start"),
					       id->model)
				: json_sprintf("%s,0x%x", models, id->model);
		if (!follows)
			json_object_set(section, "start", longer);
		json_object_set_new(section, "models", longer);
		json_object_set_new(section, "last", json_integer(id->model));
		json_decref(cpu);
		json_decref(events);
		return;
	}
	json_t *model = json_sprintf("0x%x", id->model);
	json_array_append_new(sections,
			      json_pack("{s:o, s:O, s:o, s:i, s:s, s:o}", "cpu", cpu, "models",
					model, "start", model, "last", (int)id->model, "steppings",
					steppings, "events", events));
}

static bool add_cpu(struct import *import, struct ez_cpu_id id)
{
	json_t *list = list_of(import, &id);
	if (!list)
		return false;
	const char *steppings = !ez_steppings_differ(&id)	? ""
				: id.stepping < EZ_CASCADE_LAKE ? " stepping=0-4"
								: " stepping=5-15";
	json_t *events = ez_encode_list(list, &id);
	if (json_object_size(json_object_get(events, "performance")) > 0 &&
	    !is_other_generation(import, &id, list)) {
		add_section(import->sections, &id, steppings, events);
	} else {
		import->missing++;
		json_decref(events);
	}
	return true;
}

static bool add_row(struct import *import, const struct ez_cpu *row, struct ez_cpu_id id)
{
	import->stem = ez_format("%s", row->name);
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

static bool add_one(struct import *import, const struct ez_cpu_id *id)
{
	ez_append(&import->stem, "%s%s-%u-%x", import->stem ? "+" : "", vendor_words[id->vendor],
		  id->family, id->model);
	if (ez_steppings_differ(id))
		ez_append(&import->stem, "-%x", id->stepping);
	return add_cpu(import, *id);
}

static bool parse_x86(const char *name, struct ez_cpu_id *id)
{
	for (enum ez_vendor vendor = EZ_VENDOR_INTEL; vendor <= EZ_VENDOR_AMD; vendor++) {
		const size_t length = strlen(ez_x86_vendor(vendor));
		uint64_t numbers[3] = {0};
		int count = 0;
		if (strncasecmp(name, ez_x86_vendor(vendor), length) != 0)
			continue;
		for (name += length; count < 3 && *name == '-'; count++) {
			name++;
			if (!ez_take_number(&name, count ? 16 : 10, &numbers[count]))
				return false;
		}
		*id = (struct ez_cpu_id){vendor, (unsigned)numbers[0], (unsigned)numbers[1], false,
					 (unsigned)numbers[2]};
		return count >= 2 && !*name && numbers[0] < 256 && numbers[1] < 256 &&
		       numbers[2] < 16;
	}
	return false;
}

static int add_named(struct import *import, const char *name)
{
	struct ez_cpu_id id;
	if (parse_x86(name, &id))
		return add_one(import, &id) ? EZ_EXIT_YES : EZ_EXIT_NO;
	id = ez_model_pretend(name)->pmus[0].cpu;
	id.efficiency_core = false;
	if (!ez_cpu_find(&id))
		ez_usage_error("libezpm does not know the model numbers of '%s'; write the CPU "
			       "as mapfile.csv does, such as GenuineIntel-6-2C",
			       name);
	return add_row(import, ez_cpu_find(&id), id) ? EZ_EXIT_YES : EZ_EXIT_NO;
}

static int add_this_machine(struct import *import)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	if (ez_machine_get(&machine, &failure) < 0)
		return ez_error("%s", ez_sentence(&failure).text);
	for (unsigned i = 0; i < machine->pmu_count; i++) {
		struct ez_cpu_id id = machine->pmus[i].cpu;
		bool repeated = false;
		id.efficiency_core = false;
		for (unsigned j = 0; j < i; j++)
			repeated |= machine->pmus[j].cpu.model == id.model;
		if (id.vendor == EZ_VENDOR_UNKNOWN)
			return ez_error(
				"event files are for Intel, AMD, Arm and POWER CPUs, and this "
				"is none of them. --cpu names another machine's");
		if (!repeated && !add_one(import, &id))
			return EZ_EXIT_NO;
	}
	return EZ_EXIT_YES;
}

static int run(const char *folder, const char *cpu, const char *output)
{
	struct import import = {folder, json_object(), json_array(), NULL, 0};
	const char *origin = folder ? folder : "the installed perf";
	int status = cpu ? add_named(&import, cpu) : add_this_machine(&import);

	if (status == EZ_EXIT_YES && json_array_size(import.sections) == 0)
		status = ez_error("%s has no list for this CPU (%s). Use the tools/perf/pmu-events "
				  "of a newer kernel's source",
				  origin, import.stem);
	if (status == EZ_EXIT_YES && import.missing)
		ez_error("%u model numbers of this CPU have no list of their own, and are left out",
			 import.missing);
	if (status == EZ_EXIT_YES)
		status = ez_write_event_file(import.sections, origin, output, import.stem);
	json_decref(import.cache);
	json_decref(import.sections);
	free(import.stem);
	return status;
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
	return run(from_perf ? NULL : argv[optind], cpu, output);
}
