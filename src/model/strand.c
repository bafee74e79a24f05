#include "model/strand.h"

enum { MOST_AT_ONCE = 100000, BLOCK_BITS = 8 };

/* What a timer or a handle does again is owed to whoever set it up. */
static uint32_t source_of(const struct loop *loop, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  return occurrence->previous ? occurrence->previous : occurrence->parent;
}

static void mark_moments(struct strand *strand, const struct loop *loop, uint32_t id) {
  if (!strand->blocks)
    return;
  const struct occurrence *member = loop_occurrence(loop, id);
  guint8 *blocks = strand->blocks->data;
  uint32_t last = (member->ended ? member->ended : loop_last_moment(loop)) >> BLOCK_BITS;
  uint32_t first = member->begun ? member->begun >> BLOCK_BITS : last;
  memset(blocks + first, true, last - first + 1);
  blocks[member->scheduled >> BLOCK_BITS] = blocks[member->ready >> BLOCK_BITS] = true;
}

struct strand *strand_new(const struct loop *loop, uint32_t root) {
  struct strand *strand = g_new(struct strand, 1);
  struct lens start = {.loop = loop, .at = loop_occurrence(loop, root)->begun};
  *strand = (struct strand){.root = root,
                            .members = g_byte_array_append(g_byte_array_new(), &(guint8){true}, 1),
                            .steps = g_array_new(false, false, sizeof(struct step_start)),
                            .steps_seen = state_steps_begun(start)};
  g_array_append_vals(strand->steps, &(struct step_start){start.at, root}, 1);
  if (loop->has_ended) {
    guint count = (loop_last_moment(loop) >> BLOCK_BITS) + 1;
    strand->blocks = g_byte_array_new_take(g_malloc0(count), count);
    strand->blocks->data[0] = strand->blocks->data[count - 1] = true;
  }
  mark_moments(strand, loop, root);
  strand_extend(strand, loop);
  return strand;
}

void strand_free(struct strand *strand) {
  g_byte_array_unref(strand->members);
  g_array_unref(strand->steps);
  g_clear_pointer(&strand->blocks, g_byte_array_unref);
  g_free(strand);
}

bool strand_has(const struct strand *strand, uint32_t id) {
  return !strand ||
         (id - strand->root < strand->members->len && strand->members->data[id - strand->root]);
}

/* A connection's next request comes from the same parser, but is not this one's doing. A step may
 * yet turn out to be one for as long as it runs. */
void strand_extend(struct strand *strand, const struct loop *loop) {
  bool is_request = loop_occurrence(loop, strand->root)->starts_request;
  uint32_t running = loop->has_ended ? 0 : state_running(lens_at_edge(loop));
  bool is_open = is_request && running > strand->root && !state_was_seen_to_wait(loop, running);
  uint32_t end = is_open ? running : loop->occurrences->len;
  uint32_t first = strand->root + strand->members->len;
  strand->is_behind = end > first + MOST_AT_ONCE;
  end = MIN(end, first + MOST_AT_ONCE);
  for (uint32_t id = first; id < end; id++) {
    guint8 belongs = strand_has(strand, source_of(loop, id)) &&
                     !(is_request && loop_occurrence(loop, id)->starts_request);
    g_byte_array_append(strand->members, &belongs, 1);
    if (belongs)
      mark_moments(strand, loop, id);
  }
  uint32_t last_step = strand->steps_seen + MOST_AT_ONCE;
  for (uint32_t id; (id = state_step_id(loop->users_steps, strand->steps_seen)) != 0 && id < end &&
                    strand->steps_seen < last_step;
       strand->steps_seen++)
    if (strand_has(strand, id))
      g_array_append_vals(strand->steps, &(struct step_start){loop_occurrence(loop, id)->begun, id},
                          1);
  strand->is_behind = strand->is_behind || strand->steps_seen == last_step;
}

uint32_t strand_skip(struct lens lens, bool goes_back) {
  const GByteArray *blocks = lens.strand ? lens.strand->blocks : NULL;
  uint32_t block = lens.at >> BLOCK_BITS;
  if (!blocks || blocks->data[block])
    return lens.at;
  while (!blocks->data[block])
    block = goes_back ? block - 1 : block + 1;
  return ((block + goes_back) << BLOCK_BITS) - goes_back;
}

bool strand_has_moment(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  switch (moment->kind) {
  case MOMENT_START:
  case MOMENT_EXIT:
    return true;
  case MOMENT_SCHEDULE:
  case MOMENT_READY:
  case MOMENT_DROP:
  case MOMENT_END:
    return strand_has(lens.strand, moment->subject);
  default:
    return !lens.strand || strand_has(lens.strand, state_running(lens));
  }
}

uint32_t strand_request_of(const struct loop *loop, uint32_t id) {
  for (int walked = 0; id != 0 && walked < STATE_LONGEST_WALK; walked++) {
    if (loop_occurrence(loop, id)->starts_request)
      return id;
    id = source_of(loop, id);
  }
  return 0;
}
