/* What every file of a launch says of it. */
#include "cli/record/record.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "cli/installed.h"
#include "cli/record/build.h"
#include "record/collector/file.h"

#define LONGEST_COMMAND 1024

static json_t *list_json(char *const *texts, size_t count)
{
	json_t *list = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(list, rec_text_json(texts[i]));
	return list;
}

static size_t words_that_fit(char *const *command)
{
	size_t count = 1, length = 0;

	while (command[count] && (length += strlen(command[count]) + 1) <= LONGEST_COMMAND)
		count++;
	return count;
}

/* The kernel's name for it on x86 and POWER. Arm has none. */
static char *brand(void)
{
	FILE *file = fopen("/proc/cpuinfo", "re");
	char line[256], name[128];
	bool found = false;

	while (file && !found && fgets(line, sizeof(line), file) && *line != '\n')
		found = sscanf(line, "model name : %127[^\n]", name) == 1 ||
			sscanf(line, "cpu : %127[^\n]", name) == 1;
	if (file)
		fclose(file);
	return found ? ez_copy(name) : NULL;
}

/* A virtual machine may give many models one name, so the numbers are added. */
static char *cpu_model(void)
{
	const struct ez_machine *machine;
	struct ez_failure failure;
	char *text = brand();

	if (ez_machine_get(&machine, &failure) != 0)
		return text;
	for (unsigned i = 0; i < machine->pmu_count; i++) {
		const struct ez_cpu_id *id = &machine->pmus[i].cpu;
		const struct ez_cpu *known = ez_cpu_find(id);
		ez_append(&text, "%s%s%s%#x/%#x", text ? ", " : "", known ? known->title : "",
			  known ? " " : "model ", id->family, id->model);
	}
	return text;
}

json_t *rec_describe_launch(const struct rec_request *request)
{
	struct rec_job job;

	rec_job_identify(&job, NULL);
	char *cpu = cpu_model(), *build = job.rank > 0 ? NULL : ez_describe_build(request->command);
	json_t *members = json_pack(
		"{so sO so so so so so sb}", "command",
		list_json(request->command, words_that_fit(request->command)), "labels",
		request->labels, "sets", list_json(request->sets.names, request->sets.count),
		"ratios", list_json(request->ratios.names, request->ratios.count), "cpu",
		rec_text_json(cpu), "build", rec_text_json(build), "simulated",
		rec_text_json(request->caches), "no_regions", request->no_regions);
	json_object_update_missing(members, request->members);
	free(build);
	free(cpu);
	return members;
}

static bool gains_privileges(int file)
{
	struct stat status;

	if (fstat(file, &status) != 0)
		return false;
	return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
	       ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
	       (getuid() != 0 && fgetxattr(file, "security.capability", NULL, 0) > 0);
}

void rec_examine_program(const char *command, struct rec_identity *identity)
{
	char *path = ez_find_program(command);
	const int file = path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	const void *build_id = NULL;

	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(file, ELF_C_READ, NULL);
	if (elf_kind(elf) == ELF_K_ELF && gains_privileges(file))
		exit(ez_error(
			"'%s' gains privileges as it starts (set-user-ID, set-group-ID or file "
			"capabilities), so the kernel lets nobody count it; record a copy",
			command));
	const ssize_t size =
		elf_kind(elf) == ELF_K_ELF ? dwelf_elf_gnu_build_id(elf, &build_id) : 0;
	snprintf(identity->program, sizeof(identity->program), "%s", path ? path : command);
	identity->binary =
		rec_describe_binary(identity->program, build_id,
				    size > 0 && size <= REC_MAX_BUILD_ID ? (size_t)size : 0);
	elf_end(elf);
	if (file >= 0)
		close(file);
	free(path);
}
