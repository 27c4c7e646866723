/*
 * glibc's start-up code crashes in a static PIE that has a run path, and pkg-config cannot take
 * ours back for --static. So those flags add this wrapper, which hides the run path: a static
 * program has no use for it. It runs before relocation, so it may use nothing but its own code.
 */
#include <elf.h>

typedef void *word;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names */
extern Elf64_Ehdr __ehdr_start __attribute__((visibility("hidden")));
int __real___libc_start_main(word a, word b, word c, word d, word e, word f, word g);
int __wrap___libc_start_main(word a, word b, word c, word d, word e, word f, word g);

int __wrap___libc_start_main(word a, word b, word c, word d, word e, word f, word g)
{
	char *base = (char *)&__ehdr_start;
	const Elf64_Phdr *segments = (const Elf64_Phdr *)(base + __ehdr_start.e_phoff);
	Elf64_Dyn *entry = 0;

	for (int i = 0; i < __ehdr_start.e_phnum; i++) {
		if (segments[i].p_type == PT_INTERP)
			return __real___libc_start_main(a, b, c, d, e, f, g);
		if (segments[i].p_type == PT_DYNAMIC && __ehdr_start.e_type == ET_DYN)
			entry = (Elf64_Dyn *)(base + segments[i].p_vaddr);
	}
	for (; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
			entry->d_tag = DT_LOOS; /* a tag that nothing reads */
	return __real___libc_start_main(a, b, c, d, e, f, g);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
