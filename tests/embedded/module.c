/* A module whose constructor calls the program back, while the dynamic loader holds its lock. */
void module_loads(void);

__attribute__((constructor)) static void construct(void)
{
	module_loads();
}
