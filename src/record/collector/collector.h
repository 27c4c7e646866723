/* The process that owns a launch's files, outside the program. spawn.h says how it is started. */
#ifndef REC_COLLECTOR_H
#define REC_COLLECTOR_H

/* Runs until the launch's last process is gone. Returns an exit status. */
int rec_collect(void);

#endif
