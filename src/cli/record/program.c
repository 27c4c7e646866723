/* Looking at a program before it is run. */
#include "cli/record/record.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

static bool is_executable(const char *candidate, char path[PATH_MAX])
{
	struct stat status;

	return stat(candidate, &status) == 0 && S_ISREG(status.st_mode) &&
	       access(candidate, X_OK) == 0 && realpath(candidate, path);
}

static bool search(const char *command, char path[PATH_MAX])
{
	const char *folder = getenv("PATH");

	for (folder = folder ? folder : "/bin:/usr/bin";; folder++) {
		int length = (int)strcspn(folder, ":");
		char *candidate = ez_format("%.*s%s%s", length, folder, length ? "/" : "", command);
		bool found = is_executable(candidate, path);
		free(candidate);
		folder += length;
		if (found || !*folder)
			return found;
	}
}

bool rec_find_program(const char *command, char path[PATH_MAX])
{
	if (strchr(command, '/') ? is_executable(command, path) : search(command, path))
		return true;
	snprintf(path, PATH_MAX, "%s", command);
	return false;
}

static bool has_segment(Elf *elf, GElf_Word type)
{
	GElf_Phdr segment;

	for (int index = 0; gelf_getphdr(elf, index, &segment); index++)
		if (segment.p_type == type)
			return true;
	return false;
}

/* The section of the symbol in a table of this type: SHN_UNDEF for an import; -1 if absent. */
static int section_of(Elf *elf, GElf_Word table_type, const char *wanted)
{
	GElf_Shdr table;
	GElf_Sym symbol;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (!gelf_getshdr(section, &table) || table.sh_type != table_type)
			continue;
		Elf_Data *symbols = elf_getdata(section, NULL);
		for (int index = 0; gelf_getsym(symbols, index, &symbol); index++) {
			const char *name = elf_strptr(elf, table.sh_link, symbol.st_name);
			if (name && strcmp(name, wanted) == 0)
				return symbol.st_shndx;
		}
	}
	return -1;
}

static const char *obstacle_in(Elf *elf)
{
	if (elf_kind(elf) != ELF_K_ELF)
		return NULL;
	/* The dynamic linker has no interpreter either, and runs the program named after it. */
	if (!has_segment(elf, PT_INTERP) &&
	    section_of(elf, SHT_DYNSYM, "__tls_get_addr") <= SHN_UNDEF)
		return "is linked statically, so the recorder cannot be loaded into it; link it "
		       "without -static";
	if (section_of(elf, SHT_DYNSYM, "ezpm_begin") != SHN_UNDEF &&
	    section_of(elf, SHT_SYMTAB, "ezpm_begin") > SHN_UNDEF)
		return "has libezpm.a linked into it, so the recorder cannot see its calls; "
		       "link it with libezpm.so";
	return NULL;
}

static bool gains_privileges(int fd)
{
	struct stat status;

	if (fstat(fd, &status) != 0)
		return false;
	return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
	       ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
	       (getuid() != 0 && fgetxattr(fd, "security.capability", NULL, 0) > 0);
}

const char *rec_obstacle(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);

	if (fd < 0)
		return NULL;
	elf_version(EV_CURRENT);
	Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
	const char *obstacle = obstacle_in(elf);
	if (elf_kind(elf) == ELF_K_ELF && gains_privileges(fd))
		obstacle = "gains privileges as it starts (set-user-ID, set-group-ID or file "
			   "capabilities), so the recorder cannot be loaded into it; record a copy";
	elf_end(elf);
	close(fd);
	return obstacle;
}
