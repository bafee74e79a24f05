/* The hook fires before the thing that it announces takes effect, so each announcement is kept
 * until the probe next has control, and judged then by what came of it. */
#include "probe/node/promises.h"

#include "probe/loop/gate.h"
#include "probe/loop/running.h"
#include "probe/node/job_queue.h"
#include "probe/node/stack_cache.h"

#include <glib.h>

/* What is known of a promise, which carries its number here under a private symbol. */
struct promise {
  uint32_t site;
  uint32_t reaction; /* the waiting occurrence that will settle it */
  /* The promises of the reactions that wait on it, in the order of their registration. */
  uint32_t first_dependent, last_dependent, next_sibling;
  uint8_t kind; /* of `reaction` */
  bool is_users;
};

struct announcement {
  enum { ANNOUNCED_NONE, ANNOUNCED_REACTION, ANNOUNCED_RESOLVE, ANNOUNCED_MICROTASK } type;
  napi_ref object;
  uint32_t promise, parent;
  enum promise_state parent_state;
  struct sample sample;
  struct step step;
  struct schedule schedule;
};

struct promises {
  GArray *all; /* by number */
  napi_ref private_key;
  struct announcement last;
  uint32_t starting;
  uint32_t latest; /* to which a job that comes unannounced most likely belongs */
};

static struct promise *promise_numbered(uint32_t number) {
  return &g_array_index(isolate->promises->all, struct promise, number);
}

/* 0, whose entry is blank, for a promise that has no number. */
static uint32_t number_of(napi_value promise) {
  uint32_t number = 0;
  napi_value tag = v8.get_private(promise, v8.current_context(isolate->in_v8),
                                  js_kept_primitive(isolate->promises->private_key));
  napi_get_value_uint32(isolate->env, tag, &number);
  return number;
}

static uint32_t give_number(napi_value promise, struct promise known) {
  struct promises *promises = isolate->promises;
  uint32_t number = promises->all->len;
  g_array_append_val(promises->all, known);
  v8.set_private(promise, v8.current_context(isolate->in_v8),
                 js_kept_primitive(promises->private_key), js_integer(number));
  return number;
}

static void forget_announcement(void) {
  js_release(&isolate->promises->last.object);
  isolate->promises->last.type = ANNOUNCED_NONE;
}

static uint32_t schedule_job(uint32_t number, enum kind kind, uint32_t flags, uint32_t frame) {
  const struct promise *promise = promise_numbered(number);
  return record_schedule((struct schedule){
      .origin = record_origin(kind, promise->site, 0, "", ""),
      .flags = flags | (promise->is_users ? SCHEDULE_USER : 0),
      .frame = frame,
  });
}

static void add_job(uint32_t id, enum kind kind, uint32_t number, bool is_identified) {
  const struct promise *promise = promise_numbered(number);
  struct step step = {.id = id, .kind = kind, .is_users = promise->is_users, .site = promise->site};
  if (!step.site && !recorder_running_is_users())
    step.site = steps_running()->site;
  job_queue_add((struct job){.step = step, .promise = is_identified ? number : 0});
}

static enum kind reaction_kind(void) {
  struct promises *promises = isolate->promises;
  /* `await` marks its hidden promise as handled; that of a `then` has no handler yet. */
  if (v8.promise_has_handler(js_kept(promises->last.object)))
    return KIND_AWAIT;
  if (promises->last.sample.has_frames && !promises->last.step.id)
    return KIND_THEN;
  return promises->last.step.kind == KIND_ADOPT_CALL ? KIND_ADOPT_SETTLE : KIND_JOB;
}

static void wait_on(uint32_t parent_number, uint32_t number) {
  struct promise *parent = promise_numbered(parent_number);
  if (parent->last_dependent)
    promise_numbered(parent->last_dependent)->next_sibling = number;
  else
    parent->first_dependent = number;
  parent->last_dependent = number;
}

/* Each of these returns false if what was announced has not happened yet. */
static bool judge_reaction(uint32_t joined) {
  struct promises *promises = isolate->promises;
  bool waits = promises->last.parent_state == PROMISE_PENDING;
  if (!waits && joined == 0)
    return false;
  enum kind kind = reaction_kind();
  uint32_t frame =
      kind == KIND_THEN ? stack_calling_frame(&promises->last.sample) : promises->last.sample.frame;
  uint32_t flags = (waits ? 0 : SCHEDULE_READY) |
                   (promises->last.parent_state == PROMISE_REJECTED ? SCHEDULE_REJECTED : 0);
  uint32_t id = schedule_job(promises->last.promise, kind, flags, frame);
  if (waits) {
    promise_numbered(promises->last.promise)->reaction = id;
    promise_numbered(promises->last.promise)->kind = (uint8_t)kind;
    wait_on(promises->last.parent, promises->last.promise);
  } else {
    add_job(id, kind, promises->last.promise, true);
  }
  return true;
}

static void release_dependents(uint32_t number, enum promise_state state, uint32_t joined) {
  uint32_t first = promise_numbered(number)->first_dependent;
  uint32_t known = 0;
  for (uint32_t each = first; each; each = promise_numbered(each)->next_sibling)
    known++;
  uint32_t flags =
      (state == PROMISE_REJECTED ? READY_REJECTED : 0) | (known < joined ? READY_INFERRED : 0);
  for (uint32_t each = first; each; each = promise_numbered(each)->next_sibling) {
    struct promise *dependent = promise_numbered(each);
    if (joined == 0) { /* it went to the queue of a vm context */
      record_drop(dependent->reaction, DROP_SILENT, 0);
    } else {
      record_ready(dependent->reaction, QUEUE_PROMISE, flags);
      add_job(dependent->reaction, dependent->kind, each, true);
    }
    dependent->reaction = 0;
  }
  promise_numbered(number)->first_dependent = promise_numbered(number)->last_dependent = 0;
}

static bool judge_resolve(uint32_t joined) {
  struct promises *promises = isolate->promises;
  enum promise_state state = v8.promise_state(js_kept(promises->last.object));
  if (state != PROMISE_PENDING) {
    release_dependents(promises->last.promise, state, joined);
  } else if (joined > 0) { /* it was resolved with a thenable */
    uint32_t id = schedule_job(promises->last.promise, KIND_ADOPT_CALL, SCHEDULE_READY, 0);
    add_job(id, KIND_ADOPT_CALL, promises->last.promise, true);
  }
  return state != PROMISE_PENDING || joined > 0;
}

static bool judge_microtask(uint32_t joined) {
  struct promises *promises = isolate->promises;
  if (joined == 0)
    return false;
  promises->last.step.id = record_schedule(promises->last.schedule);
  job_queue_add((struct job){.step = promises->last.step});
  return true;
}

void promises_catch_up(void) {
  struct promises *promises = isolate->promises;
  uint32_t joined = job_queue_unannounced();
  if ((promises->last.type == ANNOUNCED_REACTION && judge_reaction(joined)) ||
      (promises->last.type == ANNOUNCED_RESOLVE && judge_resolve(joined)) ||
      (promises->last.type == ANNOUNCED_MICROTASK && judge_microtask(joined)))
    forget_announcement();
  for (joined = joined ? job_queue_unannounced() : 0; joined > 0; joined--) {
    uint32_t id = schedule_job(promises->latest, KIND_JOB, SCHEDULE_READY | SCHEDULE_INFERRED, 0);
    add_job(id, KIND_JOB, promises->latest, false);
  }
}

void promises_follow_steps(void) {
  job_queue_follow(isolate->promises->starting);
}

void promises_expect_microtask(struct step step, struct schedule schedule) {
  forget_announcement();
  isolate->promises->last =
      (struct announcement){.type = ANNOUNCED_MICROTASK, .step = step, .schedule = schedule};
}

static void on_init(napi_value promise, napi_value parent) {
  struct promises *promises = isolate->promises;
  bool has_parent = js_is(parent, napi_object);
  /* Most promises are Node's or a package's; for those one frame is enough. */
  bool likely_users = has_parent && recorder_running_is_users();
  struct sample sample = stack_cache_sample(likely_users ? STACK_SAMPLE_DEPTH : STACK_TOP_ONLY);
  /* V8 makes a module's promise when it links the module, before any of that has run. */
  if (has_parent && sample.top == OWNER_USER && !recorder_running_is_users())
    sample = steps_sample();

  struct promise known = {.is_users = sample.top == OWNER_USER, .site = sample.site};
  /* With only the runner of the queue below it, V8 itself is at work on the running job. */
  const struct step *running = steps_running();
  bool is_v8s = kind_queue(running->kind) == QUEUE_PROMISE && sample.frame == 0 &&
                (!sample.has_frames || sample.top == OWNER_SCHEDULER);
  if (is_v8s)
    known = (struct promise){.is_users = running->is_users, .site = running->site};
  if (!known.is_users)
    sample.frame = 0;

  promises->latest = known.is_users || has_parent ? give_number(promise, known) : 0;
  if (!has_parent)
    return;
  promises->last = (struct announcement){.type = ANNOUNCED_REACTION,
                                         .object = js_keep(promise),
                                         .promise = promises->latest,
                                         .parent_state = v8.promise_state(parent),
                                         .sample = sample,
                                         .step = is_v8s ? *running : (struct step){0}};
  if (promises->last.parent_state == PROMISE_PENDING &&
      (promises->last.parent = number_of(parent)) == 0)
    promises->last.parent = give_number(parent, (struct promise){0});
}

static void on_promise_event(enum promise_event event, napi_value promise, napi_value parent) {
  struct promises *promises = isolate->promises;
  if (!gate_enter())
    return;
  uint32_t number = event == PROMISE_INIT || event == PROMISE_AFTER ? 0 : number_of(promise);
  /* `await 1` wraps the value in a promise that has a parent but is no reaction. */
  if (event == PROMISE_RESOLVE && promises->last.type == ANNOUNCED_REACTION &&
      promises->last.promise == number)
    forget_announcement();
  promises->starting = event == PROMISE_BEFORE ? number : 0;
  gate_catch_up();
  promises->starting = 0;
  forget_announcement();

  if (event == PROMISE_INIT) {
    on_init(promise, parent);
  } else if (event == PROMISE_RESOLVE) {
    promises->last = (struct announcement){
        .type = ANNOUNCED_RESOLVE, .object = js_keep(promise), .promise = number};
    promises->latest = number;
  } else if (event == PROMISE_AFTER) {
    job_queue_end_job();
  } else if (promise_numbered(number)->is_users) {
    running_claim(0, ENTRY_FUNCTION);
  }
  gate_leave();
}

void promises_start(void) {
  struct promises *promises = isolate->promises = g_new0(struct promises, 1);
  promises->all = g_array_new(false, true, sizeof(struct promise));
  g_array_set_size(promises->all, 1);
  promises->private_key = js_keep_primitive(v8.new_private(isolate->in_v8, NULL));
  v8.set_promise_hook(isolate->in_v8, on_promise_event);
}
