/* For the Fortran programs. */
#include "touch.h"

void touch_(const int *pages);

void touch_(const int *pages)
{
	touch((size_t)*pages);
}
