/* The two calls, for C and Fortran. They do nothing, or jump into the recorder. */
#include "ezpm_region.h"

#include "regions/front.h"

int ezpm_region_begin(const char *name)
{
	return ez_recorder() ? ez_recorder()->region_begin(name, EZ_NAME_TERMINATED) : 0;
}

int ezpm_region_end(const char *name)
{
	return ez_recorder() ? ez_recorder()->region_end(name, EZ_NAME_TERMINATED) : 0;
}

/* The result fills its register, so that a caller who declared INTEGER*8 reads it right. */
int64_t ezpm_region_begin_(const char *name, unsigned length);
int64_t ezpm_region_end_(const char *name, unsigned length);

int64_t ezpm_region_begin_(const char *name, unsigned length)
{
	return ez_recorder() ? ez_recorder()->region_begin(name, ez_unpadded(name, length)) : 0;
}

int64_t ezpm_region_end_(const char *name, unsigned length)
{
	return ez_recorder() ? ez_recorder()->region_end(name, ez_unpadded(name, length)) : 0;
}

/* The module's names, which a compiler that adds no underscore fails to link. */
__typeof__(ezpm_region_begin_) ezpm_f_region_begin_ __attribute__((alias("ezpm_region_begin_")));
__typeof__(ezpm_region_end_) ezpm_f_region_end_ __attribute__((alias("ezpm_region_end_")));
