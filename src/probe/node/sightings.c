#include "probe/node/sightings.h"

#include "probe/process/tuples.h"
#include "probe/v8/identities.h"

enum { SLOT_OF_NONE = -1 };

/* What is kept for each context. */
struct members {
  GHashTable *store;
  GPtrArray *names;  /* in order */
  GHashTable *slots; /* by name; none is 0 */
};

struct sightings {
  GHashTable *globals;   /* a store */
  GHashTable *keys;      /* name → V8's one string for it, held */
  GHashTable *names_met; /* in the frame that is being listed */
};

GHashTable *sightings_new_store(void) {
  return tuples_new_full(g_free);
}

void sightings_start(void) {
  isolate->sightings = g_new(struct sightings, 1);
  *isolate->sightings = (struct sightings){sightings_new_store(), g_hash_table_new(NULL, NULL),
                                           g_hash_table_new(NULL, NULL)};
}

static void free_members(gpointer data) {
  struct members *members = data;
  g_hash_table_unref(members->store);
  g_ptr_array_unref(members->names);
  g_hash_table_unref(members->slots);
  g_free(members);
}

/* Node wraps a CommonJS module in a function that takes these. */
static bool is_wrappers(const char *name) {
  static const char *const names[] = {"exports",    "require",   "module",
                                      "__filename", "__dirname", NULL};
  return g_strv_contains(names, name);
}

static const struct members *members_of(napi_value context) {
  struct members *members = identities_get(context);
  if (members)
    return members;
  members = g_new(struct members, 1);
  *members =
      (struct members){sightings_new_store(), g_ptr_array_new(), g_hash_table_new(NULL, NULL)};
  g_autoptr(GArray) listed = g_array_new(false, false, sizeof(struct context_variable));
  contexts_list(context, listed);
  for (guint i = 0; i < listed->len; i++) {
    const struct context_variable *each = &g_array_index(listed, struct context_variable, i);
    g_autofree char *text = js_string(each->name);
    if (strchr(".#*", *text) || (is_wrappers(text) && !contexts_outer(context)))
      continue;
    gpointer name = (gpointer)g_intern_string(text);
    g_ptr_array_add(members->names, name);
    g_hash_table_insert(members->slots, name, GINT_TO_POINTER(each->slot));
    napi_value key = NULL;
    if (!g_hash_table_contains(isolate->sightings->keys, name)) {
      js_hold(&key, each->name);
      g_hash_table_insert(isolate->sightings->keys, name, key);
    }
  }
  identities_set(context, members, free_members);
  return members;
}

static bool is_among(const GPtrArray *names, const char *name) {
  return g_ptr_array_find((GPtrArray *)names, name, NULL);
}

static void add(GArray *sightings, struct sighting sighting) {
  g_array_append_val(sightings, sighting);
}

/* Returns false if it has left some out. */
static bool list_context(napi_value context, const struct layout *layout, guint most,
                         GArray *sightings) {
  const struct members *members = members_of(context);
  bool is_whole = members->names->len <= most;
  const GPtrArray *names = is_whole || !layout->mentions ? members->names : layout->mentioned;
  for (guint i = 0, taken = 0; i < names->len && taken < most; i++) {
    int slot = GPOINTER_TO_INT(g_hash_table_lookup(members->slots, names->pdata[i]));
    taken += slot != 0;
    if (slot != 0)
      add(sightings, (struct sighting){names->pdata[i], BOUND_OUTER, members->store, slot,
                                       FROM_CONTEXT, context});
  }
  return is_whole;
}

static GArray *list_outside(napi_value context, const struct layout *layout, guint most,
                            bool *is_partial) {
  GArray *sightings = g_array_new(false, false, sizeof(struct sighting));
  napi_value outermost = context;
  for (; context; context = contexts_outer(context)) {
    outermost = context;
    *is_partial |= !list_context(context, layout, most, sightings);
  }
  const struct members *members = members_of(outermost);
  for (guint i = 0; i < layout->variables->len; i++) {
    const struct frame_variable *each = &g_array_index(layout->variables, struct frame_variable, i);
    if (each->home == IN_MODULE &&
        !g_hash_table_contains(members->slots, each->name)) /* imported or exported */
      add(sightings, (struct sighting){each->name, BOUND_OUTER, members->store, SLOT_OF_NONE,
                                       FROM_MODULE, outermost});
  }
  for (guint i = 0; layout->globals && i < layout->globals->len; i++)
    add(sightings, (struct sighting){layout->globals->pdata[i], BOUND_OUTER,
                                     isolate->sightings->globals, SLOT_OF_NONE, FROM_GLOBAL, NULL});
  return sightings;
}

GArray *sightings_outside(napi_value context, const struct layout *layout) {
  return list_outside(context, layout, LAYOUT_MOST_VARIABLES, &(bool){false});
}

napi_value sightings_value(const struct sighting *sighting) {
  napi_value global;
  switch (sighting->way) {
  case FROM_CONTEXT:
    return contexts_read(
        sighting->handle,
        (struct context_variable){g_hash_table_lookup(isolate->sightings->keys, sighting->name),
                                  sighting->slot});
  case FROM_MODULE:
    return intrinsics_load_variable(sighting->handle, js_key(sighting->name));
  case FROM_GLOBAL:
    napi_get_global(isolate->env, &global);
    return js_peek(global, sighting->name);
  default:
    return sighting->handle && !heap_is_hole(heap_word_of(sighting->handle)) ? sighting->handle
                                                                             : NULL;
  }
}

static void offer(GArray *visible, struct sighting sighting) {
  if (g_hash_table_add(isolate->sightings->names_met, (gpointer)sighting.name))
    add(visible, sighting);
}

static const struct sighting *find_named(const GArray *sightings, const char *name) {
  for (guint i = 0; i < sightings->len; i++)
    if (g_array_index(sightings, struct sighting, i).name == name)
      return &g_array_index(sightings, struct sighting, i);
  return NULL;
}

static void list_own(const struct frame_to_read *frame, const GArray *outside, guint most,
                     GArray *visible) {
  const struct layout *layout = frame->layout;
  guint first_argument = visible->len;
  for (guint i = 0; i < layout->parameters->len; i++)
    add(visible, (struct sighting){.bound_as = BOUND_ARGUMENT});
  for (guint i = 0; i < layout->variables->len && visible->len <= most; i++) {
    const struct frame_variable *each = &g_array_index(layout->variables, struct frame_variable, i);
    bool is_wrapped = layout->is_top_level && each->is_outermost && is_wrappers(each->name);
    const struct sighting *elsewhere =
        each->home == IN_FRAME ? NULL : find_named(outside, each->name);
    if ((layout->is_outermost_only && !each->is_outermost) || is_wrapped ||
        (each->home == IN_MODULE && !layout->is_top_level) ||
        (each->home != IN_FRAME && !elsewhere))
      continue;
    struct sighting sighting = {.name = each->name, .store = frame->store, .slot = each->slot};
    if (elsewhere)
      sighting = *elsewhere;
    else if (!is_among(layout->pending, each->name))
      sighting.handle = frames_slot(frame->frame, each->slot);
    guint index;
    bool is_argument =
        each->is_outermost && g_ptr_array_find((GPtrArray *)layout->parameters, each->name, &index);
    sighting.bound_as = is_argument ? BOUND_ARGUMENT : BOUND_LOCAL;
    if (!is_argument)
      offer(visible, sighting);
    else if (g_hash_table_add(isolate->sightings->names_met, (gpointer)sighting.name))
      g_array_index(visible, struct sighting, first_argument + index) = sighting;
  }
}

/* An inner arrow's use of it moves `this` to the function's context. */
static void list_this(const struct frame_to_read *frame, const GArray *outside, GArray *visible) {
  const char *name = g_intern_static_string("this");
  const struct sighting *outer = find_named(outside, name);
  struct sighting sighting = {
      .name = name, .store = frame->store, .handle = frames_slot(frame->frame, FRAME_RECEIVER)};
  bool is_unbound = heap_is_hole(frame->frame[FRAME_RECEIVER]);
  if (outer && (frame->layout->has_outer_this || is_unbound))
    sighting = *outer;
  sighting.bound_as = BOUND_THIS;
  if (frame->layout->has_own_this || (frame->layout->has_outer_this && outer))
    add(visible, sighting);
  g_hash_table_add(isolate->sightings->names_met, (gpointer)name);
}

static void list_closure(const struct layout *layout, const GArray *outside, bool wants_used,
                         GArray *visible) {
  for (guint i = 0; i < outside->len; i++) {
    struct sighting sighting = g_array_index(outside, struct sighting, i);
    sighting.bound_as = wants_used ? BOUND_OUTER : BOUND_UNUSED;
    if (wants_used == (!layout->mentions || g_hash_table_contains(layout->mentions, sighting.name)))
      offer(visible, sighting);
  }
}

GArray *sightings_from(const struct frame_to_read *frame, guint most, bool *is_partial) {
  const struct layout *layout = frame->layout;
  *is_partial = layout->misplaced->len > 0 || layout->variables->len == LAYOUT_MOST_VARIABLES;
  g_autoptr(GArray) outside =
      list_outside(frames_slot(frame->frame, FRAME_CONTEXT), layout, most, is_partial);
  GArray *visible = g_array_new(false, false, sizeof(struct sighting));
  g_hash_table_remove_all(isolate->sightings->names_met);
  for (guint i = 0; i < layout->misplaced->len; i++)
    g_hash_table_add(isolate->sightings->names_met, layout->misplaced->pdata[i]);
  if (frame->result && !layout->is_top_level)
    add(visible, (struct sighting){.name = g_intern_static_string("return"),
                                   .bound_as = BOUND_RESULT,
                                   .store = frame->store,
                                   .handle = frame->result});
  list_this(frame, outside, visible);
  list_own(frame, outside, most, visible);
  if (layout->own_name)
    offer(visible, (struct sighting){.name = layout->own_name,
                                     .bound_as = BOUND_LOCAL,
                                     .store = frame->store,
                                     .slot = FRAME_FUNCTION,
                                     .handle = frames_slot(frame->frame, FRAME_FUNCTION)});
  list_closure(layout, outside, true, visible);
  list_closure(layout, outside, false, visible);
  *is_partial |= visible->len > most;
  return g_array_set_size(visible, MIN(visible->len, most));
}
