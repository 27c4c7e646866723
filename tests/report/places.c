/* Calls ezpm_begin from the places that a comment names, each a different number of times. */
#include <ezpm.h>

static unsigned long count;

void in_library(void);

#ifdef LIBRARY
void in_library(void)
{
	for (int i = 0; i < 5; i++) {
		ezpm_begin(); /* library */
		ezpm_end(&count);
	}
}
#else
static volatile int status;

static inline __attribute__((always_inline)) void inlined(void)
{
	status = ezpm_begin(); /* inlined */
}

static __attribute__((noinline)) void wrapper(void)
{
	inlined(); /* wrapper */
}

#ifdef ALIAS
void ALIAS(void) __attribute__((alias("wrapper")));
#endif

int main(void)
{
	ezpm_initialize();
	ezpm_set_events((int[]){ezpm_lookup("wall-clock")}, 1);
	ezpm_begin(); /* direct */
	ezpm_end(&count);
	inlined(); /* first */
	ezpm_end(&count);
	for (int i = 0; i < 2; i++) {
		wrapper(); /* second */
		ezpm_end(&count);
	}
	in_library(); /* call */
	return status;
}
#endif
