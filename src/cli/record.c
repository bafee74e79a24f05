/* `loopscope record`. The program has the terminal, and loopscope ends as the program did. */
#include "cli/commands.h"

#include "base/files.h"
#include "cli/batch.h"
#include "cli/destination.h"
#include "session/bounds.h"
#include "session/privacy.h"
#include "trace/recording.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#define DRAFT_SUFFIX ".XXXXXX"

static const struct format format = {"a recording", recording_has_signature};

struct job {
  const struct options *options;
  const struct target *target;
  FILE *file;
  char *draft; /* the name of that file, if it is to replace another at the end */
  bool existed;
  mode_t usual_mode;
  int signal;
};

static const char *path_being_written(const struct job *job) {
  return job->draft ? job->draft : job->options->output;
}

static bool is_programs_output(const char *path) {
  struct stat file;
  return g_str_equal(path, "-") ||
         (stat(path, &file) == 0 &&
          (files_share_stream(&file, STDOUT_FILENO) || files_share_stream(&file, STDERR_FILENO)));
}

/* A recording is written in place, so that it outlives a killed loopscope. But not over a file that
 * the program may yet read, or one that cannot be made private. */
static int open_file(struct job *job) {
  const char *path = job->options->output;
  int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, PRIVATE_MODE);
  struct stat file;
  if (fd < 0 || !job->existed || fstat(fd, &file) != 0 || !S_ISREG(file.st_mode) ||
      (!destination_is_foreign(path, &format) && fchmod(fd, PRIVATE_MODE) == 0))
    return fd;
  close(fd);
  g_autofree char *real_path = realpath(path, NULL); /* a symbolic link stays one */
  job->draft = g_strconcat(real_path ? real_path : path, DRAFT_SUFFIX, NULL);
  return g_mkstemp_full(job->draft, O_WRONLY | O_CLOEXEC, PRIVATE_MODE);
}

/* The run never started. */
static void leave_as_it_was(const struct job *job) {
  if (job->draft || !job->existed)
    unlink(path_being_written(job));
  else if (g_file_test(job->options->output, G_FILE_TEST_IS_REGULAR))
    fchmod(fileno(job->file), job->usual_mode);
}

static bool is_as_written(const struct job *job) {
  struct stat ours;
  struct stat found;
  fstat(fileno(job->file), &ours);
  return !S_ISREG(ours.st_mode) ||
         (stat(path_being_written(job), &found) == 0 && files_are_same(&ours, &found) &&
          found.st_size == ftello(job->file));
}

static bool replace_by_draft(const struct job *job, const struct session *session) {
  g_autofree char *real_path = g_strndup(job->draft, strlen(job->draft) - strlen(DRAFT_SUFFIX));
  return (!session_error(session) &&
          destination_is_safe(job->options, &format, job->target, session_model(session)) &&
          rename(job->draft, real_path) == 0) ||
         !complain("the recording is kept as %s", job->draft);
}

/* Returns STATUS_SHOWN if the recording is there, and will open whole. */
static int finish_file(const struct job *job, const struct session *session) {
  const struct loop *loop = session_loop(session);
  const GPtrArray *sources = model_sources(session_model(session));
  const char *path = job->options->output;
  if (!session_error(session) && !is_as_written(job))
    return complain("%s was changed or removed during the run, so the recording is lost", path);
  privacy_apply(path_being_written(job), job->usual_mode, job->target, sources);
  if (job->draft && !replace_by_draft(job, session))
    return STATUS_FAILED;
  destination_name_sources(path, loop, sources);
  enum cut_reason limit = loop->cut == CUT_NONE ? session_limit_passed(session) : CUT_NONE;
  if (limit == CUT_OUTPUT)
    complain("%s will open only as far as the first %d MiB of output, the limit of what is shown",
             path, LIMIT_OUTPUT_BYTES >> 20);
  else if (limit != CUT_NONE)
    complain("%s will open only as far as %d million events or %d million callbacks, the limit of "
             "what is shown",
             path, LIMIT_EVENTS / 1000000, LIMIT_CALLBACKS / 1000000);
  return status_of_cut(limit);
}

static int on_end(struct session *session, void *data) {
  struct job *job = data;
  const struct loop *loop = session_loop(session);
  int file_status = ftello(job->file) == 0 ? STATUS_SHOWN : finish_file(job, session);
  int status = status_of_run(session, true);
  status = status != STATUS_SHOWN ? status : file_status;
  if (status != STATUS_SHOWN || job->target->kind == TARGET_RECORDING)
    return status;
  job->signal = (int)loop->exit_signal;
  return (int)loop->exit_status;
}

int command_record(const struct options *options, const struct target *target) {
  const char *path = options->output;
  if (is_programs_output(path))
    return complain("a recording cannot go to standard output or error, which are the program's");
  if (!destination_is_safe(options, &format, target, NULL))
    return STATUS_FAILED;
  struct job job = {.options = options,
                    .target = target,
                    .existed = g_file_test(path, G_FILE_TEST_EXISTS),
                    .usual_mode = privacy_usual_mode(path)};
  int fd = open_file(&job);
  g_autofree char *draft = job.draft;
  if (fd < 0)
    return complain("cannot write %s: %s", draft ? draft : path, g_strerror(errno));

  struct batch batch = {.options = options->session, .on_end = on_end, .data = &job};
  batch.options.launch.owns_terminal = target->kind != TARGET_RECORDING;
  batch.options.only_saves = batch.options.max_steps == 0;
  batch.options.save_to = job.file = fdopen(fd, "wb");
  int status = batch_run(target, &batch);
  if (ftello(job.file) == 0)
    leave_as_it_was(&job);
  if (fclose(job.file) != 0 && status != STATUS_FAILED)
    return complain("cannot write %s: %s", path, g_strerror(errno));
  if (job.signal)
    die_by_signal(job.signal);
  return status;
}
