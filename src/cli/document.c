#include "cli/document.h"

#include "cli/batch.h"
#include "cli/status.h"
#include "model/loops.h"
#include "session/privacy.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PROGRESS_DELAY_US = 500000, PROGRESS_INTERVAL_US = 100000 };

static int64_t next_progress_us;
static bool shows_progress;

G_GNUC_PRINTF(1, 2) static void show_progress(const char *format, ...) {
  if (g_get_monotonic_time() < next_progress_us)
    return;
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  next_progress_us = g_get_monotonic_time() + PROGRESS_INTERVAL_US;
  shows_progress = true;
}

static void clear_progress(void) {
  if (shows_progress)
    fputs("\r\033[K", stderr);
  shows_progress = false;
}

static void show_running(struct session *session, void *unused) {
  (void)unused;
  show_progress("\rRunning: %u steps\033[K", loops_main(session_loop(session))->users_steps->len);
}

static void show_writing(double fraction) {
  show_progress("\rWriting: %.0f%%\033[K", fraction * 100);
}

static int replace_file(const char *path, const GString *contents) {
  struct stat file;
  bool exists = stat(path, &file) == 0;
  if (g_str_equal(path, "-") || (exists && !S_ISREG(file.st_mode))) {
    FILE *stream = g_str_equal(path, "-") ? stdout : fopen(path, "we");
    bool is_written = stream && fwrite(contents->str, contents->len, 1, stream);
    if (!stream || fclose(stream) != 0 || !is_written)
      return errno == EPIPE ? STATUS_SHOWN
                            : complain("cannot write %s: %s", path, g_strerror(errno));
    return STATUS_SHOWN;
  }
  g_autofree char *real_path = realpath(path, NULL); /* a symbolic link stays one */
  g_autoptr(GError) error = NULL;
  if (!g_file_set_contents_full(real_path ? real_path : path, contents->str, (gssize)contents->len,
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                PRIVATE_MODE, &error))
    return complain("cannot write %s: %s", path, error->message);
  return STATUS_SHOWN;
}

struct job {
  const struct options *options;
  const struct target *target;
  const struct document_format *format;
};

static int save(const struct job *job, const struct loop *loop, const struct document *document) {
  const char *path = job->options->output;
  bool is_output = g_str_equal(path, "-");
  const char *file = is_output ? "/dev/stdout" : path;
  mode_t usual_mode = privacy_usual_mode(file);
  /* A file that is there keeps its mode when it is replaced, so it is narrowed first. */
  privacy_apply(file, usual_mode, job->target, document->sources);
  if (replace_file(path, document->text) != STATUS_SHOWN)
    return STATUS_FAILED;
  privacy_apply(file, usual_mode, job->target, document->sources);
  destination_name_sources(is_output ? job->format->file.name : path, loop, document->sources);
  return STATUS_SHOWN;
}

static int on_end(struct session *session, void *data) {
  const struct job *job = data;
  const struct loop *loop = loops_main(session_loop(session));
  const char *path = job->options->output;
  struct export_options export = options_for_export(job->options, loop);
  uint32_t step_count =
      state_steps((struct lens){.loop = loop, .internals = export.internals})->len;
  clear_progress();
  if (session_error(session))
    return status_of_run(session, true);
  if (session_was_interrupted(session))
    return complain("interrupted, so %s was not written; `record` can save a run that has no end",
                    path);
  if (export.first_step > MAX(step_count, 1))
    return complain("--steps starts at %u, but the run has only %u", export.first_step, step_count);
  if (!destination_is_safe(job->options, &job->format->file, job->target, session_model(session)))
    return STATUS_FAILED;

  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GPtrArray) sources = g_ptr_array_new();
  struct document document = {text, sources};
  export.progress = isatty(STDERR_FILENO) ? show_writing : NULL;
  job->format->write(&document, loop, &export);
  clear_progress();
  if (save(job, loop, &document) != STATUS_SHOWN)
    return STATUS_FAILED;
  bool has_whole_range = export.last_step != 0 && export.last_step <= step_count;
  return has_whole_range ? STATUS_SHOWN : status_of_run(session, true);
}

int document_write(const struct options *options, const struct target *target,
                   const struct document_format *format) {
  struct job job = {options, target, format};
  const char *path = options->output;
  g_autofree char *directory = g_path_get_dirname(path);
  if (g_file_test(path, G_FILE_TEST_IS_DIR))
    return complain("cannot write %s: %s", path, g_strerror(EISDIR));
  if (!g_str_equal(path, "-") &&
      access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : directory, W_OK) != 0)
    return complain("cannot write %s: %s", path, g_strerror(errno));
  if (!destination_is_safe(options, &format->file, target, NULL))
    return STATUS_FAILED;

  struct batch batch = {.options = options->session,
                        .on_events = isatty(STDERR_FILENO) ? show_running : NULL,
                        .on_end = on_end,
                        .data = &job};
  if (batch.options.max_steps == 0)
    batch.options.max_steps = MAX(format->default_steps, options->export.last_step);
  next_progress_us = g_get_monotonic_time() + PROGRESS_DELAY_US;
  return batch_run(target, &batch);
}
