/* Node's C++ object keeps its async id as a double among a few pointers and flags, at an offset
 * that varies with the version. Read as doubles those others are all far below 1, so the id is the
 * first word that is a whole number. */
#include "probe/node/wraps.h"

#include <string.h>

enum { WORDS_SEARCHED = 12, LARGEST_WRAP = 2048 };

static bool read_id(const void *object, int word, uint64_t *async_id) {
  double number;
  memcpy(&number, (const char *)object + word * (ptrdiff_t)sizeof number, sizeof number);
  if (!(number >= 1 && number < 0x1p53) || (double)(uint64_t)number != number)
    return false;
  *async_id = (uint64_t)number;
  return true;
}

/* `data` may be an addon's, or never set. It is followed only if it leads to the start of an object
 * that the handle or request lies inside, as Node's does. */
static struct resource *resource_in(const void *wrap, const void *member) {
  uintptr_t offset = (uintptr_t)member - (uintptr_t)wrap;
  if (offset == 0 || offset > LARGEST_WRAP || offset % sizeof(void *) != 0)
    return NULL;
  uint64_t async_id;
  for (int word = 1; word < WORDS_SEARCHED; word++)
    if (read_id(wrap, word, &async_id))
      return resources_find(async_id);
  return NULL;
}

struct resource *wraps_of_handle(const uv_handle_t *handle) {
  struct resource *resource = resource_in(handle->data, handle);
  return resource && resource->step.kind == KIND_HANDLE && !resource->object ? resource : NULL;
}

/* A uv_work_t has no pointer back, but lies just behind the id in the same object. */
static struct resource *resource_around(const uv_req_t *work) {
  uint64_t async_id;
  for (int word = -1; word > -WORDS_SEARCHED; word--) {
    if (read_id(work, word, &async_id)) {
      read_id(work, word - 1, &async_id); /* if so, the first found was its trigger's id */
      return resources_find(async_id);
    }
  }
  return NULL;
}

struct resource *wraps_of_request(const uv_req_t *request) {
  struct resource *resource =
      request->type == UV_WORK ? resource_around(request) : resource_in(request->data, request);
  bool is_request =
      resource && (resource->step.kind == KIND_POOL || resource->step.kind == KIND_REQUEST);
  return is_request ? resource : NULL;
}
