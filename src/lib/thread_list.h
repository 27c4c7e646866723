/* The threads that hold something, and how it is taken back when they do not finalize. */
#ifndef EZ_THREAD_LIST_H
#define EZ_THREAD_LIST_H

#include <stdbool.h>
#include <sys/types.h>

struct ez_listed_thread {
	struct ez_listed_thread *next, *previous; /* first, as insque and remque want them */
	pid_t id;
	unsigned exit_rounds; /* of key destructors, that it has seen */
};

struct ez_thread_cleanup {
	/* On the exiting thread, in the early rounds of its key destructors and then the last. */
	void (*exit_begins)(void);
	void (*exit_ends)(void);
	/* On another thread, for one that is gone and is already off the list. */
	void (*discard)(struct ez_listed_thread *thread);
};

/* The caller holds the library's lock. These are for the calling thread's own, zeroed entry. */
bool ez_list_thread(struct ez_listed_thread *thread, const struct ez_thread_cleanup *cleanup);
void ez_unlist_thread(struct ez_listed_thread *thread);

/* In the child of a fork. own may be null. */
void ez_discard_other_threads(struct ez_listed_thread *own);

#endif
