#include "model/build_waits.h"

#include "model/state.h"

bool build_name(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = event->name.id;
  bool is_steps = event->name.flags & NAME_OF_STEP;
  if (id == 0 || id >= loop->occurrences->len || (is_steps && id != builder->running))
    return false;
  struct occurrence *occurrence = EDIT(occurrence, loop, id);
  struct parts parts = texts_parts_of(event);
  struct title title = {.moment = is_steps ? occurrence->scheduled : loop_last_moment(loop),
                        .earlier = occurrence->title,
                        .is_request = event->name.flags & NAME_OF_REQUEST,
                        .is_accepted = event->name.flags & NAME_OF_ACCEPTED};
  title.text = texts_take_part(builder->texts, &parts);
  title.detail = texts_take_part(builder->texts, &parts);
  title.with_values = texts_take_part(builder->texts, &parts);
  if (is_steps) {
    title.repeat = GPOINTER_TO_UINT(g_hash_table_lookup(builder->requests, title.text)) + 1;
    g_hash_table_insert(builder->requests, (gpointer)title.text, GUINT_TO_POINTER(title.repeat));
  }
  occurrence->title = loop->titles->len;
  occurrence->starts_request = occurrence->starts_request || is_steps;
  APPEND(loop->titles, title);
  return true;
}

bool build_work(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = event->work.id;
  if (id == 0 || id >= loop->occurrences->len)
    return false;
  struct pool_job job = {.id = id, .submitted_us = state_started_us(loop, id)};
  job.started_us = MAX((int64_t)builder->time_us - event->work.since_start_us, job.submitted_us);
  job.ended_us = MAX((int64_t)builder->time_us - event->work.since_end_us, job.started_us);
  job.had_to_queue = event->work.followed_another && job.started_us > job.submitted_us;
  EDIT(occurrence, loop, id)->job = loop->jobs->len;
  APPEND(loop->jobs, job);
  return true;
}

bool build_sample(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (!builder->running || event->sample.frame >= loop->frames->len)
    return false;
  struct parts parts = texts_parts_of(event);
  struct sample sample = {
      .frame = event->sample.frame, .flags = event->sample.flags, .line = event->sample.line};
  sample.function = texts_take_part(builder->texts, &parts);
  const char *path = texts_take_part(builder->texts, &parts);
  sample.path = *path ? path : NULL;
  /* What the next line step is told as must not depend on when a sample fell. */
  uint32_t known_frame = builder->known_frame;
  bool line_is_better = (sample.flags & SAMPLE_IS_AFTER) && builder->line_frame;
  if (line_is_better) {
    sample.frame = builder->line_frame;
    sample.flags &= sample.path ? ~0U : ~(uint32_t)SAMPLE_IS_AFTER;
  }
  building_add_moment(builder, MOMENT_SAMPLE, loop->samples->len, 0, sample.frame);
  builder->known_frame = known_frame;
  APPEND(loop->samples, sample);
  return true;
}

bool build_message(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->message.frame >= loop->frames->len)
    return false;
  struct message message = {.is_received = event->message.flags & MESSAGE_RECEIVED};
  message.moment =
      building_add_moment(builder, MOMENT_MESSAGE, loop->messages->len, 0, event->message.frame);
  APPEND(loop->messages, message);
  return true;
}

static struct drain *last_drain(const struct loop *loop) {
  return &g_array_index(loop->drains, struct drain, loop->drains->len - 1);
}

static const struct occurrence *step_at(const struct loop *loop, uint32_t index) {
  return loop_occurrence(loop, state_step_id(loop->steps, index));
}

void build_drain(struct builder *builder, uint32_t id) {
  const struct loop *loop = &builder->loop;
  const struct occurrence *step = loop_occurrence(loop, id);
  if (step->queue != QUEUE_NEXT_TICK && step->queue != QUEUE_PROMISE)
    return;
  uint32_t index = loop->steps->len - 1;
  struct drain *drain = last_drain(loop);
  uint32_t begun = step_at(loop, drain->first)->begun;
  uint64_t end_us = loop_time(loop, step_at(loop, drain->end - 1)->ended);
  /* A drain need not follow a step: V8 may settle a promise while the loop sleeps. */
  if (drain->end == index && drain->first < index && builder->time_us - end_us < STALL_US) {
    drain->end++;
    drain->first_bred = drain->first_bred || step->ready < begun ? drain->first_bred : index;
    return;
  }
  if (end_us >= loop_time(loop, begun) + STALL_US)
    g_array_set_size((GArray *)loop->drains, loop->drains->len + 1);
  *last_drain(loop) = (struct drain){index, index + 1, 0};
}

void build_drain_end(struct builder *builder) {
  const struct loop *loop = &builder->loop;
  const struct occurrence *step = loop_occurrence(loop, builder->running);
  if ((step->is_module || step->is_script) && last_drain(loop)->end == loop->steps->len)
    last_drain(loop)->end--;
}
