#include "words/promise_names.h"

#include "model/promises.h"
#include "source/expressions.h"
#include "source/statements.h"
#include "source/syntax.h"

enum { MOST_CALLERS = 8, MOST_NUMBERED = 5000 }; /* numbering one means naming all before it */

struct name {
  char *text;
  uint32_t count;
};

struct cache {
  GHashTable *by_frame; /* struct promise_name */
  GHashTable *by_text;  /* struct name */
  GArray *repeats;      /* by promise, as far as they have been asked for */
};

static void free_name(gpointer name) {
  g_free(((struct name *)name)->text);
  g_free(name);
}

static void free_cache(gpointer data) {
  struct cache *cache = data;
  g_hash_table_unref(cache->by_frame);
  g_hash_table_unref(cache->by_text);
  g_array_unref(cache->repeats);
  g_free(cache);
}

static const struct cache *cache_for(const struct loop *loop) {
  struct cache *cache = g_dataset_get_data(loop, "promise names");
  if (!cache) {
    cache = g_new(struct cache, 1);
    *cache = (struct cache){g_hash_table_new_full(NULL, NULL, NULL, g_free),
                            g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_name),
                            g_array_set_size(g_array_new(false, true, sizeof(uint32_t)), 1)};
    g_dataset_set_data_full(loop, "promise names", cache, free_cache);
  }
  return cache;
}

/* V8's built-in functions have no frames, so the caller may be calling `map` and not this one. */
static bool is_called_by_name(const struct loop *loop, uint32_t frame) {
  uint32_t caller = loop_frame(loop, frame)->caller;
  const struct site *call = loop_site_of_frame(loop, caller);
  if (!call->source || loop_frame(loop, caller)->is_call)
    return false;
  g_autofree char *callee = syntax_callee(call->source, site_offset(call));
  return g_strcmp0(callee, loop_site_of_frame(loop, frame)->function) == 0;
}

static char *name_call(const struct site *site) {
  static const char *const methods[] = {"then", "catch", "finally", NULL};
  static const char *const combinators[] = {"all", "race", "any", "allSettled", NULL};
  g_autofree char *callee = syntax_callee(site->source, site_offset(site));
  if (callee && g_strv_contains(methods, callee))
    return g_strdup_printf("%s, line %u", callee, site_shown_line(site));
  if (callee && g_strv_contains(combinators, callee))
    return g_strconcat("Promise.", callee, NULL);
  if (callee && syntax_is_word(site->source, site_offset(site), "new"))
    return g_strdup_printf("new %s, line %u", callee, site_shown_line(site));
  char *import = expressions_import(site->source, site_offset(site));
  return import ? import : syntax_call(site->source, site_offset(site));
}

/* Follows the promise out through the functions that return it. Moves `frame` to where it stops. */
static char *name_own(const struct loop *loop, uint32_t *frame, bool is_async_call) {
  for (int i = 0; i < MOST_CALLERS; i++, is_async_call = false) {
    const struct site *site = loop_site_of_frame(loop, *frame);
    bool is_handed_out =
        is_async_call || (expressions_is_returned(site->source, site_offset(site)) &&
                          !statements_is_in_async_function(site->source, site_offset(site)));
    if (!is_handed_out || !is_called_by_name(loop, *frame))
      break;
    *frame = loop_frame(loop, *frame)->caller;
  }
  const struct site *site = loop_site_of_frame(loop, *frame);
  if (is_async_call)
    return *site->function ? g_strconcat(site->function, "()", NULL)
                           : g_strdup_printf("async function, line %u", site_shown_line(site));
  char *variable = expressions_assigned_to(site->source, site_offset(site));
  return variable ? variable : name_call(site);
}

static char *name_foreign(const struct loop *loop, const struct promise *promise) {
  const struct frame *frame = loop_frame(loop, loop_moment(loop, promise->made)->frame);
  const struct site *site = loop_site(loop, frame->site);
  return (frame->is_call ? expressions_receiver : expressions_awaited)(site->source,
                                                                       site_offset(site));
}

struct promise_name promise_name(const struct loop *loop, uint32_t number) {
  const struct cache *cache = cache_for(loop);
  const struct promise *promise = loop_promise(loop, number);
  gpointer key =
      GSIZE_TO_POINTER((gsize)loop_moment(loop, promise->made)->frame * 2 + promise->is_foreign);
  const struct promise_name *known = g_hash_table_lookup(cache->by_frame, key);
  if (known)
    return *known;
  uint32_t frame = promises_frame(loop, number);
  g_autofree char *text = !loop_site_of_frame(loop, frame)->source ? NULL
                          : promise->is_foreign
                              ? name_foreign(loop, promise)
                              : name_own(loop, &frame, promises_is_of_async_call(loop, number));
  text =
      text ? text
           : g_strdup_printf("promise, line %u", site_shown_line(loop_site_of_frame(loop, frame)));
  struct name *name = g_hash_table_lookup(cache->by_text, text);
  if (!name) {
    name = g_memdup2(&(struct name){g_steal_pointer(&text), 0}, sizeof *name);
    g_hash_table_insert(cache->by_text, name->text, name);
  }
  struct promise_name found = {name->text, loop_frame(loop, frame)->site};
  g_hash_table_insert(cache->by_frame, key, g_memdup2(&found, sizeof found));
  return found;
}

static uint32_t repeat_of(const struct loop *loop, uint32_t promise) {
  const struct cache *cache = cache_for(loop);
  while (cache->repeats->len <= promise) {
    uint32_t each = cache->repeats->len;
    struct name *name = promises_is_shown(loop, each)
                            ? g_hash_table_lookup(cache->by_text, promise_name(loop, each).text)
                            : NULL;
    uint32_t repeat = name ? ++name->count : 0;
    g_array_append_val(cache->repeats, repeat);
  }
  return g_array_index(cache->repeats, uint32_t, promise);
}

struct label promise_label(const struct loop *loop, uint32_t promise) {
  if (!promises_is_shown(loop, promise))
    return label_format("its promise");
  uint32_t repeat = promise <= MOST_NUMBERED ? repeat_of(loop, promise) : 0;
  const char *text = promise_name(loop, promise).text;
  return repeat > 1 ? label_format("%s #%u", text, repeat) : label_format("%s", text);
}

struct label promise_outcome(const struct loop *loop, uint32_t number) {
  const struct promise *promise = loop_promise(loop, number);
  const char *value = loop_value(loop, promise->value);
  return label_format("%s%s%s", promise_state_name(promise->state), value ? " with " : "",
                      value ? value : "");
}
