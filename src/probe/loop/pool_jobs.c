#include "probe/loop/pool_jobs.h"

#include "probe/loop/uv_list.h"
#include "probe/loop/watch.h"
#include "probe/process/memory.h"

/* libuv exports neither the pool's mutex nor its queue. Both are static, so they lie close
 * together, and not far from the default loop. */
enum { FARTHEST_FROM_LOOP = 64 << 10, FARTHEST_FROM_MUTEX = 256 };

void pool_jobs_start(void) {
  watch->finished_jobs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

uv_req_t *pool_jobs_request_of(struct uv__work *work) {
  /* Nearest first, so that nothing in front of the real request is read. */
  static const struct {
    uv_req_type type;
    size_t offset;
  } layouts[] = {
      {UV_GETADDRINFO, offsetof(uv_getaddrinfo_t, work_req)},
      {UV_GETNAMEINFO, offsetof(uv_getnameinfo_t, work_req)},
      {UV_WORK, offsetof(uv_work_t, work_req)},
      {UV_FS, offsetof(uv_fs_t, work_req)},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(layouts); i++) {
    uv_req_t *request = (uv_req_t *)((char *)work - layouts[i].offset);
    uv_loop_t *owner =
        layouts[i].type == UV_FS ? ((uv_fs_t *)request)->loop : ((uv_work_t *)request)->loop;
    if (request->type == layouts[i].type && owner == watch->uv)
      return request;
  }
  return NULL;
}

static struct uv__work *last_in(struct uv_link *list) {
  return CONTAINER_OF(list->previous, struct uv__work, wq);
}

static bool ends_in_our_work(struct uv_link *list) {
  return memory_is_readable(list) && memory_is_readable(&list->previous) &&
         list->previous != list && memory_is_readable(list->previous) &&
         list->previous->next == list && memory_is_readable(&last_in(list)->loop) &&
         last_in(list)->loop == watch->uv;
}

/* Of the pool's two queues, the other has only lookups of names. */
static void look_for_queue(const char *mutex) {
  const char *loop = (char *)process.first_watch->uv;
  bool is_in_loop = mutex >= loop && mutex < loop + sizeof(uv_loop_t);
  if (is_in_loop || ABS((intptr_t)mutex - (intptr_t)loop) > FARTHEST_FROM_LOOP)
    return;
  for (int offset = -FARTHEST_FROM_MUTEX; offset <= FARTHEST_FROM_MUTEX; offset += sizeof(void *)) {
    struct uv_link *list = (struct uv_link *)(mutex + offset);
    uv_req_t *request = list != uv_list(&watch->uv->wq) && ends_in_our_work(list)
                            ? pool_jobs_request_of(last_in(list))
                            : NULL;
    if (request && (request->type == UV_WORK || request->type == UV_FS)) {
      process.pool_queue = list;
      process.pool_mutex = (void *)mutex;
      return;
    }
  }
}

uv_req_t *pool_jobs_newest_work(const void *mutex) {
  if (!process.pool_mutex && watch->uv->active_reqs.count > 0) {
    int saved_errno = errno;
    look_for_queue(mutex);
    errno = saved_errno;
  }
  struct uv_link *list = process.pool_queue;
  if (mutex != process.pool_mutex || list->previous == list)
    return NULL;
  /* What stands there for the lookups is static too, and no request. */
  bool is_static = ABS((intptr_t)list->previous - (intptr_t)list) <= 2 * FARTHEST_FROM_MUTEX;
  uv_req_t *request =
      !is_static && last_in(list)->loop == watch->uv ? pool_jobs_request_of(last_in(list)) : NULL;
  return request && request->type == UV_WORK ? request : NULL;
}

void pool_jobs_note_finished(const struct watch *owner, struct job_times times) {
  g_hash_table_insert(owner->finished_jobs, last_in(uv_list(&owner->uv->wq)),
                      g_memdup2(&times, sizeof times));
}

struct job_times pool_jobs_take_times(struct uv__work *work) {
  g_autofree struct job_times *times = NULL;
  g_hash_table_steal_extended(watch->finished_jobs, work, NULL, (gpointer *)&times);
  return times ? *times : (struct job_times){0};
}
