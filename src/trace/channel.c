#include "trace/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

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
    channel->reader = getpid();
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&channel->lock, &attributes);
    pthread_mutexattr_destroy(&attributes);
  }
  return channel;
}

void channel_unmap(struct channel *channel) {
  munmap(channel, sizeof *channel);
}

void channel_close(struct channel *channel) {
  channel->takes_no_output = channel->is_closed = true;
  sem_post(&channel->emptied);
  sem_post(&channel->outlets_read);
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
