/* What the program's children write to the descriptors that they inherit never passes the probe. It
 * reaches loopscope through a pipe or a terminal of loopscope's own: an outlet. */
#ifndef PROBE_PROCESS_CHILDREN_H
#define PROBE_PROCESS_CHILDREN_H

#include <stdbool.h>
#include <sys/uio.h>

void children_start(void);

bool children_exist(void);

void children_note_use_of_outlets(void);
bool children_may_have_written(void);
/* Waits until loopscope has read the outlets, so that their bytes keep their place. */
void children_await_output(void);
/* The same, but cheap enough for the end of every step. */
void children_await_output_now_and_then(void);

/* Writes to standard output or error as a child would. It is safe in a signal handler. */
ssize_t children_write_as_one(int stream, int fd, const struct iovec *parts, int count);

#endif
