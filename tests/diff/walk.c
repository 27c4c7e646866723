/* walk LOADS STRIDE */
#include <stdlib.h>

static volatile char memory[1 << 22];

__attribute__((noinline)) static void walk(size_t loads, size_t stride)
{
	for (size_t i = 0; i < loads; i++)
		(void)memory[i * stride % sizeof(memory)];
}

int main(int argc, char **argv)
{
	if (argc != 3)
		return 2;
	walk(strtoul(argv[1], NULL, 10), strtoul(argv[2], NULL, 10));
	return 0;
}
