#include "probe/node/signals.h"

#include "probe/node/listeners.h"
#include "probe/node/names.h"

#include <string.h>

void signals_start(void) {
  isolate->signals = g_ptr_array_new();
}

static char *name_of(const struct resource *resource) {
  const char *abbreviation = sigabbrev_np(((uv_signal_t *)resource->handle)->signum);
  return g_strconcat("SIG", g_strcmp0(abbreviation, "POLL") == 0 ? "IO" : abbreviation, NULL);
}

static uint32_t users_listener(const struct resource *resource) {
  g_autofree char *name = name_of(resource);
  return listeners_of(NULL, name).users;
}

/* Node listens for SIGWINCH as soon as the user's code prints to a terminal. */
void signals_let_wait(struct resource *resource) {
  if (resource->step.id != 0)
    return;
  resource->listener = users_listener(resource);
  resources_schedule(
      resource, SCHEDULE_PASSIVE | SCHEDULE_MADE_EARLIER | (resource->listener ? SCHEDULE_USER : 0),
      resource->listener);
}

void signals_add(struct resource *resource) {
  g_autofree char *name = name_of(resource);
  g_ptr_array_add(isolate->signals, resource);
  resources_name(resource, names_compose(name, ""), 0);
  signals_let_wait(resource);
}

void signals_remove(struct resource *resource) {
  g_ptr_array_remove(isolate->signals, resource);
}

void signals_report_arrivals(void) {
  for (guint i = 0; i < isolate->signals->len; i++) {
    struct resource *resource = isolate->signals->pdata[i];
    if (resource->step.id != 0 && !resource->is_ready &&
        ((uv_signal_t *)resource->handle)->caught_signals > resource->signals_taken)
      resources_make_ready(resource, QUEUE_POLL);
  }
}

void signals_take(struct resource *resource) {
  if (resource->step.id != 0 && resource->listener != users_listener(resource)) {
    resources_drop(resource, DROP_STOPPED);
    signals_let_wait(resource);
    signals_report_arrivals();
  }
  resource->signals_taken++;
}
