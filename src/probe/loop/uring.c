/* libuv keeps its ring to itself, so the probe maps the completions a second time, to read them. */
#include "probe/loop/uring.h"

#include "probe/loop/phases.h"
#include "probe/loop/printed.h"
#include "probe/loop/watch.h"

#include <errno.h>
#include <glib.h>
#include <linux/io_uring.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It exists once the ring has been found. */
struct uring {
  const struct io_uring_cqe *completions;
  const _Atomic uint32_t *tail;
  uint32_t mask, next;
};

/* Every ring has the same layout, which the kernel tells only to whoever makes one. */
static bool learn_layout(struct io_cqring_offsets *layout) {
  struct io_uring_params parameters = {0};
  int sample = (int)syscall(SYS_io_uring_setup, 1, &parameters);
  *layout = parameters.cq_off;
  return sample >= 0 && close(sample) == 0;
}

static void map_completions(int ring) {
  struct io_cqring_offsets layout;
  if (!learn_layout(&layout))
    return;
  char *head = mmap(NULL, layout.cqes, PROT_READ, MAP_SHARED, ring, IORING_OFF_CQ_RING);
  if (head == MAP_FAILED)
    return;
  struct uring uring = {.mask = *(uint32_t *)(head + layout.ring_mask),
                        .next = *(uint32_t *)(head + layout.head)};
  munmap(head, layout.cqes);
  char *all = mmap(NULL, layout.cqes + (uring.mask + 1) * sizeof *uring.completions, PROT_READ,
                   MAP_SHARED, ring, IORING_OFF_CQ_RING);
  if (all == MAP_FAILED)
    return;
  uring.tail = (_Atomic uint32_t *)(all + layout.tail);
  uring.completions = (struct io_uring_cqe *)(all + layout.cqes);
  watch->uring = g_memdup2(&uring, sizeof uring);
}

static bool is_ring(int fd) {
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", fd);
  g_autofree char *target = g_file_read_link(path, NULL);
  return g_strcmp0(target, "anon_inode:[io_uring]") == 0;
}

/* It is the one descriptor that libuv polls without a watcher. */
void uring_notice(const struct epoll_event *events, int count) {
  for (int i = 0; i < count && !watch->uring; i++) {
    unsigned fd = (unsigned)events[i].data.fd;
    if ((fd >= watch->uv->nwatchers || !watch->uv->watchers[fd]) && is_ring((int)fd))
      map_completions((int)fd);
  }
}

void uring_scan(void) {
  struct uring *uring = watch->uring;
  for (; uring && !phases_have_ended() && uring->next != *uring->tail; uring->next++) {
    const struct io_uring_cqe *completion = &uring->completions[uring->next & uring->mask];
    uv_fs_t *request = (uv_fs_t *)(uintptr_t)completion->user_data;
    if (completion->res == -EOPNOTSUPP) /* libuv tries the pool instead */
      continue;
    request->result = completion->res; /* as libuv is about to */
    if (request->fs_type == UV_FS_WRITE && request->bufs && completion->res > 0)
      printed_by_kernel(request->file, (struct iovec *)request->bufs, (size_t)completion->res);
    watch->adapter->request_ready((uv_req_t *)request, QUEUE_POLL);
  }
}
