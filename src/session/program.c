#include "session/program.h"

#include "session/command.h"
#include "trace/failure.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
  CHANNEL_FD = 63, /* high, so that the descriptors that the program opens are numbered as usual */
  LINGER_MS = 2,   /* while events flow, the ring is polled and the probe need not wake anyone */
  OUTPUT_BLOCK = 64 << 10,
};

struct output_pipe {
  uv_poll_t watcher;
  int fd, stream;
};

struct program {
  struct program_listener listener;
  uv_process_t process;
  struct channel *channel;
  struct output_pipe outputs[2];
  uv_thread_t doorkeeper; /* libuv cannot wait for a semaphore */
  uv_async_t doorbell;
  uv_timer_t linger;
  int open_handles;
  bool has_own_group, is_held, is_running;
  atomic_bool is_closed;
  uint8_t buffer[CHANNEL_CAPACITY];
};

int temporary_file(GError **error) {
  g_autofree char *name = NULL;
  int fd = g_file_open_tmp("loopscope-XXXXXX", &name, error);
  if (fd >= 0) {
    unlink(name);
    fcntl(fd, F_SETFD, FD_CLOEXEC);
  }
  return fd;
}

static bool read_events(struct program *program) {
  size_t length = program->is_closed ? 0 : channel_read(program->channel, program->buffer);
  if (length > 0)
    program->listener.on_events(program->listener.data, program->buffer, length);
  return length > 0;
}

static void on_linger(uv_timer_t *timer);

static void poll_channel(struct program *program) {
  if (program->is_held || !program->is_running)
    return;
  bool expects_more = read_events(program) || !channel_request_wakeup(program->channel);
  if (expects_more && !program->is_closed)
    uv_timer_start(&program->linger, on_linger, LINGER_MS, 0);
}

static void on_linger(uv_timer_t *timer) {
  poll_channel(timer->data);
}

static void on_doorbell(uv_async_t *doorbell) {
  poll_channel(doorbell->data);
}

static void keep_door(void *data) {
  struct program *program = data;
  while (!program->is_closed)
    if (sem_wait(&program->channel->filled) == 0)
      uv_async_send(&program->doorbell);
}

/* The events that came before these bytes are read first. Returns false once the pipe is empty. */
static bool read_output(struct program *program, struct output_pipe *pipe) {
  read_events(program);
  if (pipe->fd < 0 || program->is_closed)
    return false;
  char bytes[OUTPUT_BLOCK];
  ssize_t length = read(pipe->fd, bytes, sizeof bytes);
  if (length > 0)
    program->listener.on_output(program->listener.data, pipe->stream, bytes, (size_t)length);
  else if (length == 0)
    uv_poll_stop(&pipe->watcher);
  return length > 0;
}

static void on_output(uv_poll_t *watcher, int status, int events) {
  (void)status, (void)events;
  read_output(watcher->data, (struct output_pipe *)watcher);
}

void program_hold(struct program *program, bool held) {
  if (held == program->is_held || !program->is_running || program->is_closed)
    return;
  program->is_held = held;
  for (size_t i = 0; i < G_N_ELEMENTS(program->outputs) && program->outputs[i].fd >= 0; i++)
    uv_poll_start(&program->outputs[i].watcher, held ? 0 : UV_READABLE, on_output);
  if (!held)
    uv_timer_start(&program->linger, on_linger, 0, 0);
}

void program_signal(struct program *program, int signal) {
  if (program->is_running)
    kill(program->has_own_group ? -program->process.pid : program->process.pid, signal);
}

static void on_handle_closed(uv_handle_t *handle) {
  struct program *program = handle->data;
  if (--program->open_handles > 0)
    return;
  if (program->channel)
    channel_unmap(program->channel);
  g_free(program);
}

static void close_handle(void *handle) {
  uv_close(handle, on_handle_closed);
}

static void on_exit_of_program(uv_process_t *process, int64_t status, int signal) {
  struct program *program = process->data;
  if (program->has_own_group)
    program_signal(program, SIGKILL); /* whatever it has left behind */
  program->is_running = false;
  close_handle(process);
  /* A child that has left the group could keep a pipe full for ever, so each is read only once. */
  for (size_t i = 0; i < G_N_ELEMENTS(program->outputs); i++)
    read_output(program, &program->outputs[i]);
  if (program->is_closed)
    return;
  g_autofree char *refusal = g_strndup(program->channel->refusal, sizeof program->channel->refusal);
  program->listener.on_exit(program->listener.data, (int)status, signal, refusal);
}

void program_close(struct program *program) {
  program_signal(program, SIGKILL);
  program->is_closed = true;
  sem_post(&program->channel->filled);
  uv_thread_join(&program->doorkeeper);
  close_handle(&program->doorbell);
  close_handle(&program->linger);
  for (size_t i = 0; i < G_N_ELEMENTS(program->outputs) && program->outputs[i].fd >= 0; i++) {
    close_handle(&program->outputs[i].watcher);
    close(program->outputs[i].fd);
  }
}

static void adopt_handle(struct program *program, void *handle) {
  ((uv_handle_t *)handle)->data = program;
  program->open_handles++;
}

static int input_for(const struct target *target, const struct launch *launch, GError **error) {
  if (target->kind != TARGET_STDIN) {
    int fd = launch->hides_input ? -1 : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
    return fd >= 0 ? fd : open("/dev/null", O_RDONLY | O_CLOEXEC);
  }
  int fd = temporary_file(error);
  if (fd >= 0 &&
      pwrite(fd, target->source->str, target->source->len, 0) < (ssize_t)target->source->len)
    fail(error, "cannot write a temporary file: %s", g_strerror(errno));
  return fd;
}

/* Returns the descriptor that the program is to write to. */
static int output_for(struct program *program, uv_loop_t *loop, int stream) {
  uv_file ends[2];
  if (!program->has_own_group || uv_pipe(ends, UV_NONBLOCK_PIPE, 0) != 0)
    return program->has_own_group ? -1 : fcntl(stream, F_DUPFD_CLOEXEC, 0);
  struct output_pipe *pipe = &program->outputs[stream - STDOUT_FILENO];
  *pipe = (struct output_pipe){.fd = ends[0], .stream = stream};
  uv_poll_init(loop, &pipe->watcher, pipe->fd);
  adopt_handle(program, &pipe->watcher);
  uv_poll_start(&pipe->watcher, UV_READABLE, on_output);
  return ends[1];
}

static bool spawn(struct program *program, uv_loop_t *loop, const struct command *command,
                  const int fds[4], GError **error) {
  uv_stdio_container_t stdio[CHANNEL_FD + 1] = {0};
  for (int i = 0; i < 4; i++)
    stdio[i < 3 ? i : CHANNEL_FD] =
        (uv_stdio_container_t){.flags = fds[i] < 0 ? UV_IGNORE : UV_INHERIT_FD, .data.fd = fds[i]};
  uv_process_options_t options = {.exit_cb = on_exit_of_program,
                                  .file = command->arguments[0],
                                  .args = command->arguments,
                                  .env = command->environment,
                                  .flags = program->has_own_group ? UV_PROCESS_DETACHED : 0,
                                  .stdio_count = G_N_ELEMENTS(stdio),
                                  .stdio = stdio};
  int status = uv_spawn(loop, &program->process, &options);
  adopt_handle(program, &program->process);
  program->is_running = status == 0;
  if (status != 0)
    close_handle(&program->process);
  return status == 0 || fail(error, "cannot run %s: %s", options.file, uv_strerror(status));
}

static struct program *new_program(uv_loop_t *loop, int channel_fd, GError **error) {
  struct channel *channel = channel_map(channel_fd, true);
  if (!channel) {
    fail(error, "cannot make a file in %s: %s", g_get_tmp_dir(), g_strerror(errno));
    return NULL;
  }
  struct program *program = g_new0(struct program, 1);
  program->channel = channel;
  program->outputs[0].fd = program->outputs[1].fd = -1;
  uv_async_init(loop, &program->doorbell, on_doorbell);
  adopt_handle(program, &program->doorbell);
  uv_timer_init(loop, &program->linger);
  adopt_handle(program, &program->linger);
  if (uv_thread_create(&program->doorkeeper, keep_door, program) != 0)
    g_error("cannot start a thread");
  return program;
}

struct program *program_start(uv_loop_t *loop, const struct target *target,
                              const struct launch *launch, struct program_listener listener,
                              GError **error) {
  g_auto(command_t) command = {0};
  if (!command_for(target, launch, CHANNEL_FD, &command, error))
    return NULL;
  int fds[4] = {-1, -1, -1, temporary_file(error)};
  struct program *program = fds[3] < 0 ? NULL : new_program(loop, fds[3], error);
  if (program) {
    program->listener = listener;
    program->has_own_group = !launch->owns_terminal;
    program->channel->settings = command_probe_settings(target, launch);
    fds[0] = input_for(target, launch, error);
    fds[1] = output_for(program, loop, STDOUT_FILENO);
    fds[2] = output_for(program, loop, STDERR_FILENO);
    if (*error || !spawn(program, loop, &command, fds, error))
      g_clear_pointer(&program, program_close);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(fds); i++)
    if (fds[i] >= 0)
      close(fds[i]);
  return program;
}
