#include "probe/process/sender.h"

#include "probe/process/interpose.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <string.h>

static size_t free_space(struct channel *channel) {
  return CHANNEL_CAPACITY - (size_t)(channel->written - channel->read);
}

/* False if it is no use waiting any longer. */
static bool await_reader(struct channel *channel, sem_t *sign) {
  struct timespec limit;
  REAL(clock_gettime)(CLOCK_REALTIME, &limit);
  limit.tv_sec++;
  bool is_given = REAL(sem_timedwait)(sign, &limit) == 0;
  if (!is_given && kill(channel->reader, 0) != 0 && errno == ESRCH)
    channel_close(channel);
  return is_given;
}

static bool wait_for_space(struct channel *channel, size_t wanted) {
  while (free_space(channel) < wanted && !channel->is_closed) {
    channel->writer_sleeps = true;
    sem_post(&channel->filled);
    if (free_space(channel) < wanted)
      await_reader(channel, &channel->emptied);
  }
  return !channel->is_closed;
}

/* There must be space. With no bytes, it writes zeros. */
static void put(struct channel *channel, const uint8_t *bytes, size_t length) {
  size_t start = channel->written % CHANNEL_CAPACITY;
  size_t before_wrap = MIN(length, CHANNEL_CAPACITY - start);
  if (bytes) {
    memcpy(channel->ring + start, bytes, before_wrap);
    if (before_wrap < length)
      memcpy(channel->ring, bytes + before_wrap, length - before_wrap);
  } else {
    memset(channel->ring + start, 0, before_wrap);
    memset(channel->ring, 0, length - before_wrap);
  }
  channel->written += length;
}

static void put_text(struct channel *channel, const uint8_t *text, size_t length) {
  for (size_t done = 0, count; done < length && wait_for_space(channel, 1); done += count) {
    size_t space = free_space(channel);
    count = MIN(length - done, space);
    put(channel, text ? text + done : NULL, count);
  }
}

/* A process that is killed in the middle of a text must not spoil the events of the others. */
void sender_lock(struct channel *channel) {
  if (REAL(pthread_mutex_lock)(&channel->lock) != EOWNERDEAD)
    return;
  if (channel->written > channel->event_start && channel->written < channel->event_end)
    put_text(channel, NULL, channel->event_end - channel->written);
  pthread_mutex_consistent(&channel->lock);
}

void sender_unlock(struct channel *channel) {
  REAL(pthread_mutex_unlock)(&channel->lock);
}

void sender_write(struct channel *channel, const void *head, size_t head_length, const void *text,
                  size_t text_length) {
  if (!wait_for_space(channel, head_length))
    return;
  channel->event_start = channel->written;
  channel->event_end = channel->event_start + head_length + text_length;
  put(channel, head, head_length);
  put_text(channel, text, text_length);
  if (channel->reader_sleeps && atomic_exchange(&channel->reader_sleeps, false))
    sem_post(&channel->filled);
}

void sender_await_outlets(struct channel *channel) {
  sender_lock(channel);
  channel->awaits_outlets = true;
  sem_post(&channel->filled);
  while (!channel->is_closed && !await_reader(channel, &channel->outlets_read))
    continue;
  sender_unlock(channel);
}
