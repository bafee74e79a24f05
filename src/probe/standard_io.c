/* glibc's stdio calls write in a way that cannot be interposed. But it reaches both its buffer and
 * its descriptor through tables that it exports, and there the probe puts itself. */
#include "probe/standard_io.h"

#include "probe/output.h"
#include "probe/probe.h"
#include "probe/streams.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TABLE_ENTRIES = 21 };

static ssize_t (*real_write)(FILE *file, const void *bytes, ssize_t length);
static size_t (*real_put)(FILE *file, const void *bytes, size_t length);

/* Of stdout and stderr. They are guarded by the lock of the FILE. */
static struct buffer {
  size_t recorded; /* of the bytes that wait in it */
  uint32_t frame;  /* that printed the last of those */
} buffers[2];

static struct buffer *buffer_of(const FILE *file) {
  return file == stdout ? &buffers[0] : file == stderr ? &buffers[1] : NULL;
}

/* V8 prints with stdio in the middle of a collection, when it cannot be asked for a stack. */
static bool can_sample_stack(void) {
  return probe_runtime()->id == RUNTIME_ENGINE;
}

static ssize_t write_for_stdio(FILE *file, const void *bytes, ssize_t length) {
  int fd = fileno_unlocked(file);
  int stream = probe_is_active() ? streams_find(fd) : 0;
  struct buffer *buffer = buffer_of(file) ? buffer_of(file) : &(struct buffer){0};
  size_t recorded = MIN(buffer->recorded, (size_t)length);
  buffer->recorded -= recorded;
  if (!stream)
    return real_write(file, bytes, length);
  ssize_t done = 0;
  while (done < length) {
    struct iovec rest = {(char *)bytes + done, (size_t)(length - done)};
    ssize_t count =
        output_write(stream, (struct output){fd, &rest, 1, recorded, can_sample_stack()});
    if (count < 0) {
      file->_flags |= _IO_ERR_SEEN;
      break;
    }
    recorded -= MIN(recorded, (size_t)count);
    done += count;
  }
  if (file->_offset >= 0)
    file->_offset += done;
  return done;
}

/* A wide stream has no bytes until it is flushed. */
static bool has_unrecorded(FILE *file) {
  return buffer_of(file) && file->_mode <= 0 && __fpending(file) > buffer_of(file)->recorded;
}

static void record_buffer(FILE *file) {
  struct buffer *buffer = buffer_of(file);
  int stream = streams_find(fileno_unlocked(file));
  if (stream)
    output_record(stream, file->_IO_write_base + buffer->recorded,
                  __fpending(file) - buffer->recorded, buffer->frame);
  buffer->recorded = __fpending(file);
}

static size_t put_for_stdio(FILE *file, const void *bytes, size_t length) {
  size_t count = real_put(file, bytes, length);
  if (has_unrecorded(file) && probe_is_active() && !probe_is_in_signal_handler() &&
      probe_enter_and_catch_up()) {
    buffer_of(file)->frame = probe_runtime()->sample_stack();
    record_buffer(file);
    probe_leave();
  }
  return count;
}

/* putchar, and the line's end that puts adds, go into the buffer unseen. */
void standard_io_record_buffered(void) {
  FILE *files[] = {stdout, stderr};
  for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
    if (ftrylockfile(files[i]) != 0)
      continue;
    if (has_unrecorded(files[i]))
      record_buffer(files[i]);
    buffers[i].frame = 0;
    funlockfile(files[i]);
  }
}

static bool replace_entry(const char *table_name, const void *real, void *replacement) {
  void **table = dlsym(RTLD_NEXT, table_name);
  for (size_t i = 0; table && real && i < TABLE_ENTRIES; i++) {
    if (table[i] != real)
      continue;
    /* The page is left writable, as in some versions it was so already. */
    uintptr_t page = (uintptr_t)&table[i] & ~((uintptr_t)getpagesize() - 1);
    if (mprotect((void *)page, 1, PROT_READ | PROT_WRITE) != 0)
      return false;
    table[i] = replacement;
    return true;
  }
  return false;
}

const char *standard_io_start(void) {
  real_write = dlsym(RTLD_NEXT, "_IO_file_write");
  real_put = dlsym(RTLD_NEXT, "_IO_file_xsputn");
  if (!replace_entry("_IO_file_jumps", real_write, write_for_stdio) ||
      !replace_entry("_IO_wfile_jumps", real_write, write_for_stdio) ||
      (can_sample_stack() && !replace_entry("_IO_file_jumps", real_put, put_for_stdio)))
    return "its libc keeps stdio in a way that loopscope does not know";
  /* What is shown on a screen is buffered as for a terminal. */
  if (can_sample_stack() && probe_settings()->swallow_output)
    setvbuf(stdout, NULL, _IOLBF, 0);
  return NULL;
}
