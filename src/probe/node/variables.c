#include "probe/node/variables.h"

#include "probe/loop/recorder.h"
#include "probe/node/values.h"
#include "probe/process/tuples.h"
#include "probe/v8/identities.h"

enum { MOST_IN_A_CALLER = 32 };

struct variable {
  uint32_t number;
  uint32_t value, detail;
  uint64_t last_look; /* 0 before the first */
};

struct variables {
  uint32_t count;
  GHashTable *bindings; /* tuple → number */
  uint64_t look;
  napi_value last_context; /* held until it has been looked back at */
  const struct layout *last_layout;
};

void variables_start(void) {
  isolate->variables = g_new(struct variables, 1);
  *isolate->variables = (struct variables){.bindings = tuples_new(), .look = 1};
}

static struct variable *known_variable(const struct sighting *sighting) {
  return g_hash_table_lookup(sighting->store,
                             TUPLE((uintptr_t)sighting->name, (uintptr_t)sighting->slot));
}

static struct variable *new_variable(const struct sighting *sighting, const char *name) {
  struct variable *variable = g_new(struct variable, 1);
  *variable = (struct variable){.number = ++isolate->variables->count};
  tuples_insert(sighting->store, TUPLE((uintptr_t)sighting->name, (uintptr_t)sighting->slot),
                variable);
  record(&(struct event){.type = EVENT_VARIABLE, .text = name, .text_length = strlen(name)});
  return variable;
}

static void look_at(struct variable *variable, const struct sighting *sighting) {
  uint64_t look = isolate->variables->look;
  if (variable->last_look == look)
    return;
  HANDLE_SCOPE;
  napi_value found = sightings_value(sighting);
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
  g_autoptr(GArray) sightings = sightings_outside(variables->last_context, variables->last_layout);
  for (guint i = 0; i < sightings->len; i++) {
    const struct sighting *sighting = &g_array_index(sightings, struct sighting, i);
    struct variable *variable = known_variable(sighting);
    if (variable && variable->last_look + 1 == variables->look)
      look_at(variable, sighting);
  }
  js_release(&variables->last_context);
}

void variables_look_back(void) {
  struct variables *variables = isolate->variables;
  if (!variables->last_context)
    return;
  HANDLE_SCOPE;
  variables->look++;
  if (values_can_be_taken())
    look_at_last_context();
  js_release(&variables->last_context);
}

void variables_look_away(void) {
  variables_look_back();
  isolate->variables->look++;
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
static uint32_t read_frame(const struct frame_to_read *frame, guint most, uint32_t rest) {
  HANDLE_SCOPE;
  bool is_partial;
  g_autoptr(GArray) visible = sightings_from(frame, most, &is_partial);
  if (is_partial)
    rest = bind(0, BOUND_OMITTED, rest);
  for (guint i = visible->len; i-- > 0;) {
    const struct sighting *sighting = &g_array_index(visible, struct sighting, i);
    struct variable *variable = sighting->name ? known_variable(sighting) : NULL;
    const char *name =
        variable || !sighting->name || !frame->layout->map
            ? sighting->name
            : maps_variable_name(frame->layout->map, frame->layout->position, sighting->name);
    if (!name) {
      rest = sighting->bound_as == BOUND_ARGUMENT && !sighting->name ? bind(0, BOUND_ARGUMENT, rest)
                                                                     : rest;
      continue;
    }
    variable = variable ? variable : new_variable(sighting, name);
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
  js_release(&variables->last_context);
  uint32_t binding = 0;
  for (int i = count - 1; i >= 0; i--)
    binding =
        bind(0, BOUND_FRAME,
             frames[i].layout
                 ? read_frame(&frames[i], i ? MOST_IN_A_CALLER : LAYOUT_MOST_VARIABLES, binding)
                 : bind(0, BOUND_OMITTED, binding));
  record(&(struct event){.type = EVENT_READING, .reading = {binding}});
  if (count > 0 && frames->layout && !frames->result) {
    js_hold(&variables->last_context, frames_slot(frames->frame, FRAME_CONTEXT));
    variables->last_layout = frames->layout;
  }
}
