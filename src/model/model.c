#include "model/model.h"

#include "model/state.h"

#include <string.h>

static GArray *new_numbered(guint element_size) {
  return g_array_set_size(g_array_new(false, true, element_size), 1);
}

static void free_source(gpointer source) {
  source_free(source);
}

struct model *model_new(void) {
  struct model *model = g_new0(struct model, 1);
  model->moments = new_numbered(sizeof(struct moment));
  model->occurrences = new_numbered(sizeof(struct occurrence));
  model->origins = new_numbered(sizeof(struct origin));
  model->sites = new_numbered(sizeof(struct site));
  model->frames = new_numbered(sizeof(struct frame));
  model->notes = new_numbered(sizeof(struct note));
  model->chunks = new_numbered(sizeof(struct chunk));
  model->doubts = new_numbered(sizeof(struct doubt));
  model->steps = g_array_new(false, false, sizeof(struct step_start));
  model->users_steps = g_array_new(false, false, sizeof(struct step_start));
  model->long_steps = g_array_new(false, false, sizeof(struct step_start));
  model->phases = g_array_new(false, false, sizeof(uint32_t));
  model->deliberate_waits = g_array_new(false, false, sizeof(uint32_t));
  model->turns = g_array_new(false, false, sizeof(uint32_t));
  model->output = g_byte_array_sized_new(1);
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    spans_init(&model->ready[queue]);
    spans_init(&model->taken[queue]);
    spans_init(&model->waiting[queue]);
  }
  model->sources = g_hash_table_new(g_str_hash, g_str_equal);
  model->memo = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
  model->files = g_ptr_array_new();
  model->all_sources = g_ptr_array_new_with_free_func(free_source);
  model->strings = g_string_chunk_new(4096);
  model_site(model, 0)->function = model_origin(model, 0)->name = model_origin(model, 0)->type = "";
  return model;
}

void model_free(struct model *model) {
  GArray *arrays[] = {
      model->moments, model->occurrences,      model->origins,    model->sites,  model->frames,
      model->notes,   model->chunks,           model->steps,      model->phases, model->users_steps,
      model->turns,   model->deliberate_waits, model->long_steps, model->doubts};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  g_byte_array_unref(model->output);
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    spans_clear(&model->ready[queue]);
    spans_clear(&model->taken[queue]);
    spans_clear(&model->waiting[queue]);
  }
  g_hash_table_unref(model->sources);
  g_hash_table_unref(model->memo);
  g_ptr_array_unref(model->files);
  g_ptr_array_unref(model->all_sources);
  g_string_chunk_free(model->strings);
  g_free(model);
}

/* What is left of an event's text, whose parts have a NUL between them. */
struct parts {
  const char *next;
  size_t length;
};

static struct parts parts_of(const struct event *event) {
  return (struct parts){event->text ? event->text : "", event->text_length};
}

static const char *take_part(struct model *model, struct parts *parts) {
  size_t length = strnlen(parts->next, parts->length);
  g_autofree char *valid = g_utf8_make_valid(parts->next, (gssize)length);
  length += length < parts->length;
  *parts = (struct parts){parts->next + length, parts->length - length};
  return g_string_chunk_insert_const(model->strings, valid);
}

static uint32_t add_moment(struct model *model, enum moment_kind kind, uint32_t subject,
                           uint32_t detail, uint32_t frame) {
  struct moment moment = {.time_us = model->time_us & LATEST_TIME_US,
                          .kind = kind & 0xf,
                          .phase = model->phase & 0xf,
                          .detail = detail & 0xff,
                          .subject = subject,
                          .frame = frame ? frame : model->line_frame};
  if (frame)
    model->known_frame = frame;
  g_array_append_val(model->moments, moment);
  return model_last_moment(model);
}

static bool is_open(const struct model *model, uint32_t id) {
  if (id == 0 || id >= model->occurrences->len)
    return false;
  return !model_occurrence(model, id)->begun && !model_occurrence(model, id)->ended;
}

static bool apply_start(struct model *model, const struct event *event) {
  struct parts parts = parts_of(event);
  model->runtime = take_part(model, &parts);
  model->start_flags = event->start.flags;
  model->pool_threads = event->start.flags & START_SERIAL_POOL ? 1 : 0;
  model->libuv_version = event->start.libuv_version;
  return true;
}

static bool apply_file(struct model *model, const struct event *event) {
  struct parts parts = parts_of(event);
  const char *path = take_part(model, &parts);
  struct source *known = g_hash_table_lookup(model->sources, path);
  struct source *source = source_new(path, parts.next, parts.length);
  /* No text: the probe could not read a script, such as that of -e, which loopscope has sent. */
  if (known && (source->length == 0 || strcmp(known->text, source->text) == 0)) {
    source_free(source);
    source = known;
  } else {
    g_ptr_array_add(model->all_sources, source);
    g_hash_table_insert(model->sources, (char *)path, source);
  }
  if (!model->main_source)
    model->main_source = source;
  if (!event->file.is_preview)
    g_ptr_array_add(model->files, source);
  return true;
}

static bool apply_site(struct model *model, const struct event *event) {
  if (event->site.file - 1 >= model->files->len)
    return false;
  struct parts parts = parts_of(event);
  struct source *source = model->files->pdata[event->site.file - 1];
  /* A script returns just beyond its last line. */
  bool is_beyond = event->site.line > source_line_count(source);
  struct site site = {.source = source,
                      .line = is_beyond ? source_line_count(source) : MAX(event->site.line, 1),
                      .column = is_beyond ? UINT32_MAX : event->site.column,
                      .function = take_part(model, &parts)};
  g_array_append_val(model->sites, site);
  return true;
}

static bool apply_frame(struct model *model, const struct event *event) {
  if (event->frame.caller >= model->frames->len || event->frame.site >= model->sites->len)
    return false;
  struct frame frame = {
      .caller = event->frame.caller, .site = event->frame.site, .is_call = event->frame.is_call};
  frame.depth = model_frame(model, frame.caller)->depth + (frame.site && !frame.is_call);
  g_array_append_val(model->frames, frame);
  return true;
}

static bool apply_origin(struct model *model, const struct event *event) {
  if (event->origin.kind >= KIND_COUNT || event->origin.site >= model->sites->len ||
      event->origin.body >= model->sites->len)
    return false;
  struct parts parts = parts_of(event);
  struct origin origin = {
      .kind = event->origin.kind, .site = event->origin.site, .body = event->origin.body};
  origin.name = take_part(model, &parts);
  origin.type = take_part(model, &parts);
  g_array_append_val(model->origins, origin);
  return true;
}

static bool apply_phase(struct model *model, const struct event *event) {
  if (event->phase.phase >= PHASE_COUNT || model->running)
    return false;
  model->phase = event->phase.phase;
  uint32_t moment = add_moment(model, MOMENT_PHASE, 0, event->phase.starts_turn != 0, 0);
  g_array_append_val(model->phases, moment);
  if (event->phase.starts_turn)
    g_array_append_val(model->turns, moment);
  return true;
}

static bool apply_wait(struct model *model, const struct event *event) {
  add_moment(model, MOMENT_WAIT, event->wait.timeout_ms, 0, 0);
  return true;
}

static bool apply_wake(struct model *model, const struct event *event) {
  add_moment(model, MOMENT_WAKE, 0, event->wake.skipped != 0, 0);
  return true;
}

static void leave_place(struct model *model, uint32_t id, uint32_t moment) {
  const struct occurrence *occurrence = model_occurrence(model, id);
  struct spans *place = occurrence->ready ? &model->ready[occurrence->ready_queue]
                                          : &model->waiting[kind_queue(model_kind(model, id))];
  spans_depart(place, occurrence->slot, moment);
}

static void join_queue(struct model *model, uint32_t id, enum queue queue, uint32_t moment) {
  struct occurrence *occurrence = model_occurrence(model, id);
  occurrence->ready = moment;
  occurrence->ready_queue = occurrence->queue = (uint8_t)queue;
  occurrence->slot = spans_arrive(&model->ready[queue], id, moment);
}

static bool apply_schedule(struct model *model, const struct event *event) {
  uint32_t id = model->occurrences->len;
  uint32_t flags = event->schedule.flags;
  if (event->schedule.origin - 1 >= model->origins->len - 1 || event->schedule.previous >= id ||
      event->schedule.frame >= model->frames->len)
    return false;
  struct origin *origin = model_origin(model, event->schedule.origin);
  struct occurrence occurrence = {
      .origin = event->schedule.origin,
      .scheduled = add_moment(model, MOMENT_SCHEDULE, id, 0, event->schedule.frame),
      .parent = model->running,
      .previous = event->schedule.previous,
      .repeat = flags & SCHEDULE_USER ? ++origin->repeats : 0,
      .delay_ms = event->schedule.delay_ms,
      .age_us = event->schedule.age_us,
      .queue = (uint8_t)kind_queue(origin->kind),
      .is_users = flags & SCHEDULE_USER,
      .is_stand_in = flags & SCHEDULE_STAND_IN,
      .starts_unreferenced = flags & SCHEDULE_UNREF,
      .is_inferred = flags & SCHEDULE_INFERRED,
      .is_rejected = flags & SCHEDULE_REJECTED,
  };
  /* Requests from one line are told apart while they wait, and keep their number on every trip. */
  if (origin->kind == KIND_POOL && occurrence.is_stand_in)
    occurrence.repeat = event->schedule.frame
                            ? ++origin->repeats
                            : model_occurrence(model, occurrence.previous)->repeat;
  if (!(flags & SCHEDULE_READY))
    occurrence.slot = spans_arrive(&model->waiting[occurrence.queue], id, occurrence.scheduled);
  g_array_append_val(model->occurrences, occurrence);
  if (flags & SCHEDULE_READY)
    join_queue(model, id, occurrence.queue, occurrence.scheduled);
  if (occurrence.previous)
    model_occurrence(model, occurrence.previous)->next = id;
  return true;
}

static bool apply_ready(struct model *model, const struct event *event) {
  uint32_t id = event->ready.id;
  if (!is_open(model, id) || model_occurrence(model, id)->ready ||
      event->ready.queue >= QUEUE_COUNT)
    return false;
  uint32_t moment = add_moment(model, MOMENT_READY, id, 0, 0);
  leave_place(model, id, moment);
  join_queue(model, id, event->ready.queue, moment);
  struct occurrence *occurrence = model_occurrence(model, id);
  occurrence->is_inferred = event->ready.flags & READY_INFERRED;
  occurrence->is_rejected = event->ready.flags & READY_REJECTED;

  return true;
}

static bool apply_drop(struct model *model, const struct event *event) {
  if (!is_open(model, event->drop.id) || event->drop.reason >= DROP_REASON_COUNT ||
      event->drop.frame >= model->frames->len)
    return false;
  uint32_t moment =
      add_moment(model, MOMENT_DROP, event->drop.id, event->drop.reason, event->drop.frame);
  leave_place(model, event->drop.id, moment);
  model_occurrence(model, event->drop.id)->ended = moment;
  return true;
}

static bool apply_begin(struct model *model, const struct event *event) {
  uint32_t id = event->begin.id;
  if (!is_open(model, id) || model->running || event->begin.queue >= QUEUE_COUNT)
    return false;
  struct step_start step = {.begun = add_moment(model, MOMENT_BEGIN, id, 0, 0), .id = id};
  leave_place(model, id, step.begun);
  struct occurrence *occurrence = model_occurrence(model, id);
  occurrence->begun = step.begun;
  if (occurrence->ready && !queue_is_first_in_first_out(occurrence->ready_queue))
    spans_add_finished(&model->taken[occurrence->ready_queue], id, occurrence->ready, step.begun);
  occurrence->queue = (uint8_t)event->begin.queue;
  occurrence->is_inferred = occurrence->is_inferred || !occurrence->ready;
  g_array_append_val(model->steps, step);
  if (occurrence->is_users)
    g_array_append_val(model->users_steps, step);
  model->running = id;
  return true;
}

static bool apply_claim(struct model *model, const struct event *event) {
  struct occurrence *occurrence = model_occurrence(model, model->running);
  if (!model->running || occurrence->is_users || event->claim.site >= model->sites->len)
    return false;
  occurrence->is_users = occurrence->was_claimed = true;
  occurrence->entry_site = event->claim.site;
  occurrence->is_module = event->claim.entry == ENTRY_MODULE;
  if (event->claim.entry == ENTRY_SCRIPT) {
    occurrence->queue = QUEUE_MAIN;
    occurrence->visible_from = occurrence->begun;
  } else if (model_kind(model, model->running) != KIND_POOL || occurrence->repeat == 0) {
    /* One socket has many listeners, so these are counted by the code that they enter. */
    occurrence->repeat = event->claim.site ? ++model_site(model, event->claim.site)->entries
                                           : ++model_origin(model, occurrence->origin)->repeats;
  }
  if (model->shown_until >= occurrence->scheduled)
    occurrence->visible_from = model->shown_until + 1;
  g_array_append_vals(model->users_steps, &(struct step_start){occurrence->begun, model->running},
                      1);
  return true;
}

static bool apply_end(struct model *model, const struct event *event) {
  uint32_t id = model->running;
  if (!id || event->end.reason >= END_REASON_COUNT)
    return false;
  /* The frame is only where it last was: the stack is empty by now. */
  struct occurrence *occurrence = model_occurrence(model, id);
  occurrence->ended = add_moment(model, MOMENT_END, id, event->end.reason, model->known_frame);
  model->running = model->line_frame = model->known_frame = 0;
  model->was_told_to_exit = model->was_told_to_exit || event->end.reason == END_EXITED;
  if (state_duration_us(model, id) >= 1000)
    g_array_append_vals(model->long_steps, &(struct step_start){occurrence->begun, id}, 1);
  if (occurrence->is_users &&
      (!model->slowest_step ||
       state_duration_us(model, id) > state_duration_us(model, model->slowest_step)))
    model->slowest_step = id;
  return true;
}

static enum line_change change_between(const struct model *model, uint32_t from, uint32_t to) {
  const struct frame *before = model_frame(model, from);
  const struct frame *after = model_frame(model, to);
  if (before->is_call)
    before = model_frame(model, before->caller);
  if (from == 0)
    return after->depth > 1 ? LINE_CALLED : LINE_MOVED;
  if (after->depth < before->depth)
    return LINE_RETURNED;
  if (after->depth > before->depth || after->caller != before->caller)
    return LINE_CALLED;
  const struct site *left = model_site(model, before->site);
  const struct site *reached = model_site(model, after->site);
  bool on_same_line = left->source == reached->source && left->line == reached->line;
  return on_same_line && reached->column >= left->column ? LINE_CREPT : LINE_MOVED;
}

static bool apply_line(struct model *model, const struct event *event) {
  uint32_t frame = event->line.frame;
  if (!model->running || frame == 0 || frame >= model->frames->len)
    return false;
  uint32_t before = model->known_frame;
  add_moment(model, MOMENT_LINE, before, change_between(model, before, frame), frame);
  model->line_frame = frame;
  struct occurrence *running = model_occurrence(model, model->running);
  uint32_t depth = MIN(model_frame(model, frame)->depth, UINT16_MAX);
  running->max_depth = (uint16_t)MAX(running->max_depth, depth);
  return true;
}

static bool apply_output(struct model *model, const struct event *event) {
  uint32_t frame = event->output.frame;
  if (event->output.fd - 1 > 1 || frame >= model->frames->len ||
      event->text_length > G_MAXINT - model->output->len)
    return false;
  g_byte_array_append(model->output, (const guint8 *)event->text, (guint)event->text_length);
  /* C prints one line in several writes. */
  struct moment *last = model_moment(model, model_last_moment(model));
  struct chunk *open = model_chunk(model, model->chunks->len - 1);
  if (last->kind == MOMENT_OUTPUT && last->frame == frame && open->fd == event->output.fd &&
      open->end > 0 && model->output->data[open->end - 1] != '\n' &&
      model->shown_until < open->moment) {
    open->end = model->output->len;
    return true;
  }
  struct chunk chunk = {.moment = add_moment(model, MOMENT_OUTPUT, model->chunks->len,
                                             event->output.is_background != 0, frame),
                        .end = model->output->len,
                        .fd = (uint8_t)event->output.fd};
  g_array_append_val(model->chunks, chunk);
  return true;
}

static bool apply_note(struct model *model, const struct event *event) {
  if (event->note.kind >= NOTE_KIND_COUNT || event->note.id >= model->occurrences->len ||
      event->note.site >= model->sites->len)
    return false;
  uint32_t number = model->notes->len;
  struct note note = {.kind = event->note.kind, .id = event->note.id, .site = event->note.site};
  if (note.kind == NOTE_ERROR) {
    model->last_error = number;
    if (!note.site && note.id)
      note.site = model_frame(model, model->known_frame)->site;
  }
  note.moment = add_moment(model, MOMENT_NOTE, number, 0, 0);
  struct parts parts = parts_of(event);
  note.text = take_part(model, &parts);
  note.subject = take_part(model, &parts);
  note.outcome = take_part(model, &parts);
  if (note.id) {
    struct occurrence *occurrence = model_occurrence(model, note.id);
    note.earlier = occurrence->last_note;
    occurrence->last_note = number;
  }
  if (note.kind == NOTE_WAITED)
    g_array_append_val(model->deliberate_waits, note.moment);
  if (note.kind == NOTE_LINES_USED_UP)
    model->line_frame = 0;
  g_array_append_val(model->notes, note);
  return true;
}

static bool apply_exit(struct model *model, const struct event *event) {
  if (event->exit.cut >= CUT_REASON_COUNT)
    return false;
  model->has_ended = true;
  model->exit_status = event->exit.status;
  model->exit_signal = event->exit.signal;
  model->cut = event->exit.cut;
  add_moment(model, MOMENT_EXIT, 0, 0, model->known_frame);
  return true;
}

static bool apply_doubt(struct model *model, const struct event *event) {
  struct doubt doubt = {model_last_moment(model),
                        model_doubt(model, model->doubts->len - 1)->total_us + event->doubt.us};
  g_array_append_val(model->doubts, doubt);
  return true;
}

static bool apply_pool(struct model *model, const struct event *event) {
  model->pool_threads = event->pool.threads;
  return true;
}

bool model_apply(struct model *model, const struct event *event) {
  static bool (*const appliers[EVENT_TYPE_COUNT])(struct model *, const struct event *) = {
      [EVENT_START] = apply_start,       [EVENT_FILE] = apply_file,     [EVENT_SITE] = apply_site,
      [EVENT_FRAME] = apply_frame,       [EVENT_ORIGIN] = apply_origin, [EVENT_PHASE] = apply_phase,
      [EVENT_WAIT] = apply_wait,         [EVENT_WAKE] = apply_wake,     [EVENT_READY] = apply_ready,
      [EVENT_SCHEDULE] = apply_schedule, [EVENT_DROP] = apply_drop,     [EVENT_BEGIN] = apply_begin,
      [EVENT_CLAIM] = apply_claim,       [EVENT_END] = apply_end,       [EVENT_LINE] = apply_line,
      [EVENT_OUTPUT] = apply_output,     [EVENT_NOTE] = apply_note,     [EVENT_EXIT] = apply_exit,
      [EVENT_DOUBT] = apply_doubt,       [EVENT_POOL] = apply_pool,
  };
  if (model->has_ended || event->elapsed_us > LATEST_TIME_US - model->time_us)
    return false;
  model->time_us += event->elapsed_us;
  return appliers[event->type](model, event);
}
