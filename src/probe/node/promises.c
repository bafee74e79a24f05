/* The hook fires before the thing that it announces takes effect, so each announcement is kept
 * until the probe next has control, and judged then by what came of it. */
#include "probe/node/promises.h"

#include "probe/loop/gate.h"
#include "probe/loop/running.h"
#include "probe/node/activations.h"
#include "probe/node/followed.h"
#include "probe/node/job_queue.h"
#include "probe/node/promise_table.h"
#include "probe/node/reactions.h"
#include "probe/node/stack_cache.h"
#include "probe/v8/debug_hooks.h"
#include "probe/v8/heap.h"

struct announcement {
  enum { ANNOUNCED_NONE, ANNOUNCED_REACTION, ANNOUNCED_RESOLVE, ANNOUNCED_MICROTASK } type;
  napi_value object; /* held */
  uint32_t promise, parent;
  enum promise_state parent_state;
  struct sample sample;
  struct step step;
  struct schedule schedule;
  napi_value awaited; /* held: the parent, if it may have to be followed */
};

struct promises {
  struct announcement last;
  uint32_t starting;
  uint32_t latest; /* to which a job that comes unannounced most likely belongs */
  uint32_t suspects_step, suspects_frame;
};

static void forget_announcement(void) {
  struct announcement *last = &isolate->promises->last;
  js_release(&last->object);
  js_release(&last->awaited);
  last->type = ANNOUNCED_NONE;
}

static uint32_t schedule_job(uint32_t number, enum kind kind, struct schedule schedule) {
  const struct promise *promise = promise_numbered(number);
  schedule.origin = record_origin(kind, promise->site, 0,
                                  promise->package ? g_quark_to_string(promise->package) : "", "");
  schedule.flags |= promise->is_users ? SCHEDULE_USER : 0;
  return record_schedule(schedule);
}

static void add_job(uint32_t id, enum kind kind, uint32_t number, bool is_identified) {
  const struct promise *promise = promise_numbered(number);
  struct step step = {.id = id,
                      .kind = kind,
                      .is_users = promise->is_users,
                      .site = promise->site,
                      .promise = promise->followed,
                      .package = promise->package};
  if (!step.site && !recorder_running_is_users())
    step.site = steps_running()->site;
  job_queue_add((struct job){.step = step, .promise = is_identified ? number : 0});
}

static void let_wait(uint32_t number, enum kind kind, uint32_t id, uint32_t parent) {
  promise_numbered(number)->reaction = id;
  promise_numbered(number)->kind = (uint8_t)kind;
  promise_table_link(parent, number);
}

static enum kind reaction_kind(const struct announcement *last) {
  /* `await` marks its hidden promise as handled; that of a `then` has no handler yet. */
  if (v8.promise_has_handler(last->object))
    return KIND_AWAIT;
  if (last->sample.has_frames && !last->step.id)
    return KIND_THEN;
  return last->step.kind == KIND_ADOPT_CALL ? KIND_ADOPT_SETTLE : KIND_JOB;
}

/* Says which promises the reaction has to do with, following them if they are new. */
static void name_promises(const struct announcement *last, enum kind kind,
                          struct schedule *schedule) {
  struct promise *parent = promise_numbered(last->parent);
  if (last->awaited && !parent->followed && !parent->is_v8s)
    parent->followed = followed_add(schedule->frame, last->sample.site, last->awaited);
  schedule->awaited = parent->followed;
  if (kind == KIND_THEN && last->awaited)
    schedule->promise = promise_numbered(last->promise)->followed =
        followed_add(schedule->frame, last->sample.site, NULL);
  else if (kind == KIND_ADOPT_SETTLE)
    schedule->promise = last->step.promise;
}

/* Each of these returns false if what was announced has not happened yet. */
static bool judge_reaction(const struct announcement *last, uint32_t joined) {
  bool waits = last->parent_state == PROMISE_PENDING;
  if (!waits && joined == 0)
    return false;
  enum kind kind = reaction_kind(last);
  struct schedule schedule = last->schedule;
  schedule.frame = kind == KIND_THEN ? stack_calling_frame(&last->sample) : last->sample.frame;
  schedule.flags |= (waits ? 0 : SCHEDULE_READY) |
                    (last->parent_state == PROMISE_REJECTED ? SCHEDULE_REJECTED : 0);
  name_promises(last, kind, &schedule);
  uint32_t id = schedule_job(last->promise, kind, schedule);
  if (waits)
    let_wait(last->promise, kind, id, last->parent);
  else
    add_job(id, kind, last->promise, true);
  if (!waits && last->awaited)
    promise_table_retire(last->awaited);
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

static bool judge_resolve(const struct announcement *last, uint32_t joined) {
  struct promise *promise = promise_numbered(last->promise);
  enum promise_state state = v8.promise_state(last->object);
  if (state != PROMISE_PENDING) {
    if (promise->followed)
      followed_settle(promise->followed, last->object, last->sample.frame);
    release_dependents(last->promise, state, joined);
    promise_table_retire(last->object);
  } else if (joined > 0) { /* it was resolved with a thenable */
    /* That of import() is resolved with one of the loader's. */
    if (promise->is_users && scripts_site_trait(promise->site) == SITE_IMPORTS)
      promise->is_users = false;
    struct schedule schedule = {.flags = SCHEDULE_READY, .promise = promise->followed};
    uint32_t number =
        last->promise || !last->sample.package
            ? last->promise
            : promise_table_add(last->object, (struct promise){.package = last->sample.package});
    add_job(schedule_job(number, KIND_ADOPT_CALL, schedule), KIND_ADOPT_CALL, number, true);
  }
  return state != PROMISE_PENDING || joined > 0;
}

static bool judge_microtask(struct announcement *last, uint32_t joined) {
  if (joined == 0)
    return false;
  last->step.id = record_schedule(last->schedule);
  job_queue_add((struct job){.step = last->step});
  return true;
}

static void schedule_unannounced_reactions(void) {
  struct promises *promises = isolate->promises;
  for (napi_value child, parent; reactions_find(&child, &parent);) {
    uint32_t parent_number = promise_table_find_or_add(parent);
    uint32_t number = promise_table_find_or_add(child);
    const struct promise *promise = promise_numbered(number);
    enum kind kind = promise->kind;
    struct schedule schedule = {.frame = promises->suspects_frame,
                                .awaited = promise_numbered(parent_number)->followed,
                                .promise = kind == KIND_ADOPT_SETTLE ? steps_running()->promise
                                                                     : promise->followed};
    let_wait(number, kind, schedule_job(number, kind, schedule), parent_number);
  }
  if (steps_running()->id != promises->suspects_step) {
    reactions_clear_suspects();
    promises->suspects_step = 0;
  }
}

void promises_catch_up(void) {
  struct promises *promises = isolate->promises;
  struct announcement *last = &promises->last;
  uint32_t joined = job_queue_unannounced();
  if ((last->type == ANNOUNCED_REACTION && judge_reaction(last, joined)) ||
      (last->type == ANNOUNCED_RESOLVE && judge_resolve(last, joined)) ||
      (last->type == ANNOUNCED_MICROTASK && judge_microtask(last, joined)))
    forget_announcement();
  if (promises->suspects_step)
    schedule_unannounced_reactions();
  for (joined = joined ? job_queue_unannounced() : 0; joined > 0; joined--) {
    struct schedule schedule = {.flags = SCHEDULE_READY | SCHEDULE_INFERRED};
    add_job(schedule_job(promises->latest, KIND_JOB, schedule), KIND_JOB, promises->latest, false);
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

/* The call that is making a subclass's promise, beneath its constructors. */
static struct sample sample_beneath_constructors(void) {
  g_autoptr(GArray) frames = g_array_new(false, false, sizeof(struct users_frame));
  struct sample sample = stack_capture_frames(STACK_SAMPLE_DEPTH, frames);
  guint count = sample.frame ? frames->len : 0;
  while (count > 0 && g_array_index(frames, struct users_frame, count - 1).is_constructor)
    count--;
  if (count == 0 && frames->len > 0)
    return (struct sample){0};
  if (count > 0) {
    sample.frame = g_array_index(frames, struct users_frame, count - 1).frame;
    sample.site = g_array_index(frames, struct users_frame, count - 1).site;
  }
  return sample;
}

static struct sample sample_for(bool has_parent) {
  /* Most promises are Node's or a package's; for those one frame is enough. */
  bool likely_users = has_parent && recorder_running_is_users();
  struct sample sample = stack_cache_sample(likely_users ? STACK_SAMPLE_DEPTH : STACK_TOP_ONLY);
  if (sample.top != OWNER_USER || likely_users)
    return sample;
  if (has_parent)
    return steps_sample();
  /* V8 makes a module's promise when it links the module, before any of that has run. */
  struct sample whole =
      followed_wants(sample.site) ? stack_cache_sample(STACK_SAMPLE_DEPTH) : sample;
  sample.depth = whole.depth;
  sample.frame = whole.frame;
  return sample;
}

static void announce_reaction(napi_value promise, napi_value parent, struct sample sample,
                              bool is_v8s) {
  struct promises *promises = isolate->promises;
  struct announcement *last = &promises->last;
  *last = (struct announcement){.type = ANNOUNCED_REACTION,
                                .promise = promises->latest,
                                .parent_state = v8.promise_state(parent),
                                .sample = sample,
                                .step = is_v8s ? *steps_running() : (struct step){0}};
  js_hold(&last->object, promise);
  bool is_followed = sample.frame && followed_wants(sample.site);
  if (last->parent_state == PROMISE_PENDING || is_followed)
    last->parent = promise_table_find_or_add(parent);
  else if (last->parent_state == PROMISE_REJECTED || last->step.promise)
    last->parent = promise_table_find(parent);
  if (is_followed)
    js_hold(&last->awaited, parent);
  if (!sample.frame)
    return;
  last->schedule.flags = reactions_handlers(parent);
  napi_value own = last->schedule.flags ? NULL : activations_note_await(sample.depth);
  if (own)
    last->schedule.promise = promise_numbered(promise_table_find(own))->followed;
}

static void suspect(napi_value promise, const struct sample *sample, bool is_of_subclass) {
  struct promises *promises = isolate->promises;
  enum kind kind = is_of_subclass && sample->frame ? KIND_THEN : KIND_JOB;
  if (!sample->frame && steps_running()->kind == KIND_ADOPT_CALL)
    kind = KIND_ADOPT_SETTLE;
  promise_numbered(promises->latest)->kind = (uint8_t)kind;
  promises->suspects_step = steps_running()->id;
  promises->suspects_frame = kind == KIND_THEN ? stack_calling_frame(sample) : 0;
  reactions_suspect(promise);
}

static void on_init(napi_value promise, napi_value parent) {
  struct promises *promises = isolate->promises;
  bool has_parent = js_is(parent, napi_object);
  bool is_of_subclass = !has_parent && reactions_is_of_subclass(promise);
  struct sample sample = is_of_subclass ? sample_beneath_constructors() : sample_for(has_parent);
  activations_prune(sample.depth);

  struct promise known = {
      .is_users = sample.top == OWNER_USER, .site = sample.site, .package = sample.package};
  /* With only the runner of the queue below it, V8 itself is at work on the running job. */
  const struct step *running = steps_running();
  bool is_v8s = kind_queue(running->kind) == QUEUE_PROMISE && sample.frame == 0 &&
                (!sample.has_frames || sample.top == OWNER_SCHEDULER);
  if (is_v8s)
    known = (struct promise){.is_users = running->is_users,
                             .site = running->site,
                             .package = running->package,
                             .is_v8s = true};
  if (!known.is_users)
    sample.frame = 0;
  if (!has_parent && sample.frame && followed_wants(sample.site))
    known.followed = followed_add(sample.frame, sample.site, NULL);
  promises->latest = known.is_users || has_parent ? promise_table_add(promise, known) : 0;

  bool iterates = scripts_may_iterate_async() && (known.is_users || recorder_running_is_users());
  if (is_of_subclass || iterates)
    reactions_watch(promise);
  if (has_parent)
    announce_reaction(promise, parent, sample, is_v8s);
  else if (known.is_users &&
           (is_of_subclass || (iterates && scripts_site_trait(known.site) == SITE_ITERATES_ASYNC)))
    suspect(promise, &sample, is_of_subclass);
}

static void announce_resolve(napi_value promise, uint32_t number) {
  struct promises *promises = isolate->promises;
  promises->last = (struct announcement){.type = ANNOUNCED_RESOLVE, .promise = number};
  js_hold(&promises->last.object, promise);
  promises->latest = number;
  if (promise_numbered(number)->followed) {
    promises->last.sample = stack_cache_sample(STACK_SAMPLE_DEPTH);
    activations_prune(promises->last.sample.depth);
  } else if (number == 0 &&
             recorder_running_is_users()) { /* a package may be adopting one of the user's */
    promises->last.sample.package = stack_cache_sample(STACK_TOP_ONLY).package;
  }
}

static void on_promise_event(enum promise_event event, napi_value promise, napi_value parent) {
  struct promises *promises = isolate->promises;
  if (!gate_enter())
    return;
  uint32_t number =
      event == PROMISE_INIT || event == PROMISE_AFTER ? 0 : promise_table_find(promise);
  /* `await 1` wraps the value in a promise that has a parent but is no reaction. */
  if (event == PROMISE_RESOLVE && promises->last.type == ANNOUNCED_REACTION &&
      promises->last.promise == number) {
    promise_numbered(number)->is_v8s = true;
    forget_announcement();
  }
  promises->starting = event == PROMISE_BEFORE ? number : 0;
  steps_catch_up_in_hook();
  promises->starting = 0;
  forget_announcement();

  if (event == PROMISE_INIT)
    on_init(promise, parent);
  else if (event == PROMISE_RESOLVE)
    announce_resolve(promise, number);
  else if (event == PROMISE_AFTER)
    job_queue_end_job();
  else if (promise_numbered(number)->is_users)
    running_claim(0, ENTRY_FUNCTION);
  if (event == PROMISE_INIT)
    debug_hooks_note_promise(parent);
  gate_leave();
}

void promises_start(void) {
  isolate->promises = g_new0(struct promises, 1);
  followed_start();
  reactions_start();
  v8.set_promise_hook(isolate->in_v8, on_promise_event);
}
