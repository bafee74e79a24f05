#include "model/builder.h"

#include "model/build_calls.h"
#include "model/build_promises.h"
#include "model/build_variables.h"
#include "model/build_waits.h"
#include "model/state.h"
#include "source/syntax.h"

#define LATEST_TIME_US ((UINT64_C(1) << TIME_BITS) - 1)

static GArray *new_numbered(guint element_size) {
  return g_array_set_size(g_array_new(false, true, element_size), 1);
}

static GArray *new_list(guint element_size) {
  return g_array_new(false, false, element_size);
}

struct builder *builder_new(struct texts *texts) {
  struct builder *builder = g_new(struct builder, 1);
  *builder = (struct builder){
      .texts = texts, .files = g_ptr_array_new(), .requests = g_hash_table_new(NULL, NULL)};
  struct loop *loop = &builder->loop;
  *loop = (struct loop){.moments = new_numbered(sizeof(struct moment)),
                        .occurrences = new_numbered(sizeof(struct occurrence)),
                        .origins = new_numbered(sizeof(struct origin)),
                        .sites = new_numbered(sizeof(struct site)),
                        .frames = new_numbered(sizeof(struct frame)),
                        .notes = new_numbered(sizeof(struct note)),
                        .chunks = new_numbered(sizeof(struct chunk)),
                        .doubts = new_numbered(sizeof(struct doubt)),
                        .departures = new_numbered(sizeof(struct departure)),
                        .promises = new_numbered(sizeof(struct promise)),
                        .reactions = new_numbered(sizeof(struct reaction)),
                        .values = new_numbered(sizeof(const char *)),
                        .variables = new_numbered(sizeof(struct variable)),
                        .bindings = new_numbered(sizeof(struct binding)),
                        .readings = new_numbered(sizeof(struct reading)),
                        .titles = new_numbered(sizeof(struct title)),
                        .jobs = new_numbered(sizeof(struct pool_job)),
                        .samples = new_numbered(sizeof(struct sample)),
                        .messages = new_numbered(sizeof(struct message)),
                        .stretches = new_numbered(sizeof(struct stretch_of_run)),
                        .script = "",
                        .steps = new_list(sizeof(struct step_start)),
                        .users_steps = new_list(sizeof(struct step_start)),
                        .long_steps = new_list(sizeof(struct step_start)),
                        .drains = new_numbered(sizeof(struct drain)),
                        .sightings = new_list(sizeof(uint32_t)),
                        .claims = new_list(sizeof(uint32_t)),
                        .deliberate_waits = new_list(sizeof(uint32_t)),
                        .phases = new_list(sizeof(uint32_t)),
                        .turns = new_list(sizeof(uint32_t)),
                        .output = g_byte_array_sized_new(1)};
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    loop->lanes[queue] = new_list(sizeof(uint32_t));
    spans_init(&loop->ready[queue]);
    spans_init(&loop->taken[queue]);
    spans_init(&loop->waiting[queue]);
  }
  EDIT(site, loop, 0)->function = EDIT(origin, loop, 0)->name = EDIT(origin, loop, 0)->type = "";
  return builder;
}

void builder_free(struct builder *builder) {
  struct loop *loop = &builder->loop;
  g_dataset_destroy(loop);
  build_variables_clear(builder);
  const GArray *arrays[] = {loop->moments,
                            loop->occurrences,
                            loop->origins,
                            loop->sites,
                            loop->frames,
                            loop->notes,
                            loop->chunks,
                            loop->doubts,
                            loop->steps,
                            loop->users_steps,
                            loop->long_steps,
                            loop->claims,
                            loop->deliberate_waits,
                            loop->phases,
                            loop->turns,
                            loop->departures,
                            loop->promises,
                            loop->reactions,
                            loop->values,
                            loop->variables,
                            loop->bindings,
                            loop->readings,
                            loop->titles,
                            loop->jobs,
                            loop->samples,
                            loop->messages,
                            loop->stretches,
                            loop->drains,
                            loop->sightings};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref((GArray *)arrays[i]);
  g_byte_array_unref((GByteArray *)loop->output);
  for (int queue = 0; queue < QUEUE_COUNT; queue++) {
    g_array_unref((GArray *)loop->lanes[queue]);
    spans_clear(&loop->ready[queue]);
    spans_clear(&loop->taken[queue]);
    spans_clear(&loop->waiting[queue]);
  }
  g_ptr_array_unref(builder->files);
  g_hash_table_unref(builder->requests);
  g_free(builder);
}

static bool is_open(const struct loop *loop, uint32_t id) {
  if (id == 0 || id >= loop->occurrences->len)
    return false;
  return !loop_occurrence(loop, id)->begun && !loop_occurrence(loop, id)->ended;
}

static bool apply_start(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->start.runtime >= RUNTIME_COUNT)
    return false;
  struct parts parts = texts_parts_of(event);
  loop->runtime = event->start.runtime;
  loop->runtime_version = texts_take_part(builder->texts, &parts);
  loop->script = texts_take_part(builder->texts, &parts);
  loop->pid = event->start.pid;
  loop->thread = event->start.thread;
  loop->start_flags = event->start.flags;
  loop->libuv_version = event->start.libuv_version;
  return true;
}

static bool apply_file(struct builder *builder, const struct event *event) {
  const struct source *source = texts_take_source(builder->texts, event);
  struct loop *loop = &builder->loop;
  if (!loop->main_source)
    loop->main_source = loop->opening_source = source;
  if (loop->opening_source == loop->main_source &&
      (event->file.is_of_main || g_str_equal(source->path, loop->main_source->path) ||
       g_str_equal(source->path, loop->script)))
    loop->opening_source = source;
  if (!event->file.is_preview)
    g_ptr_array_add(builder->files, (gpointer)source);
  return true;
}

static bool apply_site(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->site.file - 1 >= builder->files->len)
    return false;
  struct parts parts = texts_parts_of(event);
  const struct source *source = builder->files->pdata[event->site.file - 1];
  /* A script returns just beyond its last line. */
  bool is_beyond = event->site.line > source_line_count(source);
  struct site site = {.source = source,
                      .line = is_beyond ? source_line_count(source) : MAX(event->site.line, 1),
                      .column = is_beyond ? UINT32_MAX : event->site.column,
                      .function = texts_take_part(builder->texts, &parts)};
  if (syntax_belies_name(source, site.line, site.column, site.function))
    site.function = "";
  APPEND(loop->sites, site);
  return true;
}

static bool apply_frame(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->frame.caller >= loop->frames->len || event->frame.site >= loop->sites->len)
    return false;
  struct frame frame = {
      .caller = event->frame.caller, .site = event->frame.site, .is_call = event->frame.is_call};
  frame.depth = loop_frame(loop, frame.caller)->depth + (frame.site && !frame.is_call);
  APPEND(loop->frames, frame);
  return true;
}

static bool apply_origin(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->origin.kind >= KIND_COUNT || event->origin.site >= loop->sites->len ||
      event->origin.body >= loop->sites->len)
    return false;
  struct parts parts = texts_parts_of(event);
  struct origin origin = {
      .kind = event->origin.kind, .site = event->origin.site, .body = event->origin.body};
  origin.name = texts_take_part(builder->texts, &parts);
  origin.type = texts_take_part(builder->texts, &parts);
  APPEND(loop->origins, origin);
  return true;
}

static bool apply_phase(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->phase.phase >= PHASE_COUNT || builder->running)
    return false;
  builder->phase = event->phase.phase;
  uint32_t moment = building_add_moment(builder, MOMENT_PHASE, 0, event->phase.starts_turn != 0, 0);
  APPEND(loop->phases, moment);
  if (event->phase.starts_turn)
    APPEND(loop->turns, moment);
  return true;
}

static bool apply_wait(struct builder *builder, const struct event *event) {
  building_add_moment(builder, MOMENT_WAIT, event->wait.timeout_ms, 0, 0);
  return true;
}

static bool apply_wake(struct builder *builder, const struct event *event) {
  building_add_moment(builder, MOMENT_WAKE, 0, event->wake.skipped != 0, 0);
  return true;
}

static void leave_place(struct loop *loop, uint32_t id, uint32_t moment) {
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  struct spans *place = occurrence->ready ? &loop->ready[occurrence->ready_queue]
                                          : &loop->waiting[kind_queue(loop_kind(loop, id))];
  spans_depart(place, occurrence->slot, moment);
}

static void join_queue(struct loop *loop, uint32_t id, enum queue queue, uint32_t moment) {
  struct occurrence *occurrence = EDIT(occurrence, loop, id);
  occurrence->ready = moment;
  occurrence->ready_queue = occurrence->queue = (uint8_t)queue;
  occurrence->slot = spans_arrive(&loop->ready[queue], id, moment);
}

static void take_flags(struct occurrence *occurrence, uint32_t flags) {
  occurrence->is_users = flags & SCHEDULE_USER;
  occurrence->is_stand_in = flags & SCHEDULE_STAND_IN;
  occurrence->starts_unreferenced = flags & SCHEDULE_UNREF;
  occurrence->is_inferred = flags & SCHEDULE_INFERRED;
  occurrence->is_rejected = flags & SCHEDULE_REJECTED;
  occurrence->handlers_are_known = flags & SCHEDULE_HANDLERS_SEEN;
  occurrence->handles_value = flags & SCHEDULE_ON_FULFILLED;
  occurrence->handles_reason = flags & SCHEDULE_ON_REJECTED;
  occurrence->is_passive = flags & SCHEDULE_PASSIVE;
  occurrence->was_made_earlier = flags & SCHEDULE_MADE_EARLIER;
}

static bool apply_schedule(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = loop->occurrences->len;
  uint32_t flags = event->schedule.flags;
  if (event->schedule.origin - 1 >= loop->origins->len - 1 || event->schedule.previous >= id ||
      event->schedule.maker >= id || event->schedule.frame >= loop->frames->len ||
      event->schedule.awaited >= loop->promises->len ||
      event->schedule.promise >= loop->promises->len)
    return false;
  struct origin *origin = EDIT(origin, loop, event->schedule.origin);
  const struct occurrence *previous = loop_occurrence(loop, event->schedule.previous);
  struct occurrence occurrence = {
      .origin = event->schedule.origin,
      .scheduled = building_add_moment(builder, MOMENT_SCHEDULE, id, 0, event->schedule.frame),
      .parent = event->schedule.maker ? event->schedule.maker : builder->running,
      .previous = event->schedule.previous,
      .repeat = flags & SCHEDULE_USER ? ++origin->repeats : 0,
      .delay_ms = event->schedule.delay_ms,
      .age_us = event->schedule.age_us,
      .queue = (uint8_t)kind_queue(origin->kind),
      .title = origin->kind == KIND_HANDLE && !previous->starts_request ? previous->title : 0,
  };
  take_flags(&occurrence, flags);
  /* Requests from one line are told apart while they wait, and keep their number on every trip. */
  if (origin->kind == KIND_POOL && occurrence.is_stand_in)
    occurrence.repeat = event->schedule.frame ? ++origin->repeats : previous->repeat;
  if (!(flags & SCHEDULE_READY))
    occurrence.slot = spans_arrive(&loop->waiting[occurrence.queue], id, occurrence.scheduled);
  APPEND(loop->occurrences, occurrence);
  origin->first = origin->first ? origin->first : id;
  if (flags & SCHEDULE_READY)
    join_queue(loop, id, occurrence.queue, occurrence.scheduled);
  if (occurrence.previous)
    EDIT(occurrence, loop, occurrence.previous)->next = id;
  build_reaction(builder, id, event);
  return true;
}

static bool apply_ready(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = event->ready.id;
  if (!is_open(loop, id) || loop_occurrence(loop, id)->ready || event->ready.queue >= QUEUE_COUNT)
    return false;
  uint32_t moment = building_add_moment(builder, MOMENT_READY, id, 0, 0);
  leave_place(loop, id, moment);
  join_queue(loop, id, event->ready.queue, moment);
  struct occurrence *occurrence = EDIT(occurrence, loop, id);
  occurrence->is_inferred = event->ready.flags & READY_INFERRED;
  occurrence->is_rejected = event->ready.flags & READY_REJECTED;
  return true;
}

static bool apply_drop(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (!is_open(loop, event->drop.id) || event->drop.reason >= DROP_REASON_COUNT ||
      event->drop.frame >= loop->frames->len)
    return false;
  uint32_t moment = building_add_moment(builder, MOMENT_DROP, event->drop.id, event->drop.reason,
                                        event->drop.frame);
  leave_place(loop, event->drop.id, moment);
  EDIT(occurrence, loop, event->drop.id)->ended = moment;
  return true;
}

static void add_users_step(struct loop *loop, uint32_t id) {
  struct step_start step = {loop_occurrence(loop, id)->begun, id};
  APPEND(loop->users_steps, step);
  APPEND(loop->lanes[loop_occurrence(loop, id)->queue], step.begun);
}

static bool apply_begin(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = event->begin.id;
  if (!is_open(loop, id) || builder->running || event->begin.queue >= QUEUE_COUNT)
    return false;
  struct step_start step = {.begun = building_add_moment(builder, MOMENT_BEGIN, id, 0, 0),
                            .id = id};
  leave_place(loop, id, step.begun);
  struct occurrence *occurrence = EDIT(occurrence, loop, id);
  occurrence->begun = step.begun;
  if (occurrence->ready && !queue_is_first_in_first_out(occurrence->ready_queue))
    spans_add_finished(&loop->taken[occurrence->ready_queue], id, occurrence->ready, step.begun);
  occurrence->queue = (uint8_t)event->begin.queue;
  occurrence->is_inferred = occurrence->is_inferred || !occurrence->ready;
  APPEND(loop->steps, step);
  build_drain(builder, id);
  if (occurrence->is_users)
    add_users_step(loop, id);
  builder->running = id;
  if (occurrence->has_reaction)
    build_arrival(builder, id);
  return true;
}

static bool apply_claim(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  struct occurrence *occurrence = EDIT(occurrence, loop, builder->running);
  if (!builder->running || occurrence->is_users || event->claim.site >= loop->sites->len)
    return false;
  occurrence->is_users = occurrence->was_claimed = true;
  occurrence->entry_site = event->claim.site;
  occurrence->is_module = event->claim.entry == ENTRY_MODULE;
  if (event->claim.entry == ENTRY_SCRIPT) {
    occurrence->queue = QUEUE_MAIN;
    occurrence->is_script = true;
  } else if (loop_kind(loop, builder->running) != KIND_POOL || occurrence->repeat == 0) {
    /* One socket has many listeners, so these are counted by the code that they enter. */
    occurrence->repeat = event->claim.site ? ++EDIT(site, loop, event->claim.site)->claims
                                           : ++EDIT(origin, loop, occurrence->origin)->repeats;
  }
  build_drain_end(builder);
  add_users_step(loop, builder->running);
  APPEND(loop->claims, builder->running);
  return true;
}

static bool apply_end(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t id = builder->running;
  if (!id || event->end.reason >= END_REASON_COUNT)
    return false;
  /* The frame is only where it last was: the stack is empty by now. */
  struct occurrence *occurrence = EDIT(occurrence, loop, id);
  occurrence->ended =
      building_add_moment(builder, MOMENT_END, id, event->end.reason, builder->known_frame);
  builder->running = builder->line_frame = builder->known_frame = 0;
  builder->read_depth = builder->last_move = builder->thrown_frame = 0;
  occurrence->was_cut_short = occurrence->was_cut_short || event->end.reason != END_RETURNED;
  loop->was_told_to_exit = loop->was_told_to_exit || event->end.reason == END_EXITED;
  struct step_start step = {occurrence->begun, id};
  if (state_duration_us(loop, id) >= 1000)
    APPEND(loop->long_steps, step);
  if (occurrence->is_users &&
      (!loop->slowest_step ||
       state_duration_us(loop, id) > state_duration_us(loop, loop->slowest_step)))
    loop->slowest_step = id;
  return true;
}

static bool apply_output(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  uint32_t frame = event->output.frame;
  if (event->output.fd - 1 > 1 || frame >= loop->frames->len ||
      event->text_length > G_MAXINT - loop->output->len)
    return false;
  g_byte_array_append((GByteArray *)loop->output, (const guint8 *)event->text,
                      (guint)event->text_length);
  /* C prints one line in several writes. */
  const struct moment *last = loop_moment(loop, loop_last_moment(loop));
  struct chunk *open = EDIT(chunk, loop, loop->chunks->len - 1);
  bool follows_on =
      g_array_index(loop->stretches, struct stretch_of_run, loop->stretches->len - 1).moment <
      loop->moments->len;
  if (follows_on && last->kind == MOMENT_OUTPUT && last->frame == frame &&
      open->fd == event->output.fd && open->end > 0 && loop->output->data[open->end - 1] != '\n') {
    open->end = loop->output->len;
    return true;
  }
  struct chunk chunk = {.moment = building_add_moment(builder, MOMENT_OUTPUT, loop->chunks->len,
                                                      event->output.is_background != 0, frame),
                        .end = loop->output->len,
                        .fd = (uint8_t)event->output.fd};
  APPEND(loop->chunks, chunk);
  return true;
}

static bool apply_note(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->note.kind >= NOTE_KIND_COUNT || event->note.id >= loop->occurrences->len ||
      event->note.site >= loop->sites->len || event->note.promise >= loop->promises->len)
    return false;
  uint32_t number = loop->notes->len;
  struct note note = {.kind = event->note.kind,
                      .id = event->note.id,
                      .site = event->note.site,
                      .promise = event->note.promise};
  if (note.kind == NOTE_ERROR) {
    loop->last_error = number;
    note.frame = note.id ? builder->thrown_frame : 0;
    if (!note.site && note.id)
      note.site = loop_frame(loop, note.frame ? note.frame : builder->known_frame)->site;
  }
  note.moment = building_add_moment(builder, MOMENT_NOTE, number, 0, 0);
  struct parts parts = texts_parts_of(event);
  note.text = texts_take_part(builder->texts, &parts);
  note.subject = texts_take_part(builder->texts, &parts);
  note.outcome = texts_take_part(builder->texts, &parts);
  if (note.id) {
    struct occurrence *occurrence = EDIT(occurrence, loop, note.id);
    note.earlier = occurrence->last_note;
    occurrence->last_note = number;
  }
  if (note.kind == NOTE_WAITED)
    APPEND(loop->deliberate_waits, note.moment);
  if (note.kind == NOTE_LINES_USED_UP)
    building_lose_sight(builder);
  APPEND(loop->notes, note);
  return true;
}

static bool apply_exit(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  if (event->exit.cut >= CUT_REASON_COUNT)
    return false;
  loop->has_ended = true;
  loop->exit_status = event->exit.status;
  loop->exit_signal = event->exit.signal;
  loop->cut = event->exit.cut;
  const struct moment *last = loop_moment(loop, loop_last_moment(loop));
  bool was_just_seen = last->kind == MOMENT_SAMPLE && last->frame;
  building_add_moment(builder, MOMENT_EXIT, 0, 0,
                      was_just_seen ? last->frame : builder->known_frame);
  return true;
}

static bool apply_doubt(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  struct doubt doubt = {loop_last_moment(loop),
                        loop_doubt(loop, loop->doubts->len - 1)->total_us + event->doubt.us};
  APPEND(loop->doubts, doubt);
  return true;
}

static bool apply_pool(struct builder *builder, const struct event *event) {
  struct loop *loop = &builder->loop;
  loop->pool_threads = event->pool.threads;
  return true;
}

/* For an event that is about other loops. */
static bool pass_time(struct builder *builder, const struct event *event) {
  (void)builder, (void)event;
  return true;
}

bool builder_apply(struct builder *builder, const struct event *event) {
  static bool (*const appliers[EVENT_TYPE_COUNT])(struct builder *, const struct event *) = {
      [EVENT_START] = apply_start,       [EVENT_FILE] = apply_file,
      [EVENT_SITE] = apply_site,         [EVENT_FRAME] = apply_frame,
      [EVENT_ORIGIN] = apply_origin,     [EVENT_PHASE] = apply_phase,
      [EVENT_WAIT] = apply_wait,         [EVENT_WAKE] = apply_wake,
      [EVENT_READY] = apply_ready,       [EVENT_SCHEDULE] = apply_schedule,
      [EVENT_DROP] = apply_drop,         [EVENT_BEGIN] = apply_begin,
      [EVENT_CLAIM] = apply_claim,       [EVENT_END] = apply_end,
      [EVENT_LINE] = build_line,         [EVENT_OUTPUT] = apply_output,
      [EVENT_NOTE] = apply_note,         [EVENT_EXIT] = apply_exit,
      [EVENT_DOUBT] = apply_doubt,       [EVENT_POOL] = apply_pool,
      [EVENT_LEAVE] = build_leave,       [EVENT_PROMISE] = build_promise,
      [EVENT_SETTLE] = build_settle,     [EVENT_VALUE] = build_value,
      [EVENT_VARIABLE] = build_variable, [EVENT_BINDING] = build_binding,
      [EVENT_SET] = build_set,           [EVENT_READING] = build_reading,
      [EVENT_SAMPLE] = build_sample,     [EVENT_MESSAGE] = build_message,
      [EVENT_REAP] = pass_time,          [EVENT_WORK] = build_work,
      [EVENT_NAME] = build_name,
  };
  if (builder->loop.has_ended || event->elapsed_us > LATEST_TIME_US - builder->time_us)
    return false;
  builder->time_us += event->elapsed_us;
  return event->type >= EVENT_TYPE_COUNT || appliers[event->type](builder, event);
}
