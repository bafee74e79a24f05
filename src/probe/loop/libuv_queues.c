#include "probe/loop/libuv_queues.h"

#include "probe/loop/pool_jobs.h"
#include "probe/loop/recorder.h"
#include "probe/loop/uv_list.h"
#include "probe/loop/watch.h"
#include "probe/process/clock.h"

#include <glib.h>

enum { PENDING_READ_AGAIN = 32 }; /* places of that queue, on average, at each look */

struct libuv_queues {
  bool is_stopped, has_closing;
  GHashTable *open_handles;           /* those that libuv_queues_for_new_handles has reported */
  GHashTable *closing_handles;        /* reported, and perhaps still in libuv's list */
  const uv_handle_t *newest_handle;   /* of the open ones; or NULL */
  const struct uv_link *last_pending; /* only ever compared */
  size_t pending_length, pending_credit;
  struct uv_link *last_finished_work;
  struct job_times times; /* of the request that is being reported */
};

void libuv_queues_start(void) {
  watch->libuv_queues = g_new(struct libuv_queues, 1);
  *watch->libuv_queues = (struct libuv_queues){.open_handles = g_hash_table_new(NULL, NULL),
                                               .closing_handles = g_hash_table_new(NULL, NULL)};
}

void libuv_queues_stop(void) {
  watch->libuv_queues->is_stopped = true;
}

void libuv_queues_for_new_handles(void (*visit)(uv_handle_t *handle)) {
  struct libuv_queues *known = watch->libuv_queues;
  if (known->is_stopped)
    return;
  struct uv_link *list = uv_list(&watch->uv->handle_queue);
  uv_handle_t *newest = CONTAINER_OF(list->previous, uv_handle_t, handle_queue);
  if (newest == known->newest_handle)
    return;
  known->newest_handle = list->previous == list || uv_is_closing(newest) ? NULL : newest;
  for (struct uv_link *link = list->previous; link != list; link = link->previous) {
    uv_handle_t *handle = CONTAINER_OF(link, uv_handle_t, handle_queue);
    if (uv_is_closing(handle))
      continue;
    if (!g_hash_table_add(known->open_handles, handle))
      return;
    visit(handle);
  }
}

/* A watcher may be part of anything, so only an address known as a handle's is followed. */
static uv_handle_t *socket_of(uv__io_t *watcher) {
  void *stream = CONTAINER_OF(watcher, uv_stream_t, io_watcher);
  void *udp = CONTAINER_OF(watcher, uv_udp_t, io_watcher);
  uv_handle_t *found = g_hash_table_lookup(watch->libuv_queues->open_handles, stream);
  return found ? found : g_hash_table_lookup(watch->libuv_queues->open_handles, udp);
}

static void report_pending_stream(uv_stream_t *stream) {
  void (*ready)(uv_req_t *, enum queue) = watch->adapter->request_ready;
  if (stream->connect_req) {
    ready((uv_req_t *)stream->connect_req, QUEUE_PENDING);
    return;
  }
  struct uv_link *writes = uv_list(&stream->write_completed_queue);
  for (struct uv_link *link = writes->next; link != writes; link = link->next)
    ready((uv_req_t *)CONTAINER_OF(link, uv_write_t, queue), QUEUE_PENDING);
  if (stream->shutdown_req && uv_list_is_empty(&stream->write_queue))
    ready((uv_req_t *)stream->shutdown_req, QUEUE_PENDING);
}

/* A stream that is in the queue already may finish another write, so all of it is read as often as
 * its length can be afforded. */
static struct uv_link *first_pending_to_read(struct libuv_queues *known, struct uv_link *list) {
  known->pending_credit += PENDING_READ_AGAIN;
  struct uv_link *link = list;
  while (link->previous != list && link != known->last_pending) {
    link = link->previous;
    known->pending_length += link != known->last_pending;
  }
  known->last_pending = list->previous;
  if (link->previous != list && known->pending_credit < known->pending_length)
    return link;
  known->pending_credit = known->pending_length = 0;
  for (link = list->next; link != list; link = link->next)
    known->pending_length++;
  return list->next;
}

static void scan_pending(void) {
  struct uv_link *list = uv_list(&watch->uv->pending_queue);
  for (struct uv_link *link = first_pending_to_read(watch->libuv_queues, list); link != list;
       link = link->next) {
    uv_handle_t *socket = socket_of(CONTAINER_OF(link, uv__io_t, pending_queue));
    if (socket && socket->type != UV_UDP)
      report_pending_stream((uv_stream_t *)socket);
  }
}

/* The list grows at its head, and libuv takes all of it at once. */
static void scan_closing(void) {
  struct libuv_queues *known = watch->libuv_queues;
  if (!watch->uv->closing_handles && known->has_closing)
    g_hash_table_remove_all(known->closing_handles);
  known->has_closing = watch->uv->closing_handles;
  for (uv_handle_t *handle = watch->uv->closing_handles; handle; handle = handle->next_closing) {
    if (!g_hash_table_add(known->closing_handles, handle))
      break;
    g_hash_table_remove(known->open_handles, handle);
    known->newest_handle = NULL;
    watch->adapter->handle_ready(handle, QUEUE_CLOSE);
  }
}

static void scan_finished_work(void) {
  struct libuv_queues *known = watch->libuv_queues;
  struct uv_link *list = uv_list(&watch->uv->wq);
  struct uv_link *link = (known->last_finished_work ? known->last_finished_work : list)->next;
  for (; link != list; link = link->next) {
    known->last_finished_work = link;
    struct uv__work *work = CONTAINER_OF(link, struct uv__work, wq);
    uv_req_t *request = pool_jobs_request_of(work);
    known->times = pool_jobs_take_times(work);
    if (request)
      watch->adapter->request_ready(request, QUEUE_POLL);
  }
  known->times = (struct job_times){0};
}

void libuv_queues_scan_pool_before_taking(void) {
  scan_finished_work();
  watch->libuv_queues->last_finished_work = NULL;
}

void libuv_queues_scan(void) {
  if (watch->libuv_queues->is_stopped)
    return;
  scan_pending();
  scan_closing();
  struct uv_link *newest = __atomic_load_n(&uv_list(&watch->uv->wq)->previous, __ATOMIC_RELAXED);
  if (newest != uv_list(&watch->uv->wq) && newest != watch->libuv_queues->last_finished_work) {
    uv_mutex_lock(&watch->uv->wq_mutex);
    scan_finished_work();
    uv_mutex_unlock(&watch->uv->wq_mutex);
  }
}

void libuv_queues_report_polled(const struct epoll_event *events, int count) {
  for (int i = 0; i < count; i++) {
    unsigned fd = (unsigned)events[i].data.fd;
    uv_handle_t *socket = fd < watch->uv->nwatchers && watch->uv->watchers[fd]
                              ? socket_of(watch->uv->watchers[fd])
                              : NULL;
    if (!socket)
      continue;
    uv_connect_t *connecting = socket->type == UV_UDP ? NULL : ((uv_stream_t *)socket)->connect_req;
    if (connecting)
      watch->adapter->request_ready((uv_req_t *)connecting, QUEUE_POLL);
    else if (events[i].events & ~(unsigned)EPOLLOUT)
      watch->adapter->handle_ready(socket, QUEUE_POLL);
  }
}

static const char *file_operation(uv_fs_type type) {
  static const char *const names[] = {
      [UV_FS_OPEN] = "open",       [UV_FS_CLOSE] = "close",   [UV_FS_READ] = "read",
      [UV_FS_WRITE] = "write",     [UV_FS_STAT] = "stat",     [UV_FS_LSTAT] = "stat",
      [UV_FS_FSTAT] = "stat",      [UV_FS_ACCESS] = "access", [UV_FS_UNLINK] = "unlink",
      [UV_FS_MKDIR] = "mkdir",     [UV_FS_RMDIR] = "rmdir",   [UV_FS_RENAME] = "rename",
      [UV_FS_SCANDIR] = "readdir",
  };
  return (size_t)type < G_N_ELEMENTS(names) && names[type] ? names[type] : "fs";
}

static uint32_t microseconds_since(int64_t time) {
  return (uint32_t)CLAMP((clock_now() - clock_from_first(time)) / NS_PER_US, 0, UINT32_MAX);
}

void libuv_queues_record_result(uint32_t id, uv_req_t *request) {
  const struct job_times *times = &watch->libuv_queues->times;
  if (times->ended)
    record(&(struct event){.type = EVENT_WORK,
                           .work = {id, microseconds_since(times->started),
                                    microseconds_since(times->ended), times->followed_another}});
  if (request->type == UV_FS) {
    uv_fs_t *file = (uv_fs_t *)request;
    record_result(id, file_operation(file->fs_type), file->path ? file->path : "",
                  (int)MIN(file->result, 0));
  } else if (request->type == UV_GETADDRINFO) {
    uv_getaddrinfo_t *lookup = (uv_getaddrinfo_t *)request;
    record_result(id, "lookup", lookup->hostname ? lookup->hostname : "", lookup->retcode);
  } else if (request->type == UV_WRITE) {
    record_result(id, "write", "", ((uv_write_t *)request)->error);
  } else if (request->type == UV_CONNECT && ((uv_connect_t *)request)->handle->delayed_error) {
    record_result(id, "connect", "", ((uv_connect_t *)request)->handle->delayed_error);
  }
}
