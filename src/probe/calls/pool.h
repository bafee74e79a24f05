/* libuv's thread pool. */
#ifndef PROBE_CALLS_POOL_H
#define PROBE_CALLS_POOL_H

/* Work has just been given to the pool. The first time, that fixes its size. */
void pool_note_use(void);

#endif
