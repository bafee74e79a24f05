/* Reads a recording a slice at a time, so that keys are served while it loads. */
#ifndef SESSION_LOADER_H
#define SESSION_LOADER_H

#include <glib.h>
#include <stdint.h>
#include <uv.h>

struct loader_listener {
  void (*on_block)(void *data, const uint8_t *bytes, size_t length);
  /* There are no more blocks. `error` is NULL if the file has simply ended. */
  void (*on_end)(void *data, const GError *error);
  void (*on_slice_done)(void *data);
  void *data;
};

struct loader;

struct loader *loader_start(uv_loop_t *uv, const char *path, struct loader_listener listener,
                            GError **error);
uint32_t loader_version(const struct loader *loader);

/* The listener hears only the end of the present slice, and libuv frees the rest. */
void loader_close(struct loader *loader);

#endif
