/* The one place where the library speaks, and the variables that it obeys. */
#ifndef EZ_WARNING_H
#define EZ_WARNING_H

/* For the child of a fork, in which ez_warn starts afresh. */
void ez_forget_warnings(void);

#endif
