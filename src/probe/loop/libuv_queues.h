/* Reads libuv's own queues, and tells the runtime which callbacks have joined them. */
#ifndef PROBE_LOOP_LIBUV_QUEUES_H
#define PROBE_LOOP_LIBUV_QUEUES_H

#include <sys/epoll.h>
#include <uv.h>

void libuv_queues_start(void);
/* The loop is about to be closed, which spoils its lists. */
void libuv_queues_stop(void);

/* The pending queue, the closing handles and the thread pool's finished work. */
void libuv_queues_scan(void);

/* With the pool's mutex held, when libuv is about to take the finished work. */
void libuv_queues_scan_pool_before_taking(void);

void libuv_queues_report_polled(const struct epoll_event *events, int count);

/* Reports the handles opened since the last call. */
void libuv_queues_for_new_handles(void (*visit)(uv_handle_t *handle));

/* Records what a finished request did, when the pool worked on it, and how it ended. */
void libuv_queues_record_result(uint32_t id, uv_req_t *request);

#endif
