#include "export/steps.h"

#include "model/loops.h"

/* Of one loop. */
struct progress {
  const struct loop *loop;
  uint32_t steps, users_steps, chunks;
};

struct piece {
  uint64_t arrival;
  const struct loop *loop;
  uint32_t chunk;
};

void steps_clear(struct step_cursor *cursor) {
  g_clear_pointer(&cursor->progress, g_array_unref);
  g_clear_pointer(&cursor->pieces, g_array_unref);
}

static struct progress *progress_at(const struct step_cursor *cursor, guint index) {
  return index < cursor->progress->len ? &g_array_index(cursor->progress, struct progress, index)
                                       : NULL;
}

static void take_in_loops(struct step_cursor *cursor) {
  const GPtrArray *siblings = cursor->loop->siblings;
  if (!cursor->progress) {
    cursor->progress = g_array_new(false, false, sizeof(struct progress));
    cursor->pieces = g_array_new(false, false, sizeof(struct piece));
  }
  for (guint i = cursor->progress->len; i < (cursor->has_siblings ? siblings->len : 1); i++)
    g_array_append_vals(
        cursor->progress,
        &(struct progress){.loop = cursor->has_siblings ? siblings->pdata[i] : cursor->loop}, 1);
}

static uint64_t arrival_of_step(const struct loop *loop, const GArray *steps, uint32_t index) {
  return index < steps->len && loop->number
             ? loops_arrival(loop, g_array_index(steps, struct step_start, index).begun)
             : UINT64_MAX;
}

static const GArray *steps_of(const struct step_cursor *cursor, const struct loop *loop) {
  return cursor->internals ? loop->steps : loop->users_steps;
}

static struct progress *earliest(const struct step_cursor *cursor) {
  struct progress *first = NULL;
  uint64_t least = UINT64_MAX;
  struct progress *each;
  for (guint i = 0; (each = progress_at(cursor, i)); i++) {
    uint64_t arrival = arrival_of_step(each->loop, steps_of(cursor, each->loop), each->steps);
    first = arrival < least ? each : first;
    least = MIN(arrival, least);
  }
  return first;
}

/* Of the user's next step after that of `own`, which is the user's. */
static uint64_t arrival_of_next(const struct step_cursor *cursor, const struct progress *own) {
  uint64_t least = UINT64_MAX;
  const struct progress *each;
  for (guint i = 0; (each = progress_at(cursor, i)); i++) {
    uint64_t arrival =
        arrival_of_step(each->loop, each->loop->users_steps, each->users_steps + (each == own));
    least = MIN(arrival, least);
  }
  return least;
}

struct upcoming steps_peek(struct step_cursor *cursor) {
  take_in_loops(cursor);
  const struct progress *next = earliest(cursor);
  if (!next)
    return (struct upcoming){0};
  const GArray *steps = steps_of(cursor, next->loop);
  uint32_t id = state_step_id(steps, next->steps);
  /* One that is not the user's may yet be claimed for as long as it runs. */
  return (struct upcoming){next->loop, id,
                           loop_occurrence(next->loop, id)->is_users
                               ? arrival_of_next(cursor, next) != UINT64_MAX
                               : next->steps + 1 < steps->len || cursor->progress->len > 1};
}

static void take_output(struct step_cursor *cursor, struct progress *from, uint64_t before) {
  const struct loop *loop = from->loop;
  for (; from->chunks + 1 < loop->chunks->len; from->chunks++) {
    struct piece piece = {loops_arrival(loop, loop_chunk(loop, from->chunks + 1)->moment), loop,
                          from->chunks + 1};
    if (piece.arrival >= before)
      return;
    g_array_append_val(cursor->pieces, piece);
  }
}

static int by_arrival(gconstpointer left, gconstpointer right) {
  const struct piece *a = left;
  const struct piece *b = right;
  return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

/* A step that waits for a child, and prints after it, takes the child's output in its place. */
static void share_out_output(struct step_cursor *cursor, struct progress *own,
                             const struct exported_step *step) {
  const struct loop *loop = own->loop;
  uint64_t begun = loops_arrival(loop, loop_occurrence(loop, step->id)->begun);
  uint64_t next = arrival_of_next(cursor, own);
  take_output(cursor, own, MAX(next, loops_arrival(loop, step->lens.at)));
  const GArray *pieces = cursor->pieces;
  uint64_t last_own =
      pieces->len ? g_array_index(pieces, struct piece, pieces->len - 1).arrival : 0;
  struct progress *each;
  for (guint i = 0; (each = progress_at(cursor, i)); i++) {
    bool is_nested = each->loop->has_ended && loops_arrival(each->loop, 1) > begun &&
                     loops_arrival(each->loop, loop_last_moment(each->loop)) < last_own;
    if (each != own)
      take_output(cursor, each, is_nested || !each->loop->number ? MAX(next, last_own) : next);
  }
  g_array_sort(cursor->pieces, by_arrival);
}

bool steps_next(struct step_cursor *cursor, struct exported_step *step) {
  take_in_loops(cursor);
  struct progress *own = earliest(cursor);
  if (!own)
    return false;
  const struct loop *loop = own->loop;
  uint32_t id = state_step_id(steps_of(cursor, loop), own->steps);
  uint32_t ended = loop_occurrence(loop, id)->ended;
  *step =
      (struct exported_step){.lens = {.loop = loop,
                                      .at = ended ? ended : loop_last_moment(loop),
                                      .internals = cursor->internals},
                             .number = ++cursor->steps_done,
                             .id = id,
                             .changes_loop = loop != (cursor->last ? cursor->last : cursor->loop),
                             .pieces = g_array_set_size(cursor->pieces, 0)};
  if (loop_occurrence(loop, id)->is_users) {
    share_out_output(cursor, own, step);
    own->users_steps++;
  }
  own->steps++;
  cursor->last = loop;
  return true;
}

struct exported_step steps_rest(struct step_cursor *cursor) {
  take_in_loops(cursor);
  g_array_set_size(cursor->pieces, 0);
  struct progress *each;
  for (guint i = 0; (each = progress_at(cursor, i)); i++)
    take_output(cursor, each, UINT64_MAX);
  g_array_sort(cursor->pieces, by_arrival);
  return (struct exported_step){.pieces = cursor->pieces};
}

GString *steps_output(const struct exported_step *step, int fd) {
  GString *bytes = g_string_new(NULL);
  for (guint i = 0; i < step->pieces->len; i++) {
    const struct piece *piece = &g_array_index(step->pieces, struct piece, i);
    const struct chunk *chunk = loop_chunk(piece->loop, piece->chunk);
    if (fd == 0 || chunk->fd == fd)
      g_string_append_len(bytes, (const char *)piece->loop->output->data + chunk[-1].end,
                          chunk->end - chunk[-1].end);
  }
  return bytes;
}
