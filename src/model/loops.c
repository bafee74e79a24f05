#include "model/loops.h"

#include "base/sorted.h"

static int by_number(gconstpointer left, gconstpointer right) {
  const struct loop *a = *(const struct loop *const *)left;
  const struct loop *b = *(const struct loop *const *)right;
  return (int)a->number - (int)b->number;
}

GPtrArray *loops_numbered(const struct loop *any) {
  GPtrArray *numbered = g_ptr_array_new();
  for (guint i = 0; i < any->siblings->len; i++)
    if (((const struct loop *)any->siblings->pdata[i])->number)
      g_ptr_array_add(numbered, any->siblings->pdata[i]);
  g_ptr_array_sort(numbered, by_number);
  return numbered;
}

const struct loop *loops_main(const struct loop *any) {
  g_autoptr(GPtrArray) numbered = loops_numbered(any);
  return numbered->len > 0 ? numbered->pdata[0] : loops_first(any);
}

bool loops_are_several(const struct loop *any) {
  g_autoptr(GPtrArray) numbered = loops_numbered(any);
  return numbered->len + !loops_first(any)->number > 1;
}

bool loops_have_unwatched(const struct loop *any) {
  for (guint i = 0; i < any->siblings->len; i++)
    if (((const struct loop *)any->siblings->pdata[i])->start_flags & START_UNWATCHED)
      return true;
  return false;
}

uint64_t loops_arrival(const struct loop *loop, uint32_t moment) {
  uint32_t count = count_up_to(loop->stretches, offsetof(struct stretch_of_run, moment), moment);
  return (uint64_t)g_array_index(loop->stretches, struct stretch_of_run, count - 1).number << 32 |
         moment;
}

static const struct message *first_within(const struct loop *loop, uint32_t id) {
  const struct occurrence *step = loop_occurrence(loop, id);
  uint32_t next = count_up_to(loop->messages, offsetof(struct message, moment), step->begun);
  bool is_within = step->begun && next < loop->messages->len &&
                   (!step->ended || loop_message(loop, next)->moment < step->ended);
  return is_within ? loop_message(loop, next) : NULL;
}

const struct message *loops_received_by(const struct loop *loop, uint32_t id) {
  const struct message *message = first_within(loop, id);
  return message && message->is_received ? message : NULL;
}

const struct message *loops_message_of(struct lens lens) {
  if (lens_moment(lens)->kind == MOMENT_MESSAGE)
    return loop_message(lens.loop, lens_moment(lens)->subject);
  return first_within(lens.loop, state_running_or_ending(lens));
}
