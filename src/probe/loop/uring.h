/* File operations that libuv gives to io_uring in place of its pool. */
#ifndef PROBE_LOOP_URING_H
#define PROBE_LOOP_URING_H

#include <sys/epoll.h>

/* Looks for libuv's ring among what epoll has returned. */
void uring_notice(const struct epoll_event *events, int count);

/* Reports the operations that have finished since the last call. */
void uring_scan(void);

#endif
