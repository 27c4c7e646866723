/* Reading a log from outside its process, which may be writing it. */
#ifndef REC_LOG_READER_H
#define REC_LOG_READER_H

#include "record/records.h"

/* It gets a copy of a record, with a null byte after it. */
typedef void rec_visitor(void *context, union rec_record *copy);

/* Visits each record in order. False if the rest of the log is damaged, or cannot be mapped. */
bool rec_read_log(int arena, uint64_t offset, rec_visitor *visit, void *context);

/* Gives the log's memory back, so its process must be gone. */
void rec_free_log(int arena, uint64_t offset);

#endif
