#include "session/loader.h"

#include "base/failure.h"
#include "trace/recording.h"

#include <errno.h>

enum { BYTES_PER_SLICE = 128 << 10 }; /* a few milliseconds' worth */

struct loader {
  uv_idle_t idle;
  struct loader_listener listener;
  FILE *file; /* NULL once it is closed */
  uint32_t version;
};

static void load_slice(uv_idle_t *idle) {
  struct loader *loader = idle->data;
  const struct loader_listener *listener = &loader->listener;
  uint8_t block[RECORDING_MAX_BLOCK];
  for (size_t loaded = 0; loaded < BYTES_PER_SLICE && loader->file;) {
    g_autoptr(GError) error = NULL;
    ptrdiff_t length = recording_read_block(loader->file, block, &error);
    if (length <= 0) {
      listener->on_end(listener->data, error);
      break;
    }
    listener->on_block(listener->data, block, (size_t)length);
    loaded += (size_t)length;
  }
  listener->on_slice_done(listener->data);
}

struct loader *loader_start(uv_loop_t *uv, const char *path, struct loader_listener listener,
                            GError **error) {
  FILE *file = fopen(path, "rbe");
  if (!file) {
    fail(error, "cannot open %s: %s", path, g_strerror(errno));
    return NULL;
  }
  uint32_t version = recording_read_header(file, error);
  if (version == 0) {
    fclose(file);
    return NULL;
  }
  struct loader *loader = g_new(struct loader, 1);
  *loader = (struct loader){.listener = listener, .file = file, .version = version};
  uv_idle_init(uv, &loader->idle);
  loader->idle.data = loader;
  uv_idle_start(&loader->idle, load_slice);
  return loader;
}

uint32_t loader_version(const struct loader *loader) {
  return loader->version;
}

static void free_loader(uv_handle_t *idle) {
  g_free(idle->data);
}

void loader_close(struct loader *loader) {
  g_clear_pointer(&loader->file, fclose);
  uv_close((uv_handle_t *)&loader->idle, free_loader);
}
