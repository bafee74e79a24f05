#include "session/outlet.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <uv.h>

static bool copy_size(const struct outlet *outlet) {
  struct winsize real;
  struct winsize ours;
  return ioctl(outlet->stream, TIOCGWINSZ, &real) == 0 &&
         ioctl(outlet->fd, TIOCGWINSZ, &ours) == 0 && memcmp(&real, &ours, sizeof real) != 0 &&
         ioctl(outlet->fd, TIOCSWINSZ, &real) == 0;
}

static bool open_terminal(struct outlet *outlet) {
  int flags = O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK;
  outlet->fd = posix_openpt(flags);
  if (outlet->fd < 0 || unlockpt(outlet->fd) != 0)
    return false;
  outlet->program_fd = open(ptsname(outlet->fd), flags);
  tcgetattr(outlet->stream, &outlet->mode);
  outlet->mode.c_oflag &= ~(tcflag_t)OPOST; /* the real terminal sees to that */
  copy_size(outlet);
  return tcsetattr(outlet->program_fd, TCSANOW, &outlet->mode) == 0 &&
         tcgetattr(outlet->program_fd, &outlet->mode) == 0;
}

static bool open_pipe(struct outlet *outlet) {
  uv_file ends[2];
  if (uv_pipe(ends, UV_NONBLOCK_PIPE, 0) != 0)
    return false;
  outlet->fd = ends[0];
  outlet->program_fd = ends[1];
  return true;
}

bool outlet_open(struct outlet *outlet, int stream, bool passes_on) {
  *outlet = (struct outlet){.stream = stream,
                            .fd = -1,
                            .program_fd = -1,
                            .passes_on = passes_on,
                            .is_terminal = passes_on && isatty(stream)};
  return outlet->is_terminal ? open_terminal(outlet) : open_pipe(outlet);
}

static bool is_in_foreground(const struct outlet *outlet) {
  return tcgetpgrp(outlet->stream) == getpgrp();
}

static bool is_same_mode(const struct termios *a, const struct termios *b) {
  return a->c_iflag == b->c_iflag && a->c_oflag == b->c_oflag && a->c_lflag == b->c_lflag &&
         memcmp(a->c_cc, b->c_cc, sizeof a->c_cc) == 0;
}

/* A child may set the mode through its output, as curses does, and then read its standard input. */
static void copy_mode(struct outlet *outlet) {
  struct termios mode = outlet->mode;
  struct termios real;
  tcgetattr(outlet->program_fd, &mode);
  if (is_same_mode(&mode, &outlet->mode) || !is_in_foreground(outlet) ||
      tcgetattr(outlet->stream, &real) != 0)
    return;
  outlet->mode = mode;
  mode.c_oflag |= real.c_oflag & OPOST;
  tcsetattr(outlet->stream, TCSADRAIN, &mode);
}

/* A pager takes its keys from whichever terminal is its standard error. While it waits there, even
 * a read of nothing is told to try again. */
static void pass_keys(const struct outlet *outlet) {
  char keys[256];
  struct pollfd keyboard = {.fd = outlet->stream, .events = POLLIN};
  if (read(outlet->program_fd, keys, 0) == 0 || !is_in_foreground(outlet) ||
      poll(&keyboard, 1, 0) <= 0)
    return;
  ssize_t length = read(outlet->stream, keys, sizeof keys);
  if (length > 0 && write(outlet->fd, keys, (size_t)length) < 0)
    return; /* it has gone meanwhile */
}

bool outlet_mirror(struct outlet *outlet) {
  copy_mode(outlet);
  pass_keys(outlet);
  return copy_size(outlet);
}

/* The program shares the descriptor, and may have made it non-blocking. */
bool outlet_pass_on(int fd, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t count = write(fd, bytes, length);
    if (count < 0 && errno == EAGAIN)
      poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
    else if (count < 0)
      return false;
    bytes += MAX(count, 0);
    length -= (size_t)MAX(count, 0);
  }
  return true;
}

ssize_t outlet_read(struct outlet *outlet, char *bytes, size_t size) {
  if (outlet->is_terminal)
    copy_mode(outlet);
  ssize_t length = read(outlet->fd, bytes, size);
  if (length < 0)
    return errno == EAGAIN ? -1 : 0;
  return !outlet->passes_on || outlet_pass_on(outlet->stream, bytes, (size_t)length) ? length : 0;
}

static void leave_session(void *unused) {
  (void)unused;
  setsid();
}

static void close_end(int *fd) {
  if (*fd >= 0)
    close(*fd);
  *fd = -1;
}

void outlet_hand_over(struct outlet *outlet) {
  close_end(&outlet->program_fd);
  struct pollfd state = {.fd = outlet->fd, .events = POLLIN};
  poll(&state, 1, 0);
  if (state.revents == POLLHUP)
    return;
  fcntl(outlet->fd, F_SETFL, 0);
  int destination = outlet->passes_on ? fcntl(outlet->stream, F_DUPFD_CLOEXEC, 0)
                                      : open("/dev/null", O_WRONLY | O_CLOEXEC);
  g_spawn_async_with_fds("/", (char *[]){"/bin/cat", NULL}, NULL, G_SPAWN_STDERR_TO_DEV_NULL,
                         leave_session, NULL, NULL, outlet->fd, destination, -1, NULL);
  close_end(&destination);
}

void outlet_close(struct outlet *outlet) {
  close_end(&outlet->fd);
  close_end(&outlet->program_fd);
  outlet->stream = 0;
}
