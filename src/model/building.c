#include "model/building.h"

static const struct reading *last_reading(const struct loop *loop) {
  return loop_reading(loop, loop->readings->len - 1);
}

void building_add_reading(struct builder *builder, uint32_t binding) {
  struct loop *loop = &builder->loop;
  struct reading reading = {loop->moments->len, binding};
  if (last_reading(loop)->moment == reading.moment)
    g_array_set_size((GArray *)loop->readings, loop->readings->len - 1);
  APPEND(loop->readings, reading);
}

static void void_reading(struct builder *builder) {
  if (builder->read_depth != 0)
    building_add_reading(builder, 0);
  builder->read_depth = 0;
}

void building_lose_sight(struct builder *builder) {
  builder->line_frame = builder->last_move = 0;
  void_reading(builder);
}

uint32_t building_add_moment(struct builder *builder, enum moment_kind kind, uint32_t subject,
                             uint32_t detail, uint32_t frame) {
  struct loop *loop = &builder->loop;
  struct moment moment = {.time_us = builder->time_us,
                          .kind = kind,
                          .phase = builder->phase,
                          .detail = detail,
                          .subject = subject,
                          .frame = frame ? frame : builder->line_frame};
  if (frame)
    builder->known_frame = frame;
  uint32_t depth = loop_frame(loop, moment.frame)->depth;
  if (last_reading(loop)->moment == loop->moments->len)
    builder->read_depth = depth;
  else if (depth != builder->read_depth) /* a function that takes no line steps has run */
    void_reading(builder);
  uint32_t number = loop->moments->len;
  APPEND(loop->moments, moment);
  if (kind == MOMENT_LINE || kind == MOMENT_LEAVE || kind == MOMENT_SAMPLE || kind == MOMENT_NOTE)
    APPEND(loop->sightings, number);
  return number;
}
