#include "probe/node/messages.h"

#include "probe/loop/recorder.h"
#include "probe/node/steps.h"
#include "probe/process/clock.h"
#include "probe/process/process.h"

/* Each loop's clock leaves out the cost of watching it. So one may be behind another, and must not
 * be seen to get a message before that was sent. */
static void keep_order_of_clocks(bool is_received) {
  _Atomic int64_t *latest = &process.channel->latest_message_ns;
  int64_t now = clock_now();
  if (is_received && *latest > now)
    clock_skip(*latest - now);
  for (int64_t seen = *latest; !is_received && seen < now;)
    if (atomic_compare_exchange_weak(latest, &seen, now))
      break;
}

void messages_record(uint32_t pid, uint32_t thread, uint32_t flags) {
  bool is_received = flags & MESSAGE_RECEIVED;
  keep_order_of_clocks(is_received);
  record(&(struct event){.type = EVENT_MESSAGE,
                         .message = {pid ? pid : (uint32_t)getpid(), thread, flags,
                                     is_received ? 0 : steps_calling_frame()}});
}
