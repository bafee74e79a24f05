#include "probe/node/variables.h"

#include "probe/loop/recorder.h"
#include "probe/node/values.h"
#include "probe/process/tuples.h"
#include "probe/v8/identities.h"

enum { MOST_IN_A_FRAME = 200, SLOT_OF_NONE = -1 };

struct variable {
  uint32_t number;
  uint32_t value, detail;
  uint64_t last_look; /* 0 before the first */
};

/* One that a frame can see. */
struct sighting {
  const char *name;
  enum bound_as bound_as;
  GHashTable *store;
  int slot;
  enum { FROM_HANDLE, FROM_CONTEXT, FROM_MODULE, FROM_GLOBAL } way;
  napi_value handle; /* its value, which is NULL if it has none yet; or else its context */
  napi_value key;
};

struct context_store {
  GHashTable *variables;
  GPtrArray *names; /* as contexts_list gives them */
};

struct variables {
  uint32_t count;
  GHashTable *bindings; /* tuple → number */
  uint64_t look;
  napi_value last_context; /* held until it has been looked back at */
  const struct layout *last_layout;
  GHashTable *globals;
  GHashTable *names_met; /* in the frame that is being listed */
};

GHashTable *variables_new_store(void) {
  return tuples_new_full(g_free);
}

void variables_start(void) {
  isolate->variables = g_new(struct variables, 1);
  *isolate->variables = (struct variables){.bindings = tuples_new(),
                                           .look = 1,
                                           .globals = variables_new_store(),
                                           .names_met = g_hash_table_new(NULL, NULL)};
}

static void free_context_store(gpointer data) {
  struct context_store *store = data;
  g_hash_table_unref(store->variables);
  g_ptr_array_unref(store->names);
  g_free(store);
}

static const struct context_store *store_of(napi_value context, const GArray *listed) {
  struct context_store *store = identities_get(context);
  if (store)
    return store;
  store = g_new(struct context_store, 1);
  *store = (struct context_store){variables_new_store(), g_ptr_array_new()};
  for (guint i = 0; i < listed->len; i++) {
    g_autofree char *name = js_string(g_array_index(listed, struct context_variable, i).name);
    g_ptr_array_add(store->names, (gpointer)g_intern_string(name));
  }
  identities_set(context, store, free_context_store);
  return store;
}

/* Node wraps a CommonJS module in a function that takes these. */
static bool is_wrappers(const char *name) {
  static const char *const names[] = {"exports",    "require",   "module",
                                      "__filename", "__dirname", NULL};
  return g_strv_contains(names, name);
}

static bool is_among(const GPtrArray *names, const char *name) {
  return g_ptr_array_find((GPtrArray *)names, name, NULL);
}

static void add(GArray *sightings, struct sighting sighting) {
  g_array_append_val(sightings, sighting);
}

/* Returns the outermost context. */
static napi_value list_contexts(napi_value context, GArray *sightings) {
  g_autoptr(GArray) listed = g_array_new(false, false, sizeof(struct context_variable));
  for (;; context = contexts_outer(context)) {
    bool is_outermost = !contexts_outer(context);
    contexts_list(context, g_array_set_size(listed, 0));
    const struct context_store *store = listed->len ? store_of(context, listed) : NULL;
    for (guint i = 0; i < listed->len; i++) {
      const struct context_variable *each = &g_array_index(listed, struct context_variable, i);
      const char *name = store->names->pdata[i];
      if (!strchr(".#*", *name) && !(is_outermost && is_wrappers(name)))
        add(sightings, (struct sighting){name, BOUND_OUTER, store->variables, each->slot,
                                         FROM_CONTEXT, context, each->name});
    }
    if (is_outermost)
      return context;
  }
}

/* Those that are not in the frame itself, innermost first. */
static GArray *list_outside(napi_value context, const struct layout *layout) {
  GArray *sightings = g_array_new(false, false, sizeof(struct sighting));
  napi_value outermost = list_contexts(context, sightings);
  guint in_contexts = sightings->len;
  g_autoptr(GArray) none = g_array_new(false, false, sizeof(struct context_variable));
  for (guint i = 0; i < layout->variables->len; i++) {
    const struct frame_variable *each = &g_array_index(layout->variables, struct frame_variable, i);
    bool is_listed = each->home != IN_MODULE;
    for (guint j = 0; j < in_contexts && !is_listed; j++) {
      const struct sighting *other = &g_array_index(sightings, struct sighting, j);
      is_listed = other->name == each->name && other->handle == outermost;
    }
    if (!is_listed) /* it is imported or exported */
      add(sightings,
          (struct sighting){each->name, BOUND_OUTER, store_of(outermost, none)->variables,
                            SLOT_OF_NONE, FROM_MODULE, outermost, NULL});
  }
  for (guint i = 0; layout->globals && i < layout->globals->len; i++)
    add(sightings,
        (struct sighting){layout->globals->pdata[i], BOUND_OUTER, isolate->variables->globals,
                          SLOT_OF_NONE, FROM_GLOBAL, NULL, NULL});
  return sightings;
}

static napi_value value_of(const struct sighting *sighting) {
  napi_value global;
  switch (sighting->way) {
  case FROM_CONTEXT:
    return contexts_read(sighting->handle,
                         (struct context_variable){sighting->key, sighting->slot});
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

static struct variable *known_variable(const struct sighting *sighting) {
  return g_hash_table_lookup(sighting->store,
                             TUPLE((uintptr_t)sighting->name, (uintptr_t)sighting->slot));
}

static struct variable *new_variable(const struct sighting *sighting) {
  struct variable *variable = g_new(struct variable, 1);
  *variable = (struct variable){.number = ++isolate->variables->count};
  tuples_insert(sighting->store, TUPLE((uintptr_t)sighting->name, (uintptr_t)sighting->slot),
                variable);
  record(&(struct event){
      .type = EVENT_VARIABLE, .text = sighting->name, .text_length = strlen(sighting->name)});
  return variable;
}

static void look_at(struct variable *variable, const struct sighting *sighting) {
  uint64_t look = isolate->variables->look;
  if (variable->last_look == look)
    return;
  HANDLE_SCOPE;
  napi_value found = value_of(sighting);
  uint32_t detail = 0;
  uint32_t value = found ? values_record(found, &detail) : 0;
  bool changes =
      variable->last_look &&
      (value != variable->value || (detail && variable->detail && detail != variable->detail));
  uint32_t flags = !changes ? 0 : SET_CHANGES | (variable->last_look + 1 < look ? SET_UNSEEN : 0);
  if (changes || !variable->last_look || detail != variable->detail)
    record(&(struct event){
        .type = EVENT_SET,
        .set = {variable->number, value, flags, detail,
                changes && js_is(found, napi_object) ? (uint32_t)v8.object_hash(found) : 0}});
  *variable = (struct variable){variable->number, value, detail, look};
}

static void look_at_last_context(void) {
  struct variables *variables = isolate->variables;
  if (!variables->last_context)
    return;
  g_autoptr(GArray) sightings = list_outside(variables->last_context, variables->last_layout);
  for (guint i = 0; i < sightings->len; i++) {
    const struct sighting *sighting = &g_array_index(sightings, struct sighting, i);
    struct variable *variable = known_variable(sighting);
    if (variable && variable->last_look + 1 == variables->look)
      look_at(variable, sighting);
  }
  heap_release(&variables->last_context);
}

void variables_look_back(void) {
  struct variables *variables = isolate->variables;
  if (!variables->last_context)
    return;
  HANDLE_SCOPE;
  variables->look++;
  if (values_can_be_taken())
    look_at_last_context();
  heap_release(&variables->last_context);
}

void variables_look_away(void) {
  variables_look_back();
  isolate->variables->look++;
}

static void offer(GArray *visible, struct sighting sighting) {
  if (g_hash_table_add(isolate->variables->names_met, (gpointer)sighting.name))
    add(visible, sighting);
}

static const struct sighting *find_named(const GArray *sightings, const char *name) {
  for (guint i = 0; i < sightings->len; i++)
    if (g_array_index(sightings, struct sighting, i).name == name)
      return &g_array_index(sightings, struct sighting, i);
  return NULL;
}

static void list_own(const struct frame_to_read *frame, const GArray *outside, GArray *visible) {
  const struct layout *layout = frame->layout;
  guint first_argument = visible->len;
  for (guint i = 0; i < layout->parameters->len; i++)
    add(visible, (struct sighting){.bound_as = BOUND_ARGUMENT});
  for (guint i = 0; i < layout->variables->len; i++) {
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
    else if (g_hash_table_add(isolate->variables->names_met, (gpointer)sighting.name))
      g_array_index(visible, struct sighting, first_argument + index) = sighting;
  }
}

/* An inner arrow's use of it moves `this` to the function's context. */
static void list_this(const struct frame_to_read *frame, const GArray *outside, GArray *visible) {
  const char *name = g_intern_static_string("this");
  const struct sighting *outer = find_named(outside, name);
  struct sighting sighting = {
      .name = name, .store = frame->store, .handle = frames_slot(frame->frame, FRAME_RECEIVER)};
  bool is_unbound = heap_is_hole(heap_word_of(sighting.handle));
  if (outer && (frame->layout->has_outer_this || is_unbound))
    sighting = *outer;
  sighting.bound_as = BOUND_THIS;
  if (frame->layout->has_own_this || (frame->layout->has_outer_this && outer))
    add(visible, sighting);
  g_hash_table_add(isolate->variables->names_met, (gpointer)name);
}

static uint32_t bind(uint32_t variable, enum bound_as bound_as, uint32_t rest) {
  GHashTable *bindings = isolate->variables->bindings;
  uint32_t number =
      GPOINTER_TO_UINT(g_hash_table_lookup(bindings, TUPLE(variable, bound_as, rest)));
  if (number != 0)
    return number;
  number = g_hash_table_size(bindings) + 1;
  tuples_insert(bindings, TUPLE(variable, bound_as, rest), GUINT_TO_POINTER(number));
  record(&(struct event){.type = EVENT_BINDING, .binding = {variable, bound_as, rest}});
  return number;
}

/* Returns the frame's bindings, in front of `rest`. */
static uint32_t read_frame(const struct frame_to_read *frame, uint32_t rest) {
  HANDLE_SCOPE;
  g_autoptr(GArray) outside = list_outside(frames_slot(frame->frame, FRAME_CONTEXT), frame->layout);
  g_autoptr(GArray) visible = g_array_new(false, false, sizeof(struct sighting));
  g_hash_table_remove_all(isolate->variables->names_met);
  if (frame->result && !frame->layout->is_top_level)
    add(visible, (struct sighting){.name = g_intern_static_string("return"),
                                   .bound_as = BOUND_RESULT,
                                   .store = frame->store,
                                   .handle = frame->result});
  for (guint i = 0; i < frame->layout->misplaced->len; i++)
    g_hash_table_add(isolate->variables->names_met, frame->layout->misplaced->pdata[i]);
  list_this(frame, outside, visible);
  list_own(frame, outside, visible);
  if (frame->layout->own_name)
    offer(visible, (struct sighting){.name = frame->layout->own_name,
                                     .bound_as = BOUND_LOCAL,
                                     .store = frame->store,
                                     .slot = FRAME_FUNCTION,
                                     .handle = frames_slot(frame->frame, FRAME_FUNCTION)});
  for (guint i = 0; i < outside->len; i++) {
    struct sighting sighting = g_array_index(outside, struct sighting, i);
    GHashTable *mentions = frame->layout->mentions;
    sighting.bound_as =
        !mentions || g_hash_table_contains(mentions, sighting.name) ? BOUND_OUTER : BOUND_UNUSED;
    offer(visible, sighting);
  }

  if (visible->len > MOST_IN_A_FRAME || frame->layout->misplaced->len > 0)
    rest = bind(0, BOUND_OMITTED, rest);
  for (guint i = MIN(visible->len, MOST_IN_A_FRAME); i-- > 0;) {
    const struct sighting *sighting = &g_array_index(visible, struct sighting, i);
    if (!sighting->name) {
      rest = bind(0, sighting->bound_as, rest);
      continue;
    }
    struct variable *variable = known_variable(sighting);
    variable = variable ? variable : new_variable(sighting);
    look_at(variable, sighting);
    rest = bind(variable->number, sighting->bound_as, rest);
  }
  return rest;
}

void variables_read(const struct frame_to_read *frames, int count) {
  struct variables *variables = isolate->variables;
  HANDLE_SCOPE;
  variables->look++;
  count = values_can_be_taken() ? count : 0;
  if (count > 0)
    look_at_last_context();
  heap_release(&variables->last_context);
  uint32_t binding = 0;
  for (int i = count - 1; i >= 0; i--)
    binding =
        bind(0, BOUND_FRAME,
             frames[i].layout ? read_frame(&frames[i], binding) : bind(0, BOUND_OMITTED, binding));
  record(&(struct event){.type = EVENT_READING, .reading = {binding}});
  if (count > 0 && !frames->result) {
    heap_hold(&variables->last_context, frames_slot(frames->frame, FRAME_CONTEXT));
    variables->last_layout = frames->layout;
  }
}
