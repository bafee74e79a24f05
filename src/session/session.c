#include "session/session.h"

#include "model/state.h"
#include "session/bounds.h"
#include "session/forward.h"
#include "trace/codec.h"
#include "trace/failure.h"
#include "trace/recording.h"

#include <errno.h>
#include <unistd.h>

/* A slice of a recording takes a few milliseconds, so keys are served while it loads. */
enum { BYTES_PER_SLICE = 128 << 10 };

struct session {
  struct session_options options;
  session_listener *listener;
  void *listener_data;
  struct model *model;
  GError *error;

  struct program *program;
  char *program_name;
  FILE *recording;
  uv_idle_t loader;

  GByteArray *undecoded, *unsaved;
  uint64_t event_count, callback_count, output_bytes, saved_bytes;
  bool has_started, stopped_saving, was_interrupted;
  uint32_t cursor;
};

struct model *session_model(const struct session *session) {
  return session->model;
}

const GError *session_error(const struct session *session) {
  return session->error;
}

static GError **first_error(struct session *session) {
  return session->error ? NULL : &session->error;
}

static void encode(const struct event *event, GByteArray *bytes) {
  uint8_t head[CODEC_MAX_HEAD];
  g_byte_array_append(bytes, head, (guint)codec_encode_head(event, head));
  g_byte_array_append(bytes, (const guint8 *)event->text, (guint)event->text_length);
}

static bool write_cut(FILE *file, enum cut_reason reason) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  encode(&(struct event){.type = EVENT_EXIT, .exit = {.cut = reason}}, bytes);
  return recording_write_blocks(file, bytes->data, bytes->len);
}

static bool start_file(FILE *file) {
  /* A pipe or a device cannot be truncated, and need not be. */
  return (ftruncate(fileno(file), 0) == 0 || errno == EINVAL) && recording_write_header(file);
}

/* The program goes on even if its recording cannot. */
static void save(struct session *session) {
  FILE *file = session->options.save_to;
  if (!session->has_started)
    return;
  if (file && !session->stopped_saving && session->unsaved->len > 0) {
    bool is_saved = (session->saved_bytes > 0 || start_file(file)) &&
                    recording_write_blocks(file, session->unsaved->data, session->unsaved->len);
    session->saved_bytes += session->unsaved->len;
    bool is_full = session->saved_bytes > LIMIT_RECORDING_BYTES && !session->model->has_ended;
    if (!is_saved)
      fail(first_error(session), "cannot write the recording: %s", g_strerror(errno));
    else if (is_full && write_cut(file, CUT_SIZE))
      fail(first_error(session), "the recording stops at its limit of 1 GiB");
    session->stopped_saving = !is_saved || is_full;
  }
  g_byte_array_set_size(session->unsaved, 0);
}

static void update_hold(struct session *session) {
  if (!session->program)
    return;
  const struct model *model = session->model;
  struct lens cursor = {.model = model, .at = MIN(session->cursor, model_last_moment(model))};
  program_want_hold(session->program,
                    model_last_moment(model) - cursor.at > LEAD_MOMENTS ||
                        model->output->len - state_output_length(cursor) > LEAD_OUTPUT_BYTES);
}

void session_set_cursor(struct session *session, uint32_t moment) {
  session->cursor = moment;
  update_hold(session);
}

bool session_is_held(const struct session *session) {
  return session->program && program_is_held(session->program);
}

static void finish_batch(struct session *session) {
  save(session);
  update_hold(session);
  session->listener(session, session->listener_data);
}

static void stop_reading(struct session *session) {
  g_clear_pointer(&session->program, program_close);
  g_clear_pointer(&session->recording, fclose);
  uv_idle_stop(&session->loader);
}

static bool starts_counted_step(const struct session *session, const struct event *event) {
  const struct model *model = session->model;
  if (session->options.counts_internal_steps)
    return event->type == EVENT_BEGIN;
  return event->type == EVENT_CLAIM ||
         (event->type == EVENT_BEGIN && event->begin.id < model->occurrences->len &&
          model_occurrence(model, event->begin.id)->is_users);
}

enum cut_reason session_limit_passed(const struct session *session) {
  if (session->output_bytes > LIMIT_OUTPUT_BYTES)
    return CUT_OUTPUT;
  bool is_over = session->event_count > LIMIT_EVENTS || session->callback_count > LIMIT_CALLBACKS;
  return is_over ? CUT_EVENTS : CUT_NONE;
}

static enum cut_reason limit_reached_by(const struct session *session, const struct event *event) {
  const struct model *model = session->model;
  const GArray *steps = session->options.counts_internal_steps ? model->steps : model->users_steps;
  if (steps->len >= session->options.max_steps && starts_counted_step(session, event))
    return CUT_STEPS;
  return event->type == EVENT_EXIT ? CUT_NONE : session_limit_passed(session);
}

static void end_run(struct session *session, struct event exit) {
  /* Without line steps, a script that never got anywhere has given no sign of being the user's. */
  struct event claim = {.type = EVENT_CLAIM, .claim = {.entry = ENTRY_SCRIPT}};
  if (model_kind(session->model, session->model->running) == KIND_SCRIPT &&
      model_apply(session->model, &claim))
    encode(&claim, session->unsaved);
  exit.type = EVENT_EXIT;
  if (model_apply(session->model, &exit))
    encode(&exit, session->unsaved);
  stop_reading(session);
}

static void reject_events(struct session *session) {
  fail(first_error(session), "%s: event %" G_GUINT64_FORMAT " does not follow from those before it",
       session->recording ? "the recording is damaged" : "the probe lost track of the program",
       session->event_count);
  end_run(session, (struct event){.exit = {.cut = CUT_TRUNCATED}});
}

/* Returns false if the run has ended without this event. */
static bool admit(struct session *session, const struct event *event) {
  session->event_count++;
  session->has_started = session->has_started || event->type == EVENT_START;
  session->callback_count += event->type == EVENT_SCHEDULE;
  session->output_bytes += event->type == EVENT_OUTPUT ? event->text_length : 0;
  bool is_only_saved = session->options.max_steps == 0;
  if (is_only_saved && event->type != EVENT_EXIT && event->type != EVENT_FILE)
    return true;
  enum cut_reason limit = is_only_saved ? CUT_NONE : limit_reached_by(session, event);
  if (limit != CUT_NONE)
    end_run(session, (struct event){.exit = {.cut = limit}});
  else if (!model_apply(session->model, event))
    reject_events(session);
  else
    return true;
  return false;
}

static void inject(struct session *session, const struct event *event) {
  if (admit(session, event))
    encode(event, session->unsaved);
}

static void decode(struct session *session, const uint8_t *bytes, size_t length) {
  GByteArray *undecoded = g_byte_array_append(session->undecoded, bytes, (guint)length);
  guint done = 0;
  while (!session->model->has_ended) {
    struct event event;
    ptrdiff_t size = codec_decode(undecoded->data + done, undecoded->len - done, &event);
    if (size == CODEC_MALFORMED)
      reject_events(session);
    if (size <= 0 || !admit(session, &event))
      break;
    if (session->options.save_to)
      g_byte_array_append(session->unsaved, undecoded->data + done, (guint)size);
    done += (guint)size;
  }
  g_byte_array_remove_range(undecoded, 0, done);
  if (session->model->has_ended)
    stop_reading(session);
}

static void on_events(void *data, const uint8_t *bytes, size_t length) {
  decode(data, bytes, length);
  finish_batch(data);
}

static void on_output(void *data, int fd, const char *bytes, size_t length) {
  inject(data, &(struct event){.type = EVENT_OUTPUT,
                               .output = {.fd = (uint32_t)fd, .is_background = true},
                               .text = bytes,
                               .text_length = length});
  finish_batch(data);
}

static void on_held(void *data) {
  finish_batch(data);
}

static void on_program_exit(void *data, int status, int signal, const char *refusal) {
  struct session *session = data;
  const GByteArray *said = session->model->output;
  if (*refusal)
    fail(first_error(session), "cannot probe %s: %s", session->program_name, refusal);
  else if (!session->has_started)
    fail(first_error(session),
         "cannot probe %s: it ended (%s %d) without loading the probe, which needs a dynamically "
         "linked program that honours LD_PRELOAD and, for JavaScript, Node 18 or later with addons "
         "allowed%s%.*s",
         session->program_name, signal ? "signal" : "status", signal ? signal : status,
         said->len ? ". It said:\n" : "", (int)MIN(said->len, 2000), said->data);
  end_run(session,
          (struct event){.exit = {.status = (uint32_t)status, .signal = (uint32_t)signal}});
  finish_batch(session);
}

static void load_slice(uv_idle_t *loader) {
  struct session *session = loader->data;
  uint8_t block[RECORDING_MAX_BLOCK];
  for (size_t loaded = 0; loaded < BYTES_PER_SLICE && session->recording;) {
    ptrdiff_t length = recording_read_block(session->recording, block, first_error(session));
    if (length <= 0) {
      end_run(session, (struct event){.exit = {.cut = CUT_TRUNCATED}});
    } else {
      decode(session, block, (size_t)length);
      loaded += (size_t)length;
    }
  }
  finish_batch(session);
}

static bool open_recording(struct session *session, const char *path, GError **error) {
  session->recording = fopen(path, "rbe");
  if (!session->recording)
    return fail(error, "cannot open %s: %s", path, g_strerror(errno));
  uv_idle_start(&session->loader, load_slice);
  return recording_read_header(session->recording, error);
}

/* The first frame shows the source without waiting for the program. */
static void preview_source(struct session *session, const struct target *target) {
  g_autoptr(GString) text = g_string_append_c(g_string_new(target->source_path), '\0');
  g_string_append_len(text, target->source->str, (gssize)target->source->len);
  inject(session, &(struct event){.type = EVENT_FILE,
                                  .file = {.is_preview = true},
                                  .text = text->str,
                                  .text_length = text->len});
}

static bool start_program(struct session *session, const struct target *target, GError **error) {
  const struct launch *launch = &session->options.launch;
  const char *node = launch->node ? launch->node : "node";
  session->program_name = g_strdup(target->kind == TARGET_ENGINE ? target->path : node);
  struct program_listener listener = {on_events, on_output, on_held, on_program_exit, session};
  session->program = program_start(session->loader.loop, target, launch, listener, error);
  if (session->program && target->source)
    preview_source(session, target);
  return session->program != NULL;
}

struct session *session_start(uv_loop_t *loop, const struct target *target,
                              const struct session_options *options, session_listener *listener,
                              void *data, GError **error) {
  struct session *session = g_new(struct session, 1);
  *session = (struct session){.options = *options,
                              .listener = listener,
                              .listener_data = data,
                              .model = model_new(),
                              .undecoded = g_byte_array_sized_new(1),
                              .unsaved = g_byte_array_new(),
                              .cursor = SESSION_NEVER_HOLD};
  uv_idle_init(loop, &session->loader);
  session->loader.data = session;
  if (!(target->kind == TARGET_RECORDING ? open_recording(session, target->path, error)
                                         : start_program(session, target, error)))
    g_clear_pointer(&session, session_close);
  return session;
}

void session_interrupt(struct session *session) {
  session->was_interrupted = true;
  end_run(session, (struct event){.exit = {.cut = CUT_INTERRUPTED}});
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
  if (!session->options.save_to || session->stopped_saving || session->saved_bytes == 0)
    return false;
  char block[BUFSIZ];
  ssize_t length;
  for (off_t at = 0;
       (length = pread(fileno(session->options.save_to), block, sizeof block, at)) > 0;
       at += length)
    if (!fwrite(block, (size_t)length, 1, destination))
      return false;
  return length == 0 && (session->model->has_ended || write_cut(destination, CUT_INTERRUPTED));
}

static void free_session(uv_handle_t *loader) {
  g_free(loader->data);
}

void session_close(struct session *session) {
  stop_reading(session);
  model_free(session->model);
  g_clear_error(&session->error);
  g_free(session->program_name);
  g_byte_array_unref(session->undecoded);
  g_byte_array_unref(session->unsaved);
  uv_close((uv_handle_t *)&session->loader, free_session);
}
