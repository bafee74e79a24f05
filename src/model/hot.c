#include "model/hot.h"

#include "base/sorted.h"

/* A step of the runtime's own or a package's is of interest from here on. */
enum { SLOW_FOR_OTHERS_US = 30000 };

/* The time of one line, seen at its longest stay or its last sample. */
struct tally {
  const void *file;
  uint32_t line;
  struct hot_spot spot;
  int64_t longest_us;
};

static guint hash_line(gconstpointer key) {
  const struct tally *tally = key;
  return g_direct_hash(tally->file) * 31 + tally->line;
}

static gboolean is_same_line(gconstpointer left, gconstpointer right) {
  const struct tally *a = left;
  const struct tally *b = right;
  return a->file == b->file && a->line == b->line;
}

const struct sample *hot_sample_at(const struct loop *loop, uint32_t moment) {
  const struct moment *then = loop_moment(loop, moment);
  return then->kind == MOMENT_SAMPLE ? loop_sample(loop, then->subject) : NULL;
}

static void add_time(GHashTable *lines, const struct loop *loop, uint32_t at, int64_t us) {
  const struct sample *sample = hot_sample_at(loop, at);
  const struct site *site = loop_site_of_frame(loop, loop_moment(loop, at)->frame);
  struct tally key = {.file = site->source, .line = site->line};
  if (sample && sample->path)
    key = (struct tally){.file = sample->path, .line = sample->line};
  if (!key.file)
    return;
  struct tally *tally = g_hash_table_lookup(lines, &key);
  if (!tally)
    g_hash_table_add(lines, tally = g_memdup2(&key, sizeof key));
  tally->spot.spent_us += us;
  if (us > tally->longest_us || (sample && hot_sample_at(loop, tally->spot.moment))) {
    tally->longest_us = MAX(us, tally->longest_us);
    tally->spot.moment = at;
    tally->spot.sample = sample ? *sample : (struct sample){0};
  }
}

static struct hot_spot hottest(GHashTable *lines) {
  struct hot_spot best = {0};
  GHashTableIter each;
  g_hash_table_iter_init(&each, lines);
  for (struct tally *tally; g_hash_table_iter_next(&each, (gpointer *)&tally, NULL);)
    if (tally->spot.spent_us > best.spent_us ||
        (tally->spot.spent_us == best.spent_us && tally->spot.moment < best.moment))
      best = tally->spot;
  return best;
}

struct account {
  const struct loop *loop;
  bool skips_loading;
  GHashTable *lines;
  int64_t loading_us, runtime_loading_us;
};

/* Puts the time between two moments down to where the stack was at a third. */
static void charge(struct account *account, uint32_t from, uint32_t to, uint32_t witness) {
  const struct sample *sample = hot_sample_at(account->loop, witness);
  uint32_t flags = sample ? sample->flags : 0;
  int64_t us = (int64_t)(loop_time(account->loop, to) - loop_time(account->loop, from));
  if (flags & SAMPLE_LOADS_RUNTIME)
    account->runtime_loading_us += us;
  else if (flags & SAMPLE_LOADS)
    account->loading_us += us;
  if (us > 0 && !(account->skips_loading && (flags & (SAMPLE_LOADS | SAMPLE_LOADS_RUNTIME))))
    add_time(account->lines, account->loop, witness, us);
}

/* A sample speaks for the time just before it. Other time is that of the line that the stack was
 * last seen on, by a line step or a sample. */
struct hot_spot hot_spot_of(const struct loop *loop, uint32_t id, bool skips_loading) {
  const struct occurrence *step = loop_occurrence(loop, id);
  g_autoptr(GHashTable) lines = g_hash_table_new_full(hash_line, is_same_line, g_free, NULL);
  struct account account = {.loop = loop, .skips_loading = skips_loading, .lines = lines};
  uint32_t end = step->ended ? step->ended : loop_last_moment(loop);
  uint32_t charged = step->begun;
  uint32_t last_seen = 0;
  for (uint32_t i = count_up_to(loop->sightings, 0, charged),
                count = count_up_to(loop->sightings, 0, end);
       i < count; i++) {
    uint32_t at = g_array_index(loop->sightings, uint32_t, i);
    const struct moment *moment = loop_moment(loop, at);
    const struct sample *sample = hot_sample_at(loop, at);
    bool tells = sample && (sample->frame || sample->path || sample->flags > SAMPLE_IS_AFTER);
    charge(&account, charged, at - tells, last_seen);
    charge(&account, at - tells, at, at);
    charged = at;
    if (tells || moment->kind == MOMENT_LINE || moment->kind == MOMENT_LEAVE)
      last_seen = at;
    else if (moment->kind == MOMENT_NOTE &&
             loop_note(loop, moment->subject)->kind == NOTE_LINES_USED_UP)
      last_seen = 0;
  }
  charge(&account, charged, end, last_seen);
  struct hot_spot spot = hottest(lines);
  spot.loading_us = account.loading_us;
  spot.runtime_loading_us = account.runtime_loading_us;
  return spot;
}

bool hot_is_start_up(const struct loop *loop, uint32_t id) {
  for (enum queue queue = QUEUE_TIMERS; queue < QUEUE_PROCESS; queue++)
    if (loop->lanes[queue]->len > 0 &&
        g_array_index(loop->lanes[queue], uint32_t, 0) <= loop_occurrence(loop, id)->begun)
      return false;
  return true;
}

static bool is_slower(const struct loop *loop, uint32_t id, uint32_t other) {
  uint64_t duration = state_duration_us(loop, id);
  uint64_t others = state_duration_us(loop, other);
  return duration > others || (duration == others && id < other);
}

static bool is_of_interest(const struct loop *loop, uint32_t id) {
  if (loop_occurrence(loop, id)->is_users)
    return true;
  return state_duration_us(loop, id) >= SLOW_FOR_OTHERS_US && hot_spot_of(loop, id, true).moment;
}

static uint32_t slower_of(const struct loop *loop, uint32_t after, uint32_t best, uint32_t id) {
  bool is_next =
      id && (!after || is_slower(loop, after, id)) && (!best || is_slower(loop, id, best));
  return is_next && is_of_interest(loop, id) ? id : best;
}

uint32_t hot_next_slowest(const struct loop *loop, uint32_t after) {
  uint32_t best = slower_of(loop, after, 0, state_running(lens_at_edge(loop)));
  best = slower_of(loop, after, best, loop->slowest_step);
  for (uint32_t i = 0; i < loop->long_steps->len; i++)
    best = slower_of(loop, after, best, state_step_id(loop->long_steps, i));
  return best;
}
