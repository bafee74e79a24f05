#include "probe/output.h"

#include "probe/interpose.h"
#include "probe/probe.h"
#include "probe/recorder.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

enum { LARGEST_PIECE = 1 << 20, CHILD_NAPS = 200, CHILD_NAP_US = 100 };

static struct stream {
  struct stat identity;
  int alias; /* libuv reopens a terminal, and writes to the new descriptor */
} streams[STDERR_FILENO + 1];

static atomic_bool has_children;

static bool is_stream(const struct stat *file, int fd) {
  return file->st_dev == streams[fd].identity.st_dev && file->st_ino == streams[fd].identity.st_ino;
}

/* STDOUT_FILENO or STDERR_FILENO if `fd` leads where that did at the start; otherwise 0. */
static int stream_of(int fd) {
  struct stat file;
  if (!probe_is_active() || fstat(fd, &file) != 0)
    return 0;
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if ((fd == stream || fd == streams[stream].alias) && is_stream(&file, stream))
      return stream;
  /* /dev/stdout, opened by name. Another /dev/null is not the program's output. */
  for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
    if (!S_ISCHR(file.st_mode) && is_stream(&file, stream))
      return stream;
  return 0;
}

void output_expect_children(void) {
  has_children = true;
}

void output_await_children(void) {
  if (!has_children || !probe_settings()->swallow_output)
    return;
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    int unread = 0;
    /* Bounded, since a child may never stop printing. */
    for (int nap = 0; nap < CHILD_NAPS && ioctl(fd, FIONREAD, &unread) == 0 && unread > 0; nap++)
      g_usleep(CHILD_NAP_US);
  }
}

static void record_output(int stream, const struct iovec *parts, size_t length, bool sample) {
  struct event event = {.type = EVENT_OUTPUT, .output = {.fd = (uint32_t)stream}};
  bool entered = probe_enter();
  if (entered) {
    output_await_children();
    if (sample) {
      probe_catch_up();
      event.output.frame = probe_runtime()->sample_stack();
    }
    record_claim(0, ENTRY_FUNCTION);
  }
  event.output.is_background = !entered || recorder_running() == 0;
  for (; length > 0; parts++) {
    size_t part_length = MIN(parts->iov_len, length);
    for (size_t start = 0; start < part_length; start += LARGEST_PIECE) {
      event.text = (const char *)parts->iov_base + start;
      event.text_length = MIN(part_length - start, LARGEST_PIECE);
      record(&event);
    }
    length -= part_length;
  }
  if (entered)
    probe_leave();
}

static ssize_t write_stream(int stream, int fd, const struct iovec *parts, int count, bool sample) {
  ssize_t length = 0;
  if (probe_settings()->swallow_output) {
    for (int i = 0; i < count; i++)
      length += (ssize_t)parts[i].iov_len;
  } else {
    length = REAL(writev)(fd, parts, count);
  }
  if (length > 0)
    record_output(stream, parts, (size_t)length, sample);
  return length;
}

EXPORTED ssize_t writev(int fd, const struct iovec *parts, int count) {
  int stream = stream_of(fd);
  return stream ? write_stream(stream, fd, parts, count, true) : REAL(writev)(fd, parts, count);
}

EXPORTED ssize_t write(int fd, const void *bytes, size_t length) {
  int stream = stream_of(fd);
  return stream ? write_stream(stream, fd, &(struct iovec){(void *)bytes, length}, 1, true)
                : REAL(write)(fd, bytes, length);
}

EXPORTED int dup3(int from, int to, int flags) {
  if (to == STDOUT_FILENO || to == STDERR_FILENO)
    streams[to].alias = from;
  return REAL(dup3)(from, to, flags);
}

static ssize_t write_for_stdio(void *cookie, const char *bytes, size_t length) {
  int fd = GPOINTER_TO_INT(cookie);
  int stream = stream_of(fd);
  /* V8 prints with stdio in the middle of a collection, when it cannot be asked for a stack. */
  bool sample = probe_runtime()->start_flags & START_ENGINE;
  size_t done = 0;
  while (done < length) {
    struct iovec rest = {(void *)(bytes + done), length - done};
    ssize_t count = stream ? write_stream(stream, fd, &rest, 1, sample) : writev(fd, &rest, 1);
    if (count < 0 && errno != EINTR)
      break;
    done += (size_t)MAX(count, 0);
  }
  return (ssize_t)done;
}

/* glibc's stdio calls write in a way that cannot be interposed, so its streams are replaced.
 * Unbuffered, each printf is recorded in the step that made it. */
static FILE *watched_stdio(FILE *original) {
  int fd = fileno(original);
  FILE *file =
      fopencookie(GINT_TO_POINTER(fd), "w", (cookie_io_functions_t){.write = write_for_stdio});
  if (!file)
    return original;
  fflush(original);
  setvbuf(file, NULL, _IONBF, 0);
  file->_fileno = fd; /* for isatty(fileno(stdout)) */
  return file;
}

void output_start(void) {
  for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
    fstat(fd, &streams[fd].identity);
    streams[fd].alias = fd;
  }
  stdout = watched_stdio(stdout);
  stderr = watched_stdio(stderr);
}
