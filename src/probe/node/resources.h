/* What is known of each of Node's asynchronous resources. */
#ifndef PROBE_NODE_RESOURCES_H
#define PROBE_NODE_RESOURCES_H

#include "probe/loop/timers.h"
#include "probe/node/steps.h"

#include <uv.h>

struct resource {
  struct step step;         /* its next run; the id is 0 while none is scheduled */
  struct schedule schedule; /* of that run */
  const char *type;         /* for I/O only */
  napi_value object;        /* kept only where its state has to be read later */
  napi_value life;          /* weak: its object, if it `is_mortal` */
  GString *name;            /* for its next run to take, as the text of EVENT_NAME; or NULL */
  uint8_t name_flags;
  bool is_ready, is_mortal;
  bool is_way_to_parent;
  bool is_reused;         /* for one job of the pool after another */
  bool calls_user_at_end; /* its chain of requests ends in a callback that the user passed */
  union {
    struct {
      struct timer timer;
      double started;  /* on Node's own scale */
      bool is_cleared; /* by its own callback */
    };
    struct {
      uv_handle_t *handle;
      GList link;      /* among the open ones */
      bool is_counted; /* there, as active */
      enum queue ready_queue;
      unsigned signals_taken; /* by callbacks */
      uint32_t listener;      /* the site of the user's first for a signal */
    };
  };
};

void resources_start(void);
struct resource *resources_add(uint64_t async_id, enum kind kind);
/* Nothing tells when most of Node's native ones are done with. This one is forgotten some time
 * after its object has died. */
struct resource *resources_add_mortal(uint64_t async_id, enum kind kind, napi_value object);
struct resource *resources_find(uint64_t async_id);
void resources_forget(struct resource *resource);

/* Schedules the next run of a request or a handle. `body` is the site of its callback, or 0. */
void resources_schedule(struct resource *resource, uint32_t flags, uint32_t body);
/* The same, on behalf of the user's line if it has one. */
void resources_let_wait(struct resource *resource, uint32_t flags);
void resources_make_ready(struct resource *resource, enum queue queue);
void resources_drop(struct resource *resource, enum drop_reason reason);

/* Takes over the name. It holds for the scheduled run, or else the next, and for those after. */
void resources_name(struct resource *resource, GString *name, uint32_t flags);

/* Begins the resource's scheduled run. */
void resources_begin(struct resource *resource);

#endif
