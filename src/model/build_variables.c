#include "model/build_variables.h"

enum { LONGEST_TEXT = 16 << 10, MOST_IN_A_FRAME = 1000 };

static const char *take_text(struct builder *builder, const struct event *event) {
  struct parts parts = texts_parts_of(event);
  parts.length = MIN(parts.length, LONGEST_TEXT);
  return texts_take_part(builder->texts, &parts);
}

bool build_value(struct builder *builder, const struct event *event) {
  const char *text = take_text(builder, event);
  APPEND(builder->loop.values, text);
  return true;
}

bool build_variable(struct builder *builder, const struct event *event) {
  struct variable variable = {.name = take_text(builder, event)};
  APPEND(builder->loop.variables, variable);
  return true;
}

bool build_binding(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  struct binding binding = {.variable = event->binding.variable,
                            .rest = event->binding.rest,
                            .caller = event->binding.rest,
                            .bound_as = (uint8_t)event->binding.bound_as};
  if (binding.variable >= loop->variables->len || binding.rest >= loop->bindings->len ||
      event->binding.bound_as >= BOUND_COUNT)
    return false;
  const struct binding *rest = loop_binding(loop, binding.rest);
  if (rest->bound_as != BOUND_FRAME) {
    binding.caller = rest->caller;
    binding.length = rest->length + 1;
  }
  if (binding.length > MOST_IN_A_FRAME)
    return false;
  APPEND(loop->bindings, binding);
  return true;
}

/* An object may be changed through one variable, and only later be seen through another. */
static uint32_t cause_of(struct builder *builder, const struct event *event, struct change change) {
  bool is_seen = !(event->set.flags & SET_UNSEEN);
  change.cause = is_seen ? builder->last_move : 0;
  if (!event->set.object)
    return change.cause;
  if (!builder->objects)
    builder->objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  gpointer key = GUINT_TO_POINTER(event->set.object);
  if (is_seen)
    g_hash_table_insert(builder->objects, key, g_memdup2(&change, sizeof change));
  const struct change *seen = g_hash_table_lookup(builder->objects, key);
  return seen && seen->value == change.value && seen->detail == change.detail ? seen->cause : 0;
}

bool build_set(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->set.variable == 0 || event->set.variable >= loop->variables->len ||
      event->set.value >= loop->values->len || event->set.detail >= loop->values->len)
    return false;
  struct variable *variable = EDIT(variable, loop, event->set.variable);
  struct change change = {.moment = loop->moments->len,
                          .value = event->set.value,
                          .detail = event->set.detail,
                          .is_new = variable->changes && (event->set.flags & SET_CHANGES)};
  if (change.is_new)
    change.cause = cause_of(builder, event, change);
  if (!variable->changes)
    variable->changes = g_array_new(false, false, sizeof change);
  APPEND(variable->changes, change);
  return true;
}

bool build_reading(struct builder *builder, const struct event *event) {
  const struct loop *loop = &builder->loop;
  uint32_t binding = event->reading.binding;
  if (binding >= loop->bindings->len || loop_binding(loop, binding)->bound_as != BOUND_FRAME)
    return false;
  building_add_reading(builder, binding);
  return true;
}

void build_variables_clear(struct builder *builder) {
  const struct loop *loop = &builder->loop;
  for (uint32_t i = 0; i < loop->variables->len; i++)
    if (loop_variable(loop, i)->changes)
      g_array_unref((GArray *)loop_variable(loop, i)->changes);
  g_clear_pointer(&builder->objects, g_hash_table_unref);
}
