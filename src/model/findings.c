#include "model/findings.h"

#include "model/causes.h"
#include "model/loops.h"
#include "model/pool.h"
#include "model/promises.h"
#include "model/queues.h"
#include "model/stalls.h"

#include <signal.h>

enum { LONG_QUEUE_US = 10000 };

const char *finding_kind_name(enum finding_kind kind) {
  static const char *const names[FINDING_KIND_COUNT] = {
      [FINDING_UNHANDLED] = "unhandled", [FINDING_NEVER_RESUMED] = "never-resumed",
      [FINDING_BLOCKED] = "blocked",     [FINDING_STARVED] = "starved",
      [FINDING_POOL_FULL] = "pool-full", [FINDING_KEEPS_ALIVE] = "keeps-alive"};
  return names[kind];
}

/* At the line of the user's that asked for it. */
static struct finding about_occurrence(const struct loop *loop, enum finding_kind kind,
                                       uint32_t id) {
  uint32_t moment = causes_scheduling(loop, id);
  uint32_t frame = loop_moment(loop, moment)->frame;
  uint32_t site = loop_origin_of(loop, id)->site;
  return (struct finding){.kind = kind,
                          .id = id,
                          .moment = moment ? moment : loop_occurrence(loop, id)->scheduled,
                          .frame = frame,
                          .site = site ? site : loop_frame(loop, frame)->site};
}

/* 0 if its line was not seen. By the time that an async function rejects, it has left its `throw`.
 */
static uint32_t moment_of_rejection(const struct loop *loop, uint32_t number) {
  const struct promise *promise = loop_promise(loop, number);
  if (!loop_moment(loop, promise->settled)->frame || promise->settled_unseen)
    return 0;
  if (!promises_is_of_async_call(loop, number))
    return promise->settled;
  uint32_t before = promise->settled - 1;
  while (loop_moment(loop, before)->kind == MOMENT_LEAVE ||
         loop_moment(loop, before)->kind == MOMENT_SAMPLE)
    before--;
  return loop_moment(loop, before)->kind == MOMENT_LINE ? before : 0;
}

static void find_unhandled(const struct loop *loop, GArray *found) {
  for (uint32_t i = 1; i < loop->notes->len; i++) {
    const struct note *note = loop_note(loop, i);
    if (note->kind != NOTE_UNHANDLED)
      continue;
    uint32_t first = promises_first_rejected(loop, note->promise);
    const struct promise *promise = loop_promise(loop, first ? first : note->promise);
    uint32_t rejected = moment_of_rejection(loop, first ? first : note->promise);
    uint32_t moment = rejected ? rejected : promise->made;
    struct finding finding = {.kind = FINDING_UNHANDLED,
                              .id = i,
                              .moment = moment ? moment : note->moment,
                              .frame = loop_own_frame(loop, loop_moment(loop, moment)->frame)};
    bool is_seen = finding.frame && (rejected || !note->site);
    finding.site = is_seen ? loop_frame(loop, finding.frame)->site : note->site;
    g_array_append_val(found, finding);
  }
}

GArray *findings_waiting_awaits(struct lens lens, uint32_t limit, bool *may_be_more) {
  const struct loop *loop = lens.loop;
  lens.internals = false;
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUE_SET(QUEUE_PROMISE), limit);
  *may_be_more = waiting.is_partial;
  g_autoptr(GHashTable) held_up = g_hash_table_new(NULL, NULL);
  for (uint32_t i = 0; i < waiting.ids->len; i++)
    if (loop_kind(loop, listing_id(&waiting, i)) == KIND_AWAIT)
      g_hash_table_add(
          held_up, GUINT_TO_POINTER(promises_reaction_of(loop, listing_id(&waiting, i))->promise));
  g_hash_table_remove(held_up, NULL);
  GArray *awaits = g_array_new(false, false, sizeof(uint32_t));
  for (gboolean follows = false; follows <= true; follows++) {
    for (uint32_t i = 0; i < waiting.ids->len; i++) {
      uint32_t id = listing_id(&waiting, i);
      gpointer awaited = GUINT_TO_POINTER(promises_reaction_of(loop, id)->awaited);
      if (loop_kind(loop, id) == KIND_AWAIT && g_hash_table_contains(held_up, awaited) == follows)
        g_array_append_val(awaits, id);
    }
  }
  return awaits;
}

bool findings_ended_by_itself(const struct loop *loop) {
  if (!loop->has_ended || loop->cut || loop->exit_signal || loop->was_told_to_exit)
    return false;
  /* After an error that was taken, the loop gets as far as its exit. */
  const struct note *error = loop_note(loop, loop->last_error);
  if (!loop->last_error || loop->exit_status == 0)
    return true;
  return state_next_phase(lens_at(lens_at_edge(loop), error->moment), PHASE_POLL) != 0;
}

static void find_never_resumed(const struct loop *loop, uint32_t limit, GArray *found) {
  bool may_be_more;
  g_autoptr(GArray) awaits = findings_waiting_awaits(lens_at_edge(loop), limit, &may_be_more);
  for (uint32_t i = 0; i < awaits->len; i++) {
    struct finding finding =
        about_occurrence(loop, FINDING_NEVER_RESUMED, g_array_index(awaits, uint32_t, i));
    finding.weight = -(int64_t)i;
    finding.may_be_more = may_be_more;
    g_array_append_val(found, finding);
  }
}

static void find_full_pool(const struct loop *loop, GArray *found) {
  for (uint32_t i = 1; i < loop->jobs->len; i++) {
    const struct pool_job *job = loop_pool_job(loop, i);
    int64_t queued_us = job->started_us - job->submitted_us;
    if (!job->had_to_queue || queued_us < LONG_QUEUE_US)
      continue;
    struct finding finding = about_occurrence(loop, FINDING_POOL_FULL, job->id);
    finding.us = finding.weight = queued_us;
    /* The loader reads an ES module's imports all at once. */
    if (finding.site)
      g_array_append_val(found, finding);
  }
}

static bool is_call_to_stop(uint32_t signal) {
  return signal == SIGINT || signal == SIGTERM || signal == SIGHUP || signal == SIGKILL;
}

/* With the whole run. A child that its parent has ended kept nobody waiting. */
static bool was_stopped(const struct loop *loop) {
  const struct loop *first = loops_first(loop);
  if (first->cut != CUT_NONE)
    return loop->cut == first->cut;
  return is_call_to_stop(first->exit_signal) &&
         (loop->exit_signal == first->exit_signal || (loop->cut == CUT_STOPPED && !loop->thread));
}

/* One that has blocked something is reported as that. */
static void find_endless_step(const struct loop *loop, GArray *found) {
  uint32_t id = state_running(lens_at_edge(loop));
  for (uint32_t i = 0; i < found->len; i++)
    if (g_array_index(found, struct finding, i).kind == FINDING_BLOCKED &&
        g_array_index(found, struct finding, i).id == id)
      return;
  if (!id || state_duration_us(loop, id) < STALL_US)
    return;
  struct finding finding = stalls_about_step(loop, id, hot_spot_of(loop, id, false));
  finding.kind = FINDING_KEEPS_ALIVE;
  g_array_append_val(found, finding);
}

static void find_holders(const struct loop *loop, uint32_t limit, GArray *found) {
  find_endless_step(loop, found);
  for (enum queue queue = QUEUE_TIMERS; queue < QUEUE_PROCESS; queue++) {
    g_auto(listing_t) holders = queues_keeping_alive(lens_at_edge(loop), QUEUE_SET(queue), limit);
    for (uint32_t i = 0; i < holders.ids->len; i++) {
      struct finding finding = about_occurrence(loop, FINDING_KEEPS_ALIVE, listing_id(&holders, i));
      finding.weight = finding.site ? 0 : -1;
      finding.may_be_more = holders.is_partial;
      g_array_append_val(found, finding);
    }
  }
}

/* What two findings share if one repeats the other. What was leaked is told apart by who made it.
 */
struct likeness {
  const void *file;
  uint32_t kind, line, frame, origin;
};

static GBytes *likeness_of(const struct finding *finding) {
  const struct loop *loop = finding->loop;
  const struct site *site = loop_site(loop, finding->site);
  bool is_in_package = finding->spot.sample.path;
  bool is_holder = finding->kind == FINDING_KEEPS_ALIVE;
  struct likeness likeness = {
      is_in_package ? (const void *)finding->spot.sample.path : site->source, finding->kind,
      is_in_package ? finding->spot.sample.line : site->line, is_holder ? finding->frame : 0,
      is_holder ? loop_occurrence(loop, finding->id)->origin : 0};
  return g_bytes_new(&likeness, sizeof likeness);
}

static GArray *group(const GArray *all) {
  GArray *groups = g_array_new(false, false, sizeof(struct finding));
  g_autoptr(GHashTable) places =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
  for (uint32_t i = 0; i < all->len; i++) {
    const struct finding *finding = &g_array_index(all, struct finding, i);
    g_autoptr(GBytes) likeness = likeness_of(finding);
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, likeness));
    if (place == 0) {
      place = g_array_append_vals(groups, finding, 1)->len;
      g_hash_table_insert(places, g_steal_pointer(&likeness), GUINT_TO_POINTER(place));
    }
    struct finding *worst = &g_array_index(groups, struct finding, place - 1);
    uint32_t count = worst->count + 1;
    if (finding->weight > worst->weight)
      *worst = *finding;
    worst->count = count;
  }
  return groups;
}

static int worst_first(gconstpointer left, gconstpointer right) {
  const struct finding *a = left;
  const struct finding *b = right;
  if (a->kind != b->kind)
    return (int)a->kind - (int)b->kind;
  return (a->weight < b->weight) - (a->weight > b->weight);
}

static void find_in(const struct loop *loop, uint32_t limit, GArray *all) {
  g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct finding));
  find_unhandled(loop, found);
  if (findings_ended_by_itself(loop))
    find_never_resumed(loop, limit, found);
  stalls_find_blocks(loop, found);
  stalls_find_starvation(loop, found);
  find_full_pool(loop, found);
  if (was_stopped(loop))
    find_holders(loop, limit, found);
  for (guint i = 0; i < found->len; i++)
    g_array_index(found, struct finding, i).loop = loop;
  g_array_append_vals(all, found->data, found->len);
}

GArray *findings_of(const struct loop *any, uint32_t limit) {
  g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct finding));
  g_autoptr(GPtrArray) loops = loops_numbered(any);
  for (guint i = 0; i < loops->len; i++)
    find_in(loops->pdata[i], limit, all);
  GArray *findings = group(all);
  g_array_sort(findings, worst_first);
  return findings;
}
