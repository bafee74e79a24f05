#include "trace/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>

struct channel *channel_map(int fd, bool create) {
  if (create && (errno = posix_fallocate(fd, 0, sizeof(struct channel))) != 0)
    return NULL;
  struct channel *channel = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
  if (channel == MAP_FAILED)
    return NULL;
  if (create) {
    sem_init(&channel->filled, true, 0);
    sem_init(&channel->emptied, true, 0);
    sem_init(&channel->released, true, 0);
    sem_init(&channel->outlets_read, true, 0);
    channel->reader_sleeps = true;
  }
  return channel;
}

void channel_unmap(struct channel *channel) {
  munmap(channel, sizeof *channel);
}

static size_t free_space(struct channel *channel) {
  return CHANNEL_CAPACITY - (size_t)(channel->written - channel->read);
}

static void wait_for_space(struct channel *channel) {
  while (free_space(channel) == 0) {
    channel->writer_sleeps = true;
    sem_post(&channel->filled);
    if (free_space(channel) == 0)
      sem_wait(&channel->emptied);
  }
}

void channel_write(struct channel *channel, const void *bytes, size_t length) {
  const uint8_t *next = bytes;
  while (length > 0) {
    wait_for_space(channel);
    size_t start = channel->written % CHANNEL_CAPACITY;
    size_t space = free_space(channel);
    size_t count = MIN(length, MIN(space, CHANNEL_CAPACITY - start));
    memcpy(channel->ring + start, next, count);
    channel->written += count;
    next += count;
    length -= count;
  }
  if (channel->reader_sleeps && atomic_exchange(&channel->reader_sleeps, false))
    sem_post(&channel->filled);
}

void channel_hold(struct channel *channel) {
  channel->is_held = true;
  sem_post(&channel->filled);
  while (channel->wants_hold)
    sem_wait(&channel->released);
  channel->is_held = false;
}

void channel_want_hold(struct channel *channel, bool is_wanted) {
  if (atomic_exchange(&channel->wants_hold, is_wanted) && !is_wanted)
    sem_post(&channel->released);
}

void channel_await_outlets(struct channel *channel) {
  channel->awaits_outlets = true;
  sem_post(&channel->filled);
  while (sem_wait(&channel->outlets_read) != 0 && errno == EINTR)
    continue;
}

size_t channel_read(struct channel *channel, uint8_t bytes[CHANNEL_CAPACITY]) {
  size_t start = channel->read % CHANNEL_CAPACITY;
  size_t available = (size_t)(channel->written - channel->read);
  /* The program can scribble on the counters, so they are not trusted with a length. */
  size_t count = MIN(available, CHANNEL_CAPACITY);
  size_t before_wrap = MIN(count, CHANNEL_CAPACITY - start);
  memcpy(bytes, channel->ring + start, before_wrap);
  memcpy(bytes + before_wrap, channel->ring, count - before_wrap);
  channel->read += count;
  if (atomic_exchange(&channel->writer_sleeps, false))
    sem_post(&channel->emptied);
  return count;
}

bool channel_request_wakeup(struct channel *channel) {
  channel->reader_sleeps = true;
  return channel->written == channel->read;
}
