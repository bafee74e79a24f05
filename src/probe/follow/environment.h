/* Undoes what loopscope, or the process before this one, has put in the environment. */
#ifndef PROBE_FOLLOW_ENVIRONMENT_H
#define PROBE_FOLLOW_ENVIRONMENT_H

/* A shell has functions of its own in place of libc's, which do not work before it has started. */
const char *environment_get(const char *name);
void environment_restore(void);

/* Puts `addition` in front of a variable until the environment is next restored. */
void environment_extend(const char *name, const char *addition);

#endif
