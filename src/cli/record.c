/* `loopscope record`. The program has the terminal, and loopscope ends as the program did. */
#include "cli/commands.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

struct outcome {
  bool is_replay;
  int signal;
};

static void forward_signal(struct session *session, int signal) {
  /* The terminal sends these two to the whole group, so the program has had them already. */
  int terminal = open("/dev/tty", O_RDONLY | O_CLOEXEC);
  bool is_typed = (signal == SIGINT || signal == SIGQUIT) && tcgetpgrp(terminal) == getpgrp();
  if (terminal >= 0)
    close(terminal);
  if (!is_typed)
    session_signal(session, signal);
}

static int on_end(struct session *session, void *data) {
  struct outcome *outcome = data;
  const struct model *model = session_model(session);
  int status = status_of_run(session, true);
  if (status != STATUS_SHOWN || outcome->is_replay)
    return status;
  outcome->signal = (int)model->exit_signal;
  return (int)model->exit_status;
}

int command_record(const struct options *options, const struct target *target) {
  const char *path = options->output;
  if (g_str_equal(path, "-"))
    return complain("a recording cannot go to standard output, which is the program's");
  if (!output_is_safe(path, target, NULL))
    return STATUS_FAILED;
  /* Written in place, so that it outlives a killed loopscope; but not emptied before the run
   * starts. */
  bool existed = g_file_test(path, G_FILE_TEST_EXISTS);
  int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  if (fd < 0)
    return complain("cannot write %s: %s", path, g_strerror(errno));

  struct outcome outcome = {.is_replay = target->kind == TARGET_RECORDING};
  struct batch batch = {.options = options->session,
                        .on_signal = outcome.is_replay ? NULL : forward_signal,
                        .on_end = on_end,
                        .data = &outcome};
  batch.options.launch.owns_terminal = true;
  batch.options.save_to = fdopen(fd, "wb");
  int status = batch_run(target, &batch);
  if (!existed && ftell(batch.options.save_to) == 0)
    unlink(path);
  if (fclose(batch.options.save_to) != 0 && status != STATUS_FAILED)
    return complain("cannot write %s: %s", path, g_strerror(errno));
  if (outcome.signal)
    die_by_signal(outcome.signal);
  return status;
}
