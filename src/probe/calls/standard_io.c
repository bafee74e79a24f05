/* glibc's stdio calls write in a way that cannot be interposed. But it reaches both its buffer and
 * its descriptor through tables that it exports, and there the probe puts itself. */
#include "probe/calls/standard_io.h"

#include "probe/calls/output.h"
#include "probe/loop/gate.h"
#include "probe/loop/watch.h"
#include "probe/process/streams.h"

#include <dlfcn.h>
#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <stdio_ext.h>
#include <sys/mman.h>
#include <unistd.h>

enum { TABLE_ENTRIES = 21 };

struct standard_io {
  ssize_t (*real_write)(FILE *file, const void *bytes, ssize_t length);
  size_t (*real_put)(FILE *file, const void *bytes, size_t length);
  /* V8 prints with stdio in the middle of a collection, when it cannot be asked for a stack. */
  bool can_sample_stack;
  /* Of stdout and stderr. They are guarded by the lock of the FILE. */
  struct buffer {
    size_t recorded; /* of the bytes that wait in it */
    uint32_t frame;  /* that printed the last of those */
  } buffers[2];
};

static bool is_standard(const FILE *file) {
  return file == stdout || file == stderr;
}

static struct buffer *buffer_of(const FILE *standard) {
  return &process.standard_io->buffers[standard == stderr];
}

static ssize_t write_for_stdio(FILE *file, const void *bytes, ssize_t length) {
  int fd = fileno_unlocked(file);
  int stream = process.is_active ? streams_find(fd) : 0;
  struct buffer *buffer = is_standard(file) ? buffer_of(file) : &(struct buffer){0};
  size_t recorded = MIN(buffer->recorded, (size_t)length);
  buffer->recorded -= recorded;
  if (!stream)
    return process.standard_io->real_write(file, bytes, length);
  ssize_t done = 0;
  while (done < length) {
    struct iovec rest = {(char *)bytes + done, (size_t)(length - done)};
    ssize_t count = output_write(
        stream, (struct output){fd, &rest, 1, recorded, process.standard_io->can_sample_stack});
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
  return is_standard(file) && file->_mode <= 0 && __fpending(file) > buffer_of(file)->recorded;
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
  size_t count = process.standard_io->real_put(file, bytes, length);
  if (has_unrecorded(file) && process.is_active && !gate_is_in_signal_handler() &&
      gate_enter_and_catch_up()) {
    buffer_of(file)->frame = watch->adapter->sample_stack();
    record_buffer(file);
    gate_leave();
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
    buffer_of(files[i])->frame = 0;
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

void standard_io_start(bool is_programs) {
  struct standard_io *io = process.standard_io = g_new(struct standard_io, 1);
  *io = (struct standard_io){.real_write = dlsym(RTLD_NEXT, "_IO_file_write"),
                             .real_put = dlsym(RTLD_NEXT, "_IO_file_xsputn"),
                             .can_sample_stack = is_programs};
  if (!replace_entry("_IO_file_jumps", io->real_write, write_for_stdio) ||
      !replace_entry("_IO_wfile_jumps", io->real_write, write_for_stdio) ||
      (is_programs && !replace_entry("_IO_file_jumps", io->real_put, put_for_stdio)))
    process_refuse("its libc keeps stdio in a way that loopscope does not know");
  /* What is shown on a screen is buffered as for a terminal. */
  if (is_programs && process_swallows_output())
    setvbuf(stdout, NULL, _IOLBF, 0);
}
