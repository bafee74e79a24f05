/* What is known of each of Node's asynchronous resources. */
#ifndef PROBE_NODE_RESOURCES_H
#define PROBE_NODE_RESOURCES_H

#include "probe/loop/timers.h"
#include "probe/node/steps.h"

#include <uv.h>

struct resource {
  struct step step;         /* its next run; the id is 0 while none is scheduled */
  struct schedule schedule; /* of that run */
  const char *type;         /* interned; for I/O only */
  napi_ref object;          /* kept only where its state has to be read later */
  bool is_ready;
  bool calls_user_at_end; /* its chain of requests ends in a callback that the user passed */
  union {
    struct {
      struct timer timer;
      double started;  /* on Node's own scale */
      bool is_cleared; /* by its own callback */
    };
    struct {
      uv_handle_t *handle;
      enum queue ready_queue;
    };
  };
};

void resources_start(void);
struct resource *resources_add(uint64_t async_id, enum kind kind);
struct resource *resources_find(uint64_t async_id);
void resources_forget(struct resource *resource);

/* Begins the resource's scheduled run. */
void resources_begin(struct resource *resource);

#endif
