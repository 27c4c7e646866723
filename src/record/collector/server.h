/* The collector's side of the arena. It goes to each program that the launch starts with exec. */
#ifndef REC_SERVER_H
#define REC_SERVER_H

struct rec_server {
	int arena;
	int wakeups; /* an eventfd that follows rec_arena_wake_collector */
	int listener;
};

/* Detaches from the job, and starts threads that keep the pointer. Returns 0 or an errno. */
int rec_start_server(struct rec_server *server);

#endif
