#include "session/program.h"

#include "base/failure.h"
#include "base/files.h"
#include "session/forward.h"
#include "session/outlet.h"
#include "warden/family.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
  CHANNEL_FD = 63, /* high, so that the descriptors that the program opens are numbered as usual */
  LINGER_MS = 2,   /* while events flow, the ring is polled and the probe need not wake anyone */
  MIRROR_MS = 25,
  OUTPUT_BLOCK = 64 << 10, /* as much as an outlet holds */
};

struct watched_outlet {
  uv_poll_t watcher;
  struct outlet outlet;
};

struct program {
  struct program_listener listener;
  char *name;
  uv_process_t process;
  struct channel *channel;
  struct warden warden;
  struct inlet inlet;
  int channel_fd; /* kept open, for its children to find */
  struct watched_outlet outlets[2];
  uv_thread_t doorkeeper; /* libuv cannot wait for a semaphore */
  uv_async_t doorbell;
  uv_timer_t linger, mirror;
  int open_handles;
  bool has_own_group, is_running, is_command;
  atomic_bool is_closed;
  uint8_t buffer[CHANNEL_CAPACITY];
};

#define FOR_EACH_OUTLET(each, program)                                                             \
  for (struct watched_outlet *each = (program)->outlets; each < (program)->outlets + 2; each++)    \
    if (each->outlet.stream)

static void adopt_handle(struct program *program, void *handle) {
  ((uv_handle_t *)handle)->data = program;
  program->open_handles++;
}

static void on_handle_closed(uv_handle_t *handle) {
  struct program *program = handle->data;
  if (--program->open_handles > 0)
    return;
  channel_unmap(program->channel);
  close(program->channel_fd);
  g_free(program->name);
  g_free(program);
}

static void close_handle(void *handle) {
  uv_close(handle, on_handle_closed);
}

static void close_outlet(struct watched_outlet *watched) {
  close_handle(&watched->watcher);
  outlet_close(&watched->outlet);
}

static bool read_events(struct program *program) {
  size_t length = program->is_closed ? 0 : channel_read(program->channel, program->buffer);
  if (length > 0)
    program->listener.on_events(program->listener.data, program->buffer, length);
  return length > 0;
}

static void on_mirror(uv_timer_t *timer) {
  struct program *program = timer->data;
  FOR_EACH_OUTLET(each, program) {
    /* The real terminal's signal may have come before its stand-in had the new size. */
    if (each->outlet.is_terminal && outlet_mirror(&each->outlet))
      family_signal(program->warden.mark, SIGWINCH, program->process.pid);
  }
}

/* The events that came before these bytes are read first. A child may keep the outlet full for
 * ever, so no more is read than it holds. */
static void read_outlet(struct program *program, struct watched_outlet *watched) {
  read_events(program);
  struct outlet *outlet = &watched->outlet;
  char bytes[OUTPUT_BLOCK];
  for (ssize_t total = 0, length; total < OUTPUT_BLOCK && outlet->stream; total += length) {
    length = outlet_read(outlet, bytes, sizeof bytes);
    if (length == 0)
      close_outlet(watched);
    if (length <= 0)
      return;
    program->listener.on_output(program->listener.data, outlet->stream, bytes, (size_t)length);
  }
}

static void read_outlets(struct program *program) {
  FOR_EACH_OUTLET(each, program) {
    read_outlet(program, each);
  }
}

static void on_outlet_ready(uv_poll_t *watcher, int status, int events) {
  (void)status, (void)events;
  read_outlet(watcher->data, (struct watched_outlet *)watcher);
}

static void on_linger(uv_timer_t *timer);

static void poll_channel(struct program *program) {
  struct channel *channel = program->channel;
  if (!program->is_running)
    return;
  if (atomic_exchange(&channel->awaits_outlets, false)) {
    read_outlets(program);
    sem_post(&channel->outlets_read);
  }
  bool expects_more = read_events(program) || !channel_request_wakeup(channel);
  if (program->is_closed)
    return;
  if (expects_more)
    uv_timer_start(&program->linger, on_linger, LINGER_MS, 0);
  if (program_is_held(program))
    program->listener.on_held(program->listener.data);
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

const char *program_name(const struct program *program) {
  return program->name;
}

void program_pass_on(struct program *program, int stream, const char *bytes, size_t length) {
  /* A child learns that the reader has gone only by writing to a closed outlet itself. */
  if (!outlet_pass_on(stream, bytes, length))
    program->channel->takes_no_output = true;
}

struct inlet *program_inlet(struct program *program) {
  return program->inlet.is_open ? &program->inlet : NULL;
}

bool program_is_reading_input(const struct program *program) {
  g_autofree char *path = g_strdup_printf("/proc/%d/syscall", program->process.pid);
  g_autofree char *read_of_input = g_strdup_printf("%d 0x0 ", SYS_read);
  g_autofree char *call = NULL;
  return g_file_get_contents(path, &call, NULL, NULL) && g_str_has_prefix(call, read_of_input);
}

void program_want_hold(struct program *program, bool is_wanted) {
  channel_want_hold(program->channel, is_wanted);
}

bool program_is_held(const struct program *program) {
  return program->channel->wants_hold && program->channel->is_held;
}

void program_suspend(struct program *program, bool is_suspended) {
  /* In a session of its own, it would ignore SIGTSTP. */
  if (program->is_running)
    kill(-program->process.pid, is_suspended ? SIGSTOP : SIGCONT);
}

static void on_exit_of_program(uv_process_t *process, int64_t status, int signal) {
  struct program *program = process->data;
  program->is_running = false;
  forward_end();
  close_handle(process);
  if (program->is_closed)
    return;
  if (program->has_own_group)
    kill(-process->pid, SIGKILL); /* what it has left behind, but did not detach */
  program->channel->takes_no_output = true;
  read_events(program);
  read_outlets(program);
  if (program->is_closed)
    return;
  FOR_EACH_OUTLET(each, program) {
    uv_poll_stop(&each->watcher);
    outlet_hand_over(&each->outlet);
  }
  g_autofree char *refusal = g_strndup(program->channel->refusal, sizeof program->channel->refusal);
  program->listener.on_exit(program->listener.data, (int)status, signal, refusal);
}

void program_close(struct program *program) {
  if (program->is_running) {
    forward_end();
    kill(program->has_own_group ? -program->process.pid : program->process.pid, SIGKILL);
    family_kill(program->warden.mark);
  }
  warden_dismiss(&program->warden);
  inlet_close(&program->inlet);
  program->is_closed = true;
  channel_close(program->channel);
  sem_post(&program->channel->filled);
  uv_thread_join(&program->doorkeeper);
  close_handle(&program->doorbell);
  close_handle(&program->linger);
  close_handle(&program->mirror);
  FOR_EACH_OUTLET(each, program) {
    close_outlet(each);
  }
}

/* At the same offset, but with one of its own. -1 unless it is a file. */
static int reopen_input(void) {
  struct stat input;
  if (fstat(STDIN_FILENO, &input) != 0 || !S_ISREG(input.st_mode))
    return -1;
  int fd = open("/dev/fd/0", O_RDONLY | O_CLOEXEC);
  if (fd >= 0)
    lseek(fd, lseek(STDIN_FILENO, 0, SEEK_CUR), SEEK_SET);
  return fd;
}

static int input_for(struct program *program, const struct target *target,
                     const struct launch *launch, GError **error) {
  if (target->kind != TARGET_STDIN && launch->takes_typing)
    return inlet_open(&program->inlet, error);
  if (target->kind != TARGET_STDIN) {
    int fd = launch->rereads_input ? reopen_input() : -1;
    return fd >= 0 ? fd : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0);
  }
  int fd = files_open_temporary(error);
  if (fd >= 0 &&
      pwrite(fd, target->source->str, target->source->len, 0) < (ssize_t)target->source->len)
    fail(error, "cannot write a temporary file: %s", g_strerror(errno));
  return fd;
}

static struct outlet *open_outlet(struct program *program, uv_loop_t *uv, int stream,
                                  GError **error) {
  struct watched_outlet *watched = &program->outlets[stream - STDOUT_FILENO];
  if (!outlet_open(&watched->outlet, stream, !program->has_own_group)) {
    fail(error, "cannot make a pipe or a terminal for the program's output: %s", g_strerror(errno));
    outlet_close(&watched->outlet);
    return &watched->outlet;
  }
  uv_poll_init(uv, &watched->watcher, watched->outlet.fd);
  adopt_handle(program, &watched->watcher);
  uv_poll_start(&watched->watcher, UV_READABLE, on_outlet_ready);
  if (watched->outlet.is_terminal)
    uv_timer_start(&program->mirror, on_mirror, MIRROR_MS, MIRROR_MS);
  return &watched->outlet;
}

static bool streams_are_one(void) {
  struct stat errors;
  return fstat(STDERR_FILENO, &errors) == 0 && files_share_stream(&errors, STDOUT_FILENO);
}

/* Returns the descriptor that the program is to write to, or -1 for /dev/null. */
static int output_for(struct program *program, uv_loop_t *uv, int stream, GError **error) {
  if (*error)
    return -1;
  bool passes_on = !program->has_own_group;
  if (passes_on && (fcntl(stream, F_GETFL) & O_ACCMODE) == O_RDONLY) /* it was closed */
    return -1;
  /* Two outlets to one place would lose the order between them. */
  bool shares = passes_on && stream == STDERR_FILENO && program->outlets[0].outlet.stream &&
                streams_are_one();
  struct outlet *outlet =
      shares ? &program->outlets[0].outlet : open_outlet(program, uv, stream, error);
  struct probe_settings *settings = &program->channel->settings;
  if (!outlet->stream || fstat(outlet->program_fd, &settings->outlets[stream - STDOUT_FILENO]) != 0)
    return -1;
  if (passes_on)
    g_snprintf(settings->outlet_paths[stream - STDOUT_FILENO], sizeof *settings->outlet_paths,
               "/proc/%d/fd/%d", getpid(), outlet->program_fd);
  /* Only a probe can record what goes to loopscope's own. */
  return fcntl(passes_on && !program->is_command ? stream : outlet->program_fd, F_DUPFD_CLOEXEC, 0);
}

/* Returns the mask as it was. */
static sigset_t block_signals(void) {
  sigset_t all;
  sigset_t mask;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &mask);
  return mask;
}

static bool spawn(struct program *program, uv_loop_t *uv, const struct command *command,
                  const int fds[4], GError **error) {
  uv_stdio_container_t stdio[CHANNEL_FD + 1] = {0};
  for (int i = 0; i < 4; i++)
    stdio[i < 3 ? i : CHANNEL_FD] =
        (uv_stdio_container_t){.flags = fds[i] < 0 ? UV_IGNORE : UV_INHERIT_FD, .data.fd = fds[i]};
  g_auto(GStrv) arguments = g_strv_builder_end(command->arguments);
  program->name = g_strdup(arguments[0]);
  uv_process_options_t options = {.exit_cb = on_exit_of_program,
                                  .file = arguments[0],
                                  .args = arguments,
                                  .env = command->environment,
                                  .flags = program->has_own_group ? UV_PROCESS_DETACHED : 0,
                                  .stdio_count =
                                      program->is_command ? STDERR_FILENO + 1 : G_N_ELEMENTS(stdio),
                                  .stdio = stdio};
  sigset_t mask = block_signals(); /* until they can be passed on */
  uint64_t own_mark = family_swap_mark(program->warden.mark);
  int status = uv_spawn(uv, &program->process, &options);
  family_swap_mark(own_mark);
  adopt_handle(program, &program->process);
  program->is_running = status == 0;
  if (status != 0)
    close_handle(&program->process);
  else if (!program->has_own_group)
    forward_start(program->process.pid, &program->warden);
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return status == 0 || fail(error, "cannot run %s: %s", options.file, uv_strerror(status));
}

static struct program *new_program(uv_loop_t *uv, int channel_fd, GError **error) {
  struct channel *channel = channel_map(channel_fd, true);
  if (!channel) {
    fail(error, "cannot make a file in %s: %s", g_get_tmp_dir(), g_strerror(errno));
    return NULL;
  }
  struct program *program = g_new0(struct program, 1);
  program->channel = channel;
  program->channel_fd = fcntl(channel_fd, F_DUPFD_CLOEXEC, 0);
  uv_async_init(uv, &program->doorbell, on_doorbell);
  adopt_handle(program, &program->doorbell);
  uv_timer_init(uv, &program->linger);
  adopt_handle(program, &program->linger);
  uv_timer_init(uv, &program->mirror);
  adopt_handle(program, &program->mirror);
  sigset_t mask = block_signals(); /* so that handlers run on one thread */
  if (uv_thread_create(&program->doorkeeper, keep_door, program) != 0)
    g_error("cannot start a thread");
  pthread_sigmask(SIG_SETMASK, &mask, NULL);
  return program;
}

/* A command has no probe of its own, so the session starts the first loop for it. */
static void set_up_channel(struct program *program, const struct launch *launch,
                           const struct target *target) {
  struct channel *channel = program->channel;
  program->is_command = target->kind == TARGET_COMMAND;
  channel->loop_count = program->is_command;
  channel->started_us = g_get_monotonic_time();
  channel->settings = launch_probe_settings(launch, target);
  g_snprintf(channel->settings.channel_path, sizeof channel->settings.channel_path,
             "/proc/%d/fd/%d", getpid(), program->channel_fd);
}

struct program *program_start(uv_loop_t *uv, const struct target *target,
                              const struct launch *launch, struct program_listener listener,
                              GError **error) {
  g_auto(command_t) command = {0};
  int fds[4] = {-1, -1, -1, files_open_temporary(error)};
  struct program *program = fds[3] < 0 ? NULL : new_program(uv, fds[3], error);
  if (program) {
    program->listener = listener;
    program->has_own_group = !launch->owns_terminal;
    set_up_channel(program, launch, target);
    if (!launch_command(launch, target, CHANNEL_FD, program->channel->settings.channel_path,
                        &command, error))
      g_clear_pointer(&program, program_close);
  }
  if (program) {
    fds[0] = input_for(program, target, launch, error);
    fds[1] = output_for(program, uv, STDOUT_FILENO, error);
    fds[2] = output_for(program, uv, STDERR_FILENO, error);
    if (*error || !warden_start(&program->warden, launch->owns_terminal, error) ||
        !spawn(program, uv, &command, fds, error))
      g_clear_pointer(&program, program_close);
  }
  for (size_t i = 0; i < G_N_ELEMENTS(fds); i++)
    if (fds[i] >= 0)
      close(fds[i]);
  return program;
}
