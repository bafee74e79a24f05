#include "probe/v8/frames.h"

#include "probe/process/memory.h"

enum {
  GENERATOR_FUNCTION = 3,
  GENERATOR_CONTEXT,
  GENERATOR_RECEIVER,
  GENERATOR_OFFSET,
  GENERATOR_MODE,
  GENERATOR_CONTINUATION, /* negative unless it is suspended */
  GENERATOR_REGISTERS,    /* the parameters come first */
  GENERATOR_PROMISE,

  SCOPE_GLOBAL = 0,
  SCOPE_FUNCTION,
  SCOPE_WITH,
  SCOPE_CLOSURE,
  SCOPE_CATCH,
  SCOPE_BLOCK,
  SCOPE_SCRIPT,
  SCOPE_EVAL,
  SCOPE_MODULE,

  /* In V8's details of a scope. The last is set if the scope is the frame's, and has a context. */
  DETAILS_KIND = HEAP_FIRST_ELEMENT,
  DETAILS_VARIABLES,
  DETAILS_FUNCTION = DETAILS_KIND + 5,

  TRIAL_PARAMETERS = 5,
  LAST_WORD_FOR_DESCRIPTION = 5,
  DESCRIPTION_HALVES = 32,
  FIRST_MARK = 0x3A500000,
};

struct frames {
  uintptr_t return_bytecode;
  int first_register;
  /* Where a function has its shared description, and that the number of its parameters. */
  int description_word, parameters_half;
};

frame_pointer frames_stopped_at(const struct stop *stop) {
  frame_pointer frame = stop->exit_frame;
  while (frame && !heap_is_object(frame[FRAME_CONTEXT]))
    frame = chain_caller(frame);
  return frame;
}

bool frames_is_returning(const struct stop *stop) {
  return stop->bytecode == isolate->frames->return_bytecode;
}

bool frames_is_ending_async_call(const struct stop *stop) {
  frame_pointer frame = frames_is_returning(stop) ? frames_stopped_at(stop) : NULL;
  return frame && v8.is_async_function(frames_slot(frame, FRAME_FUNCTION)) &&
         !v8.is_generator_function(frames_slot(frame, FRAME_FUNCTION));
}

/* Between the fixed slots and the frame that it calls, every word is one of V8's. */
static int count_registers(frame_pointer frame, int first_register) {
  frame_pointer callee = chain_callee(frame);
  return callee ? (int)(frame + first_register - (callee + FRAME_RETURN_ADDRESS)) : 0;
}

static const uint16_t *description_of(frame_pointer frame, int word) {
  return (const uint16_t *)heap_fields(heap_fields(frame[FRAME_FUNCTION])[word]);
}

int frames_count_parameters(frame_pointer frame) {
  const struct frames *frames = isolate->frames;
  return MAX(description_of(frame, frames->description_word)[frames->parameters_half] - 1, 0);
}

/* V8 tells which variable is in which register only to a debugger that pauses, or of a suspended
 * generator. So a new generator is made to stand for the frame, with a mark in each register. It is
 * young, and so can be written to behind the collector's back. */
static napi_value generator_standing_for(frame_pointer frame, int marks) {
  napi_value registers;
  napi_create_array_with_length(isolate->env, (size_t)marks, &registers);
  for (int i = 0; i < marks; i++)
    heap_fields(heap_field(registers, HEAP_ELEMENTS))[HEAP_FIRST_ELEMENT + i] =
        heap_from_integer(FIRST_MARK + i);
  napi_value generator;
  unsigned age;
  do {
    age = heap_age();
    generator = js_call_preload("generator", 0, NULL);
  } while (generator && heap_age() != age);
  if (!generator)
    return NULL;
  uintptr_t *fields = heap_fields(heap_word_of(generator));
  fields[GENERATOR_FUNCTION] = frame[FRAME_FUNCTION];
  fields[GENERATOR_CONTEXT] = frame[FRAME_CONTEXT];
  fields[GENERATOR_OFFSET] = frame[FRAME_BYTECODE_OFFSET];
  fields[GENERATOR_REGISTERS] = heap_field(registers, HEAP_ELEMENTS);
  return generator;
}

/* It is garbage now, but the collector may yet look at it once what it names has died. */
static void discard(napi_value generator) {
  uintptr_t *fields = heap_fields(heap_word_of(generator));
  fields[GENERATOR_FUNCTION] = fields[GENERATOR_CONTEXT] = fields[GENERATOR_REGISTERS] = 0;
}

static void list_scope(napi_value scope, struct frame_variable variable, int parameters, int marks,
                       GArray *variables) {
  napi_value names = v8.own_names(scope, js_context(), V8_SKIP_SYMBOLS, V8_NAMES_AS_STRINGS);
  bool is_module = variable.home == IN_MODULE;
  for (uint32_t i = 0; i < js_length(names); i++) {
    napi_value name = js_get(names, js_integer(i));
    g_autofree char *text = js_string(name);
    napi_value value = js_get(scope, name);
    uintptr_t word = value ? heap_word_of(value) : 1;
    int64_t mark = heap_is_object(word) ? -1 : (int64_t)heap_integer(word) - FIRST_MARK;
    variable.name = g_intern_string(text);
    variable.home = mark >= 0 && mark < marks ? IN_FRAME : is_module ? IN_MODULE : IN_CONTEXT;
    variable.slot = (int)(mark < parameters ? FRAME_FIRST_ARGUMENT + mark
                                            : isolate->frames->first_register - mark + parameters);
    g_array_append_val(variables, variable);
  }
}

/* A function's own context follows its description. */
static int count_contexts_pushed(frame_pointer frame) {
  uintptr_t own = heap_fields(frame[FRAME_FUNCTION])[isolate->frames->description_word + 1];
  int count = 0;
  for (napi_value context = frames_slot(frame, FRAME_CONTEXT);
       context && heap_word_of(context) != own; context = contexts_outer(context))
    count++;
  return count;
}

/* V8 goes by the position, and takes one of the frame's contexts for each scope that needs one. A
 * class's computed key lies in the scope of the function that sets its fields, but runs outside
 * it. V8 would go on to take more contexts than there are, and crash. */
static bool list_scopes(napi_value generator, int contexts_left, int parameters, int marks,
                        GArray *variables, int *parses) {
  bool has_left_function = false;
  for (int index = 0, kind = SCOPE_BLOCK;
       kind != SCOPE_GLOBAL && kind != SCOPE_SCRIPT && kind != SCOPE_MODULE; index++) {
    napi_value details = intrinsics_scope_of_generator(generator, index);
    *parses += 1;
    if (!details)
      break;
    kind = heap_integer(heap_field(details, DETAILS_KIND));
    bool takes_context = js_is(heap_handle(heap_field(details, DETAILS_FUNCTION)), napi_function);
    contexts_left -= takes_context && kind != SCOPE_MODULE;
    if (contexts_left < 0 || (has_left_function && (takes_context || kind == SCOPE_FUNCTION)))
      return false;
    bool is_inner = kind == SCOPE_BLOCK || kind == SCOPE_CATCH;
    struct frame_variable variable = {.home = kind == SCOPE_MODULE ? IN_MODULE : IN_CONTEXT,
                                      .is_outermost = !is_inner};
    if (kind == SCOPE_MODULE || (!has_left_function && (is_inner || kind == SCOPE_FUNCTION)))
      list_scope(heap_handle(heap_field(details, DETAILS_VARIABLES)), variable, parameters, marks,
                 variables);
    has_left_function = has_left_function || (!is_inner && kind != SCOPE_WITH);
  }
  return true;
}

bool frames_list_variables(frame_pointer frame, GArray *variables, int *parses) {
  int parameters = frames_count_parameters(frame);
  int marks = parameters + count_registers(frame, isolate->frames->first_register);
  napi_value generator = chain_callee(frame) ? generator_standing_for(frame, MAX(marks, 1)) : NULL;
  if (!generator)
    return false;
  bool is_listed =
      list_scopes(generator, count_contexts_pushed(frame), parameters, marks, variables, parses);
  discard(generator);
  return is_listed;
}

napi_value frames_generator(frame_pointer frame, bool may_be_module) {
  napi_value function = frames_slot(frame, FRAME_FUNCTION);
  if (!may_be_module && !v8.is_async_function(function) && !v8.is_generator_function(function))
    return NULL;
  int first = isolate->frames->first_register;
  for (int i = 0, count = count_registers(frame, first); i < count; i++) {
    napi_value each = frames_slot(frame, first - i);
    if (!heap_is_hole(heap_word_of(each)) && v8.is_generator(each) &&
        heap_field(each, GENERATOR_FUNCTION) == heap_word_of(function) &&
        !frames_generator_is_suspended(each))
      return each;
  }
  return NULL;
}

bool frames_generator_is_suspended(napi_value generator) {
  return heap_integer(heap_field(generator, GENERATOR_CONTINUATION)) >= 0;
}

napi_value frames_promise_of_async_call(napi_value generator) {
  napi_value function = heap_handle(heap_field(generator, GENERATOR_FUNCTION));
  if (!v8.is_async_function(function) || v8.is_generator_function(function))
    return NULL;
  napi_value promise = heap_handle(heap_field(generator, GENERATOR_PROMISE));
  return v8.is_promise(promise) ? promise : NULL;
}

/* The function's length is followed by the number of its parameters, with the receiver. */
static bool find_parameter_count(frame_pointer frame, struct frames *frames) {
  for (int word = GENERATOR_FUNCTION; word <= LAST_WORD_FOR_DESCRIPTION; word++) {
    if (!heap_is_object(heap_fields(frame[FRAME_FUNCTION])[word]))
      continue;
    const uint16_t *halves = description_of(frame, word);
    for (int half = 1; half < DESCRIPTION_HALVES && memory_is_readable(&halves[half & ~3]);
         half++) {
      if (halves[half - 1] == TRIAL_PARAMETERS && halves[half] == TRIAL_PARAMETERS + 1) {
        frames->description_word = word;
        frames->parameters_half = half;
        return true;
      }
    }
  }
  return false;
}

static bool generators_are_as_expected(void) {
  napi_value generator = js_call_preload("generator", 0, NULL);
  return generator &&
         heap_field(generator, GENERATOR_FUNCTION) ==
             heap_word_of(js_preload_function("generator")) &&
         heap_field(generator, GENERATOR_CONTINUATION) == heap_from_integer(0) &&
         !heap_is_object(heap_field(generator, GENERATOR_OFFSET)) &&
         heap_is_object(heap_field(generator, GENERATOR_REGISTERS));
}

/* The trial has `given`, `own`, which is 1 more, and in its context `shared`, which is `trial`. */
static bool trial_is_read_right(frame_pointer frame) {
  g_autoptr(GArray) in_frame = g_array_new(false, false, sizeof(struct frame_variable));
  g_autoptr(GArray) in_context = g_array_new(false, false, sizeof(struct context_variable));
  frames_list_variables(frame, in_frame, &(int){0});
  int found = 0;
  for (guint i = 0; i < in_frame->len; i++) {
    const struct frame_variable *each = &g_array_index(in_frame, struct frame_variable, i);
    int expected = FRAMES_TRIAL_ARGUMENT + g_str_equal(each->name, "own");
    found += each->home == IN_FRAME && frame[each->slot] == heap_from_integer(expected);
  }
  napi_value context = frames_slot(frame, FRAME_CONTEXT);
  contexts_list(context, in_context);
  napi_value shared =
      in_context->len == 1
          ? contexts_read(context, g_array_index(in_context, struct context_variable, 0))
          : NULL;
  return found == 2 && shared && heap_word_of(shared) == frame[FRAME_FUNCTION];
}

void frames_learn(const struct stop *stop) {
  HANDLE_SCOPE;
  struct frames frames = {.return_bytecode = stop->bytecode};
  frame_pointer frame = frames_stopped_at(stop);
  if (!frame || frame[FRAME_FUNCTION] != heap_word_of(js_preload_function("trial")) ||
      frame[FRAME_FIRST_ARGUMENT] != heap_from_integer(FRAMES_TRIAL_ARGUMENT))
    return;
  /* `own` is in the first register, before which some versions have one more fixed slot. */
  for (int slot = FRAME_BYTECODE_OFFSET - 2; slot < FRAME_BYTECODE_OFFSET; slot++)
    if (frame[slot] == heap_from_integer(FRAMES_TRIAL_ARGUMENT + 1))
      frames.first_register = slot;
  if (!frames.first_register || !find_parameter_count(frame, &frames) ||
      !generators_are_as_expected() || !intrinsics_start())
    return;
  isolate->frames = g_memdup2(&frames, sizeof frames);
  if (!trial_is_read_right(frame))
    g_clear_pointer(&isolate->frames, g_free);
}
