/* The writers' end of the channel. */
#ifndef PROBE_PROCESS_SENDER_H
#define PROBE_PROCESS_SENDER_H

#include "trace/channel.h"

void sender_lock(struct channel *channel);
void sender_unlock(struct channel *channel);
/* With the lock held. */
void sender_write(struct channel *channel, const void *head, size_t head_length, const void *text,
                  size_t text_length);

/* Tells the reader, and waits until it has taken what bypassed the ring. */
void sender_await_outlets(struct channel *channel);

#endif
