#include "model/model.h"

#include "model/builder.h"
#include "model/building.h"

struct model {
  GPtrArray *builders, *loops; /* by loop */
  struct texts texts;
  uint32_t numbered;             /* loops */
  uint32_t last_loop, stretches; /* of the latest event, and how often that has changed */
  GHashTable *routes;            /* the ends of messages whose other ends have yet to come */
};

/* Messages between two loops arrive in the order in which they were sent. */
struct route {
  uint32_t pid, thread, to_parent;
};

struct loose_end {
  const struct loop *loop;
  uint32_t message;
};

static void free_builder(gpointer builder) {
  builder_free(builder);
}

static void free_loose_ends(gpointer ends) {
  g_queue_free_full(ends, g_free);
}

static void add_loop(struct model *model, struct builder *builder) {
  builder->loop.siblings = model->loops;
  g_ptr_array_add(model->builders, builder);
  g_ptr_array_add(model->loops, &builder->loop);
}

struct model *model_new(void) {
  struct model *model = g_new(struct model, 1);
  *model = (struct model){.builders = g_ptr_array_new_with_free_func(free_builder),
                          .loops = g_ptr_array_new(),
                          .routes = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                          (GDestroyNotify)g_bytes_unref,
                                                          free_loose_ends)};
  texts_init(&model->texts);
  add_loop(model, builder_new(&model->texts));
  return model;
}

void model_free(struct model *model) {
  g_ptr_array_unref(model->builders);
  g_ptr_array_unref(model->loops);
  g_hash_table_unref(model->routes);
  texts_clear(&model->texts);
  g_free(model);
}

static bool start_loop(struct model *model, const struct event *start) {
  struct builder *builder = builder_new(&model->texts);
  if (!builder_apply(builder, start)) {
    builder_free(builder);
    return false;
  }
  /* It has no moment before its start. */
  EDIT(moment, &builder->loop, 0)->time_us = builder->time_us & ((UINT64_C(1) << TIME_BITS) - 1);
  add_loop(model, builder);
  return true;
}

static void note_stretch(struct model *model, uint32_t number) {
  const struct loop *loop = model->loops->pdata[number];
  if (number == model->last_loop)
    return;
  model->last_loop = number;
  struct stretch_of_run stretch = {loop->moments->len, ++model->stretches};
  APPEND(loop->stretches, stretch);
}

/* Of one process, or with 0 of all. A worker shares no status with its process. */
static void end_other_loops(struct model *model, uint32_t pid, struct event exit) {
  for (guint i = FIRST_LOOP + 1; i < model->loops->len; i++) {
    const struct loop *loop = model->loops->pdata[i];
    struct event own = {.type = EVENT_EXIT,
                        .exit.cut = exit.exit.cut ? exit.exit.cut : CUT_STOPPED};
    if (pid && loop->thread == 0)
      own.exit = exit.exit;
    if (loop->has_ended || (pid && loop->pid != pid))
      continue;
    note_stretch(model, i);
    builder_apply(model->builders->pdata[i], &own);
  }
}

static void join_ends(struct loose_end from, struct loose_end to) {
  struct message *message = EDIT(message, from.loop, from.message);
  message->other = to.loop;
  message->other_moment = loop_message(to.loop, to.message)->moment;
}

/* A sender may tell of a message only after its receiver has. */
static void pair_message(struct model *model, const struct loop *loop, const struct event *event) {
  struct route route = {event->message.pid, event->message.thread,
                        event->message.flags & MESSAGE_TO_PARENT};
  g_autoptr(GBytes) key = g_bytes_new(&route, sizeof route);
  GQueue *ends = g_hash_table_lookup(model->routes, key);
  if (!ends)
    g_hash_table_insert(model->routes, g_bytes_ref(key), ends = g_queue_new());
  struct loose_end end = {loop, loop->messages->len - 1};
  const struct loose_end *oldest = g_queue_peek_head(ends);
  if (!oldest || loop_message(oldest->loop, oldest->message)->is_received ==
                     loop_message(loop, end.message)->is_received) {
    g_queue_push_tail(ends, g_memdup2(&end, sizeof end));
    return;
  }
  join_ends(end, *oldest);
  join_ends(*oldest, end);
  g_free(g_queue_pop_head(ends));
}

/* What a launcher prints is the run's, and stays with the first loop. */
static bool apply_launchers_output(struct model *model, const struct event *event) {
  struct event output = *event;
  output.elapsed_us = 0;
  output.output.frame = 0;
  output.output.is_background = true;
  note_stretch(model, FIRST_LOOP);
  return builder_apply(
             model->builders->pdata[event->loop],
             &(struct event){.type = EVENT_TYPE_COUNT, .elapsed_us = event->elapsed_us}) &&
         builder_apply(model->builders->pdata[FIRST_LOOP], &output);
}

static void tell_other_loops(struct model *model, struct loop *loop, const struct event *event) {
  bool is_target = loop == model->loops->pdata[FIRST_LOOP] && !(loop->start_flags & START_COMMAND);
  if (!loop->number && (loop->users_steps->len > 0 || (is_target && loop->runtime_version)))
    loop->number = ++model->numbered;
  if (event->type == EVENT_MESSAGE)
    pair_message(model, loop, event);
  else if (event->type == EVENT_REAP && event->reap.pid)
    end_other_loops(model, event->reap.pid,
                    (struct event){.exit = {event->reap.status, event->reap.signal, CUT_NONE}});
  else if (event_ends_run(event))
    end_other_loops(model, 0, *event);
}

bool model_apply(struct model *model, const struct event *event) {
  if (model_loop(model, FIRST_LOOP)->has_ended)
    return false;
  if (event->loop >= model->builders->len)
    return event->type == EVENT_START && event->loop == model->builders->len &&
           start_loop(model, event);
  struct builder *builder = model->builders->pdata[event->loop];
  /* Its other threads may go on for a moment after a process has said that it ends. */
  if (builder->loop.has_ended)
    return true;
  if (event->type == EVENT_OUTPUT && event->loop != FIRST_LOOP && !builder->loop.number)
    return apply_launchers_output(model, event);
  note_stretch(model, event->loop);
  if (!builder_apply(builder, event))
    return false;
  tell_other_loops(model, &builder->loop, event);
  return true;
}

const struct loop *model_loop(const struct model *model, uint32_t number) {
  return number < model->loops->len ? model->loops->pdata[number] : NULL;
}

const GPtrArray *model_sources(const struct model *model) {
  return model->texts.sources;
}
