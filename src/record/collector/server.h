/* Handing the arena to each program that the launch starts with exec. */
#ifndef REC_SERVER_H
#define REC_SERVER_H

/* Another descriptor of the same file, with a flock of its own; or -1. */
int rec_reopen(int descriptor);

/* Starts a thread for that, unless another collector of the launch has the address. */
void rec_start_server(int arena);

#endif
