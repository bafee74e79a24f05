/* Which descriptors lead to the standard output and error that the program was given. */
#ifndef PROBE_PROCESS_STREAMS_H
#define PROBE_PROCESS_STREAMS_H

void streams_start(void);

/* STDOUT_FILENO or STDERR_FILENO if `fd` leads where that did at the start; otherwise 0. */
int streams_find(int fd);

#endif
