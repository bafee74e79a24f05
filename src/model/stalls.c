#include "model/stalls.h"

#include "base/sorted.h"
#include "model/queues.h"

enum {
  MOST_VICTIMS_TRIED = 32,
  MOST_MOMENTS_TO_POLL = 2000,
  MOST_BRED_COUNTED = 20000,
  NO_SLEEP_US = 1000,
  LONG_CHAIN_OF_OTHERS = 1000, /* no loader or library needs so many in a row for one thing */
};

/* A stretch in which the loop could not turn. */
struct stall {
  uint32_t first, last; /* moments */
  int64_t start_us, end_us;
};

static struct stall stall_between(const struct loop *loop, uint32_t first, uint32_t last) {
  uint32_t begun = loop_occurrence(loop, first)->begun;
  uint32_t ended = loop_occurrence(loop, last)->ended;
  return (struct stall){begun, ended ? ended : loop_last_moment(loop),
                        (int64_t)loop_time(loop, begun), (int64_t)state_end_us(loop, last)};
}

static bool matters(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  return occurrence->is_users || occurrence->is_stand_in;
}

/* What has been seen of a timer or a job may lag behind the clock, so the waiting are tried too. */
static void try_victims(const struct loop *loop, const struct stall *stall,
                        const struct listing *listing, struct victim *worst) {
  for (uint32_t i = 0; i < listing->ids->len; i++) {
    uint32_t id = listing_id(listing, i);
    const struct occurrence *occurrence = loop_occurrence(loop, id);
    bool has_time = state_is_timer(loop, id) || occurrence->job ||
                    (occurrence->ready && occurrence->ready <= stall->last);
    int64_t waited = stall->end_us - MAX(state_due_us(loop, id), stall->start_us);
    if (matters(loop, id) && has_time && waited >= worst->waited_us + (worst->id != 0))
      *worst = (struct victim){id, waited};
  }
}

static struct victim longest_waiting(const struct loop *loop, const struct stall *stall,
                                     unsigned queues) {
  struct victim worst = {0};
  for (int internals = false; internals <= true; internals++) {
    struct lens lens = {.loop = loop, .at = stall->last, .internals = internals};
    g_auto(listing_t) ready = queues_ready(lens, queues, MOST_VICTIMS_TRIED);
    g_auto(listing_t) waiting = queues_waiting(lens, queues & QUEUES_MACRO, MOST_VICTIMS_TRIED);
    try_victims(loop, stall, &ready, &worst);
    try_victims(loop, stall, &waiting, &worst);
  }
  return worst;
}

/* I/O that comes meanwhile shows only when the loop next asks for it, and has it at once. */
static uint32_t arrived_meanwhile(const struct loop *loop, const struct stall *stall) {
  uint32_t end = MIN(loop_last_moment(loop), stall->last + MOST_MOMENTS_TO_POLL);
  for (uint32_t at = stall->last + 1; at <= end; at++) {
    const struct moment *moment = loop_moment(loop, at);
    if ((int64_t)moment->time_us - stall->end_us > NO_SLEEP_US)
      break;
    if (moment->kind == MOMENT_READY && loop_kind(loop, moment->subject) == KIND_HANDLE &&
        matters(loop, moment->subject) &&
        loop_occurrence(loop, moment->subject)->scheduled < stall->first)
      return moment->subject;
  }
  return 0;
}

/* A script is expected to take its time, unless that keeps something waiting. Once the loop is
 * turning, any task that is ready when the step ends has been held up. */
static struct victim victim_of(const struct loop *loop, uint32_t id, int64_t excused_us) {
  const struct occurrence *step = loop_occurrence(loop, id);
  struct stall stall = stall_between(loop, id, id);
  struct victim task = longest_waiting(loop, &stall, QUEUES_MACRO);
  if (task.waited_us - excused_us >= STALL_US)
    return task;
  struct victim microtask = longest_waiting(loop, &stall, QUEUES_MICRO);
  if (microtask.waited_us - excused_us >= STALL_US)
    return microtask;
  if (step->queue == QUEUE_MAIN || step->is_module)
    return (struct victim){0};
  int64_t overdue_us = (int64_t)state_duration_us(loop, id) - step->delay_ms * INT64_C(1000);
  if (!task.id && !step->ended && loop_kind(loop, id) == KIND_INTERVAL && overdue_us > 0)
    return (struct victim){id, overdue_us};
  return task.id ? task : (struct victim){arrived_meanwhile(loop, &stall), 0};
}

struct finding stalls_about_step(const struct loop *loop, uint32_t id, struct hot_spot spot) {
  const struct occurrence *step = loop_occurrence(loop, id);
  const struct origin *origin = loop_origin_of(loop, id);
  struct finding finding = {.kind = FINDING_BLOCKED,
                            .id = id,
                            .moment = spot.moment ? spot.moment : step->begun,
                            .frame = loop_moment(loop, spot.moment)->frame,
                            .spot = spot};
  finding.us = finding.weight = (int64_t)state_duration_us(loop, id);
  finding.site = finding.frame      ? loop_frame(loop, finding.frame)->site
                 : step->entry_site ? step->entry_site
                 : origin->body     ? origin->body
                                    : origin->site;
  return finding;
}

static void find_block(const struct loop *loop, uint32_t id, GArray *found) {
  int64_t duration_us = (int64_t)state_duration_us(loop, id);
  const struct occurrence *step = loop_occurrence(loop, id);
  if (duration_us < STALL_US)
    return;
  bool may_load = hot_is_start_up(loop, id) || step->is_module;
  struct hot_spot spot = hot_spot_of(loop, id, may_load);
  int64_t excused_us = spot.runtime_loading_us + (may_load ? spot.loading_us : 0);
  if (duration_us - excused_us < STALL_US || !(step->is_users || spot.moment))
    return;
  struct finding finding = stalls_about_step(loop, id, spot);
  finding.victim = victim_of(loop, id, excused_us);
  if (finding.victim.id)
    g_array_append_val(found, finding);
}

void stalls_find_blocks(const struct loop *loop, GArray *found) {
  for (uint32_t i = 0; i < loop->long_steps->len; i++)
    find_block(loop, state_step_id(loop->long_steps, i), found);
  uint32_t running = state_running(lens_at_edge(loop));
  if (running)
    find_block(loop, running, found);
}

/* Of the microtasks that another of the same drain scheduled, one from the commonest origin. */
static uint32_t find_breeder(const struct loop *loop, const struct drain *drain) {
  uint32_t first = drain->first;
  uint32_t end = drain->first_bred ? MIN(drain->end, drain->first_bred + MOST_BRED_COUNTED) : 0;
  g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
  uint32_t begun = loop_occurrence(loop, state_step_id(loop->steps, first))->begun;
  uint32_t best = 0;
  guint most = 1;
  for (uint32_t i = drain->first_bred; i < end && most < LONG_CHAIN_OF_OTHERS; i++) {
    uint32_t id = state_step_id(loop->steps, i);
    const struct occurrence *step = loop_occurrence(loop, id);
    bool may_be_others = drain->end - first >= LONG_CHAIN_OF_OTHERS && loop->users_steps->len > 0;
    if (step->ready < begun || !(step->is_users || may_be_others))
      continue;
    gpointer origin = GUINT_TO_POINTER(step->origin);
    guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, origin)) + 1;
    g_hash_table_insert(counts, origin, GUINT_TO_POINTER(count));
    bool is_better =
        step->is_users != loop_occurrence(loop, best)->is_users ? step->is_users : count > most;
    if (count > 1 && is_better) {
      best = id;
      most = count;
    }
  }
  return best;
}

/* The time of the steps that block by themselves, which does not count as starving. */
static int64_t blocked_within(const struct loop *loop, const struct stall *stall) {
  int64_t blocked_us = 0;
  size_t key = offsetof(struct step_start, begun);
  uint32_t end = count_up_to(loop->long_steps, key, stall->last);
  for (uint32_t i = count_up_to(loop->long_steps, key, stall->first - 1); i <= end; i++) {
    uint32_t id = i < end ? state_step_id(loop->long_steps, i)
                          : state_running(lens_at(lens_at_edge(loop), stall->last));
    int64_t duration_us = id ? (int64_t)state_duration_us(loop, id) : 0;
    blocked_us += duration_us >= STALL_US ? duration_us : 0;
  }
  return blocked_us;
}

static void judge_drain(const struct loop *loop, const struct drain *drain, GArray *found) {
  struct stall stall = stall_between(loop, state_step_id(loop->steps, drain->first),
                                     state_step_id(loop->steps, drain->end - 1));
  if (stall.end_us - stall.start_us < STALL_US)
    return;
  int64_t blocked_us = blocked_within(loop, &stall);
  struct finding finding = {.kind = FINDING_STARVED,
                            .id = find_breeder(loop, drain),
                            .us = stall.end_us - stall.start_us,
                            .weight = stall.end_us - stall.start_us,
                            .steps = drain->end - drain->first,
                            .victim = longest_waiting(loop, &stall, QUEUES_MACRO)};
  if (!finding.victim.id)
    finding.victim.id = arrived_meanwhile(loop, &stall);
  bool is_start_up = hot_is_start_up(loop, finding.id);
  bool is_loading = is_start_up && !loop_occurrence(loop, finding.id)->is_users &&
                    loop_kind(loop, finding.id) != KIND_TICK;
  if (!finding.id || !finding.victim.id || is_loading ||
      (is_start_up ? finding.victim.waited_us : finding.us) - blocked_us < STALL_US)
    return;
  finding.moment = loop_occurrence(loop, finding.id)->scheduled;
  finding.frame = loop_moment(loop, finding.moment)->frame;
  finding.site = loop_origin_of(loop, finding.id)->site;
  g_array_append_val(found, finding);
}

void stalls_find_starvation(const struct loop *loop, GArray *found) {
  for (uint32_t i = 0; i < loop->drains->len; i++) {
    const struct drain *drain = &g_array_index(loop->drains, struct drain, i);
    if (drain->first_bred && drain->first_bred < drain->end)
      judge_drain(loop, drain, found);
  }
}
