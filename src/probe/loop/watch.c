#include "probe/loop/watch.h"

_Thread_local struct watch *watch;

static struct watch *_Atomic *link_to(const struct watch *wanted) {
  struct watch *_Atomic *link = &process.first_watch;
  while (*link != wanted)
    link = &(*link)->next;
  return link;
}

void watch_publish(void) {
  g_mutex_lock(&process.watches_lock);
  *link_to(NULL) = watch;
  g_mutex_unlock(&process.watches_lock);
}

void watch_withdraw(void) {
  g_mutex_lock(&process.watches_lock);
  *link_to(watch) = watch->next;
  g_mutex_unlock(&process.watches_lock);
}
