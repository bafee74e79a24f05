#include "session/session.h"

#include "base/failure.h"
#include "model/state.h"
#include "session/bounds.h"
#include "session/loader.h"
#include "session/stop.h"
#include "session/tally.h"
#include "source/lesson.h"
#include "trace/reader.h"
#include "trace/recording.h"
#include "trace/writer.h"

#include <errno.h>
#include <unistd.h>

struct session {
  struct session_options options;
  session_listener *listener;
  void *listener_data;
  GError *error;

  /* One of these two, until the run has ended. */
  struct program *program;
  struct loader *loader;

  struct reader *reader;
  struct tally tally;
  struct model *model;
  struct writer *writer; /* or NULL */

  bool is_lesson;
  bool was_interrupted;
  uint32_t cursor; /* in the first loop */
};

const struct model *session_model(const struct session *session) {
  return session->model;
}

const struct loop *session_loop(const struct session *session) {
  return model_loop(session->model, FIRST_LOOP);
}

const GError *session_error(const struct session *session) {
  return session->error;
}

static GError **first_error(struct session *session) {
  return session->error ? NULL : &session->error;
}

static bool has_started(const struct session *session) {
  return session->tally.loops > 0;
}

static void update_hold(struct session *session) {
  if (!session->program)
    return;
  const struct loop *loop = session_loop(session);
  struct lens cursor = {.loop = loop, .at = MIN(session->cursor, loop_last_moment(loop))};
  program_want_hold(session->program,
                    loop_last_moment(loop) - cursor.at > LEAD_MOMENTS ||
                        loop->output->len - state_output_length(cursor) > LEAD_OUTPUT_BYTES);
}

void session_set_cursor(struct session *session, uint32_t moment) {
  session->cursor = moment;
  update_hold(session);
}

bool session_is_held(const struct session *session) {
  return session->program && program_is_held(session->program);
}

struct inlet *session_inlet(const struct session *session) {
  return session->program ? program_inlet(session->program) : NULL;
}

bool session_is_reading_inlet(const struct session *session) {
  return session_inlet(session) && program_is_reading_input(session->program);
}

/* The program goes on even if its recording cannot. */
static void finish_batch(void *data) {
  struct session *session = data;
  if (session->writer && has_started(session))
    writer_flush(session->writer, first_error(session));
  update_hold(session);
  session->listener(session, session->listener_data);
}

static void stop_reading(struct session *session) {
  g_clear_pointer(&session->program, program_close);
  g_clear_pointer(&session->loader, loader_close);
}

static bool keeps(const struct session *session, enum keeping keeping) {
  return keeping == KEEPS_VALUES || (keeping == KEEPS_LESSONS_VALUES && session->is_lesson);
}

/* False if the model will not have it. */
static bool show(struct session *session, struct event event) {
  if (session->options.only_saves && event.type != EVENT_START && event.type != EVENT_FILE &&
      event.type != EVENT_EXIT)
    return true;
  if (!keeps(session, session->options.shown_values) && !event_remove_values(&event))
    return true;
  if (!model_apply(session->model, &event))
    return false;
  if (event.type == EVENT_FILE && session_loop(session)->main_source)
    session->is_lesson = lesson_is(session_loop(session)->main_source);
  return true;
}

static bool keep(struct session *session, const struct event *event) {
  if (!show(session, *event))
    return false;
  struct event saved = *event;
  if (session->writer &&
      (keeps(session, session->options.saved_values) || event_remove_values(&saved)))
    writer_add(session->writer, &saved);
  return true;
}

static void end_run(struct session *session, struct event exit) {
  /* Without line steps, a script that never got anywhere has given no sign of being the user's. */
  const struct loop *loop = session_loop(session);
  uint32_t running = state_running(lens_at_edge(loop));
  if (running && loop_kind(loop, running) == KIND_SCRIPT)
    keep(session, &(struct event){.type = EVENT_CLAIM, .claim = {.entry = ENTRY_SCRIPT}});
  exit.type = EVENT_EXIT;
  keep(session, &exit);
  stop_reading(session);
}

static void cut_run(struct session *session, enum cut_reason reason) {
  end_run(session, (struct event){.exit = {.cut = reason}});
}

static void reject_events(struct session *session) {
  fail(first_error(session), "%s: event %" G_GUINT64_FORMAT " does not follow from those before it",
       session->loader ? "the recording is damaged" : "the probe lost track of the program",
       session->tally.events);
  cut_run(session, CUT_TRUNCATED);
}

enum cut_reason session_limit_passed(const struct session *session) {
  return tally_limit_passed(&session->tally);
}

static enum cut_reason limit_reached_by(struct session *session, const struct event *event) {
  const struct session_options *options = &session->options;
  struct tally *tally = &session->tally;
  tally_count(tally, event);
  if (options->only_saves || event_ends_run(event))
    return CUT_NONE;
  if (tally_count_step(tally, session->model, event, options->counts_internal_steps) &&
      options->max_steps != 0 && tally->steps > options->max_steps)
    return CUT_STEPS;
  return tally_limit_passed(tally);
}

static void admit(struct session *session, const struct event *event) {
  enum cut_reason limit = limit_reached_by(session, event);
  if (limit != CUT_NONE)
    cut_run(session, limit);
  else if (!keep(session, event))
    reject_events(session);
  else if (event_ends_run(event))
    stop_reading(session);
}

static void pass_on_and_admit(struct session *session, const struct event *output) {
  struct event event = *output;
  if (event.output.is_to_pass_on &&
      (event.output.fd == STDOUT_FILENO || event.output.fd == STDERR_FILENO))
    program_pass_on(session->program, (int)event.output.fd, event.text, event.text_length);
  event.output.is_to_pass_on = false;
  admit(session, &event);
}

static void read_events(void *data, const uint8_t *bytes, size_t length) {
  struct session *session = data;
  const struct loop *loop = session_loop(session);
  reader_feed(session->reader, bytes, length);
  for (const struct event *event; !loop->has_ended && (event = reader_next(session->reader));)
    (event->type == EVENT_OUTPUT && session->program ? pass_on_and_admit : admit)(session, event);
  if (reader_is_lost(session->reader))
    reject_events(session);
}

static void on_events(void *data, const uint8_t *bytes, size_t length) {
  read_events(data, bytes, length);
  finish_batch(data);
}

static void on_output(void *data, int fd, const char *bytes, size_t length) {
  admit(data, &(struct event){.type = EVENT_OUTPUT,
                              .output = {.fd = (uint32_t)fd, .is_background = true},
                              .text = bytes,
                              .text_length = length});
  finish_batch(data);
}

static void on_program_exit(void *data, int status, int signal, const char *refusal) {
  struct session *session = data;
  const char *name = program_name(session->program);
  const GByteArray *said = session_loop(session)->output;
  if (*refusal)
    fail(first_error(session), "cannot probe %s: %s", name, refusal);
  else if (!has_started(session))
    fail(first_error(session),
         "cannot probe %s: it ended (%s %d) without loading the probe, which needs a dynamically "
         "linked program that honours LD_PRELOAD and, for JavaScript, Node 18 or later with addons "
         "allowed%s%.*s",
         name, signal ? "signal" : "status", signal ? signal : status,
         said->len ? ". It said:\n" : "", (int)MIN(said->len, 2000), said->data);
  end_run(session,
          (struct event){.exit = {.status = (uint32_t)status, .signal = (uint32_t)signal}});
  finish_batch(session);
}

/* The first frame shows the source without waiting for the program. */
static void preview_source(struct session *session, const struct target *target) {
  g_autoptr(GString) text = g_string_append_c(g_string_new(target->source_path), '\0');
  g_string_append_len(text, target->source->str, (gssize)target->source->len);
  admit(session, &(struct event){.type = EVENT_FILE,
                                 .file = {.is_preview = true},
                                 .text = text->str,
                                 .text_length = text->len});
}

/* A recording holds no arguments. */
static void start_command(struct session *session, const struct target *target) {
  g_autoptr(GString) text = g_string_append(g_string_new_len("", 1), target->path);
  admit(session, &(struct event){.type = EVENT_START,
                                 .start.flags = START_COMMAND,
                                 .text = text->str,
                                 .text_length = text->len});
}

static bool start_program(struct session *session, uv_loop_t *uv, const struct target *target,
                          GError **error) {
  struct program_listener listener = {on_events, on_output, finish_batch, on_program_exit, session};
  if (target->source)
    preview_source(session, target);
  if (target_failed_build(target)) {
    fail(&session->error, "%s does not compile:\n%s", session_loop(session)->main_source->name,
         target->build->messages);
    end_run(session, (struct event){.exit = {.status = EXIT_FAILURE}});
    return true;
  }
  struct launch *launch = &session->options.launch;
  launch->probe.takes_values = keeps(session, session->options.shown_values) ||
                               keeps(session, session->options.saved_values);
  session->program = program_start(uv, target, launch, listener, error);
  if (session->program)
    session->reader = reader_new(RECORDING_VERSION);
  if (session->program && target->kind == TARGET_COMMAND)
    start_command(session, target);
  return session->program != NULL;
}

/* A whole recording ends the run before its file ends. */
static void on_end_of_file(void *data, const GError *error) {
  if (error)
    g_propagate_error(first_error(data), g_error_copy(error));
  cut_run(data, CUT_TRUNCATED);
}

static bool start_loading(struct session *session, uv_loop_t *uv, const struct target *target,
                          GError **error) {
  struct loader_listener listener = {read_events, on_end_of_file, finish_batch, session};
  session->loader = loader_start(uv, target->path, listener, error);
  if (session->loader)
    session->reader = reader_new(loader_version(session->loader));
  return session->loader != NULL;
}

struct session *session_start(uv_loop_t *uv, const struct target *target,
                              const struct session_options *options, session_listener *listener,
                              void *data, GError **error) {
  struct session *session = g_new(struct session, 1);
  *session = (struct session){
      .options = *options,
      .listener = listener,
      .listener_data = data,
      .tally.is_live = target->kind != TARGET_RECORDING && !options->only_saves,
      .model = model_new(),
      .writer = options->save_to ? writer_new(options->save_to, LIMIT_RECORDING_GIB) : NULL,
      .cursor = SESSION_NEVER_HOLD};
  if (!(target->kind == TARGET_RECORDING ? start_loading : start_program)(session, uv, target,
                                                                          error))
    g_clear_pointer(&session, session_close);
  return session;
}

void session_interrupt(struct session *session) {
  session->was_interrupted = true;
  cut_run(session, CUT_INTERRUPTED);
  finish_batch(session);
}

bool session_was_interrupted(const struct session *session) {
  return session->was_interrupted;
}

void session_stop_together(struct session *session) {
  struct program *program = session ? session->program : NULL;
  if (program)
    program_suspend(program, true);
  stop_self(SIGTSTP);
  if (program)
    program_suspend(program, false);
}

bool session_copy_recording(const struct session *session, FILE *destination) {
  errno = ENODATA;
  return session->writer && writer_copy(session->writer, destination);
}

void session_close(struct session *session) {
  stop_reading(session);
  g_clear_pointer(&session->reader, reader_free);
  g_clear_pointer(&session->writer, writer_free);
  model_free(session->model);
  g_clear_error(&session->error);
  g_free(session);
}
