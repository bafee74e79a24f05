#include "probe/loop/watch.h"

_Thread_local struct watch *watch;

void watch_publish(void) {
  struct watch *_Atomic *link = &process.first_watch;
  for (struct watch *taken = NULL; !atomic_compare_exchange_strong(link, &taken, watch);
       taken = NULL)
    link = &taken->next;
}
