/* What the program's threads are, and what its OpenMP runtime says of them. */
#ifndef REC_OPENMP_H
#define REC_OPENMP_H

#include "record/records.h"

/* Judges a thread by the library that holds its start routine. */
enum rec_role rec_role_of(const void *start_routine);

/* Whether the OpenMP runtime that has started threads lets them spin while they wait. */
bool rec_openmp_spins(void);

/* Both are 0 for the calling thread if there is no OpenMP runtime. */
int rec_openmp_level(void);
int rec_openmp_number(void);

#endif
