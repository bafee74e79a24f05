/* A program and all that descends from it. Groups, sessions and parents can be left behind, so they
 * are known by a mark that is inherited: the limit on file locks, which Linux does not enforce. */
#ifndef WARDEN_FAMILY_H
#define WARDEN_FAMILY_H

#include <stdint.h>
#include <sys/types.h>

/* Gives this process the mark, for a child to inherit, and returns the one that it had. */
uint64_t family_swap_mark(uint64_t mark);

/* Signals each member but `except`. */
void family_signal(uint64_t mark, int signal, pid_t except);
/* Kills each, and those that they start meanwhile. */
void family_kill(uint64_t mark);

#endif
