/* What the program's threads are, and what its OpenMP runtime says of them. */
#ifndef REC_OPENMP_H
#define REC_OPENMP_H

#include "record/records.h"

/* Judges a thread by the library that holds its start routine. */
enum rec_role rec_role_of(const void *start_routine);

/* Fills in what the libraries that the program was linked with imply. */
void rec_describe_runtimes(struct rec_head *head);

/* Both are 0 for the calling thread if there is no OpenMP runtime. */
int rec_openmp_level(void);
int rec_openmp_number(void);

#endif
