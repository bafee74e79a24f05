#include "model/model.h"

#include "model/builder.h"

struct model {
  GPtrArray *builders; /* by loop */
  struct texts texts;
};

static void free_builder(gpointer builder) {
  builder_free(builder);
}

struct model *model_new(void) {
  struct model *model = g_new(struct model, 1);
  texts_init(&model->texts);
  model->builders = g_ptr_array_new_with_free_func(free_builder);
  g_ptr_array_add(model->builders, builder_new(&model->texts));
  return model;
}

void model_free(struct model *model) {
  g_ptr_array_unref(model->builders);
  texts_clear(&model->texts);
  g_free(model);
}

static bool start_loop(struct model *model, const struct event *start) {
  struct builder *builder = builder_new(&model->texts);
  bool has_started = builder_apply(builder, start);
  if (has_started)
    g_ptr_array_add(model->builders, builder);
  else
    builder_free(builder);
  return has_started;
}

/* Those that have not ended already end as the run did. */
static void end_other_loops(struct model *model, struct event exit) {
  exit.elapsed_us = 0;
  for (guint i = FIRST_LOOP + 1; i < model->builders->len; i++)
    builder_apply(model->builders->pdata[i], &exit);
}

bool model_apply(struct model *model, const struct event *event) {
  if (event->loop >= model->builders->len)
    return event->type == EVENT_START && event->loop == model->builders->len &&
           !model_loop(model, FIRST_LOOP)->has_ended && start_loop(model, event);
  if (!builder_apply(model->builders->pdata[event->loop], event))
    return false;
  if (event_ends_run(event))
    end_other_loops(model, *event);
  return true;
}

const struct loop *model_loop(const struct model *model, uint32_t number) {
  return number < model->builders->len ? builder_loop(model->builders->pdata[number]) : NULL;
}

const GPtrArray *model_sources(const struct model *model) {
  return model->texts.sources;
}
