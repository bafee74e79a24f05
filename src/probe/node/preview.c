// NOLINTBEGIN(misc-no-recursion): a value's parts are values, down to DEEPEST
#include "probe/node/preview.h"

#include "probe/node/primitives.h"
#include "probe/v8/identities.h"

#include <math.h>
#include <string.h>
#include <time.h>

enum {
  DEEPEST = 4,
  LONGEST_NAME = 40,
  MOST_LISTED_AGAIN = 2000, /* V8 lists all of an object's keys or none */
  MOST_HOLES_COUNTED = 1000,
};

static const struct bounds {
  size_t room, longest_string;
  int depth;
} extents[] = {
    [EXTENT_PREVIEW] = {.room = 72, .longest_string = 60, .depth = 3},
    [EXTENT_DETAIL] = {.room = 1500, .longest_string = 400, .depth = DEEPEST},
};

struct writer {
  GString *out;
  enum extent extent;
  size_t end; /* no part is begun beyond this */
  bool is_whole;
  int depth;
  napi_value open[DEEPEST];
};

/* The parts of one object, as they are written. */
struct parts {
  napi_value object, list;
  size_t count;
  /* Returns how many parts it has dealt with. */
  size_t (*write)(struct writer *writer, const struct parts *parts, size_t index);
  const char *brackets;
};

static void write_value(struct writer *writer, napi_value value);

static void put(struct writer *writer, const char *text) {
  g_string_append(writer->out, text);
}

static void put_bare(struct writer *writer, napi_value string, size_t room) {
  writer->is_whole &= primitives_write_bare(writer->out, string, room);
}

static napi_value descriptor_of(napi_value object, napi_value name) {
  napi_value descriptor = name ? v8.own_descriptor(object, js_context(), name) : NULL;
  return js_is(descriptor, napi_object) ? descriptor : NULL;
}

static napi_value prototype_of(napi_value object) {
  napi_value prototype = NULL;
  napi_get_prototype(isolate->env, object, &prototype);
  return prototype;
}

/* A descriptor inherits from Object.prototype, which the program can add to. */
static napi_value field_of(napi_value descriptor, const char *literal) {
  bool is_own = false;
  napi_has_own_property(isolate->env, descriptor, js_key(literal), &is_own);
  return is_own ? js_get_named(descriptor, literal) : NULL;
}

static void write_described(struct writer *writer, napi_value descriptor) {
  napi_value value = field_of(descriptor, "value");
  if (value) {
    write_value(writer, value);
    return;
  }
  bool gets = js_is(field_of(descriptor, "get"), napi_function);
  bool sets = js_is(field_of(descriptor, "set"), napi_function);
  put(writer, gets && sets ? "[Getter/Setter]"
              : gets       ? "[Getter]"
              : sets       ? "[Setter]"
                           : "undefined");
}

static size_t write_property(struct writer *writer, const struct parts *parts, size_t index) {
  napi_value name = js_get(parts->list, js_integer((uint32_t)index));
  writer->is_whole &= primitives_write_key(writer->out, name, LONGEST_NAME);
  put(writer, ": ");
  write_described(writer, descriptor_of(parts->object, name));
  return 1;
}

static napi_value element_of(napi_value array, size_t index) {
  char name[24];
  g_snprintf(name, sizeof name, "%zu", index);
  return descriptor_of(array, js_new_string(name));
}

static size_t write_element(struct writer *writer, const struct parts *parts, size_t index) {
  napi_value element = element_of(parts->object, index);
  if (element) {
    write_described(writer, element);
    return 1;
  }
  size_t holes = 1;
  while (index + holes < parts->count && holes < MOST_HOLES_COUNTED &&
         !element_of(parts->object, index + holes))
    holes++;
  g_string_append_printf(writer->out, "<%zu empty item%s>", holes, holes == 1 ? "" : "s");
  return holes;
}

static size_t write_listed(struct writer *writer, const struct parts *parts, size_t index) {
  write_value(writer, js_get(parts->list, js_integer((uint32_t)index)));
  return 1;
}

static size_t write_pair(struct writer *writer, const struct parts *parts, size_t index) {
  write_listed(writer, parts, 2 * index);
  put(writer, " => ");
  return write_listed(writer, parts, 2 * index + 1);
}

static size_t write_outcome(struct writer *writer, const struct parts *parts, size_t index) {
  enum promise_state state = v8.promise_state(parts->object);
  put(writer, state == PROMISE_PENDING    ? "<pending>"
              : state == PROMISE_REJECTED ? "<rejected> "
                                          : "");
  if (state != PROMISE_PENDING)
    write_value(writer, v8.promise_result(parts->object));
  return index + 1;
}

static void write_parts(struct writer *writer, const struct parts *parts) {
  bool has_lines = writer->extent == EXTENT_DETAIL && writer->depth == 0;
  g_string_append_c(writer->out, parts->brackets[0]);
  writer->open[writer->depth++] = parts->object;
  for (size_t done = 0; done < parts->count;) {
    put(writer, done ? "," : "");
    put(writer, has_lines ? "\n  " : " ");
    if (writer->out->len >= writer->end || !parts->list) {
      primitives_write_rest(writer->out, parts->count - done, "item");
      writer->is_whole = false;
      break;
    }
    done += parts->write(writer, parts, done);
  }
  writer->depth--;
  put(writer, parts->count == 0 ? "" : has_lines ? "\n" : " ");
  g_string_append_c(writer->out, parts->brackets[1]);
}

static void keep(gpointer mark) {
  (void)mark;
}

/* The address of this marks an object that has too many keys to list at every line step. */
static const char too_large;

static struct parts properties_of(napi_value object) {
  struct parts parts = {.object = object, .write = write_property, .brackets = "{}"};
  parts.list =
      v8.own_names(object, js_context(), V8_ONLY_ENUMERABLE | V8_SKIP_SYMBOLS, V8_NAMES_AS_STRINGS);
  parts.count = js_length(parts.list);
  if (parts.count > MOST_LISTED_AGAIN && !identities_get(object))
    identities_set(object, (gpointer)&too_large, keep);
  return parts;
}

static struct parts entries_of(napi_value collection) {
  bool is_map = v8.is_map(collection);
  struct parts parts = {.object = collection,
                        .count = (is_map ? v8.map_size : v8.set_size)(collection),
                        .write = is_map ? write_pair : write_listed,
                        .brackets = "{}"};
  if (parts.count <= MOST_LISTED_AGAIN)
    parts.list = v8.collection_entries(collection, &(bool){false});
  return parts;
}

/* A function's address is bound as the probe loads, even into a shell, which has no Node-API. A
 * call is bound only when it is made. */
#define DEFINE_TEST(name)                                                                          \
  static bool name(napi_value object) {                                                            \
    bool answer = false;                                                                           \
    napi_##name(isolate->env, object, &answer);                                                    \
    return answer;                                                                                 \
  }
DEFINE_TEST(is_array)
DEFINE_TEST(is_typedarray)
DEFINE_TEST(is_date)
DEFINE_TEST(is_buffer)

static struct parts parts_of(napi_value object, bool *is_counted) {
  struct parts parts = {.object = object, .list = object, .write = write_listed, .brackets = "[]"};
  *is_counted = true;
  if (is_array(object)) {
    parts.count = js_length(object);
    parts.write = write_element;
  } else if (is_typedarray(object)) {
    napi_get_typedarray_info(isolate->env, object, NULL, &parts.count, NULL, NULL, NULL);
  } else if (v8.is_map(object) || v8.is_set(object)) {
    parts = entries_of(object);
  } else if (v8.is_promise(object)) {
    *is_counted = false;
    parts = (struct parts){object, object, 1, write_outcome, "{}"};
  } else {
    *is_counted = false;
    parts = properties_of(object);
  }
  return parts;
}

/* NULL unless it has one. */
static napi_value name_of_function(napi_value function) {
  bool is_plain = js_is(function, napi_function) && !v8.is_proxy(function);
  napi_value name = is_plain ? field_of(descriptor_of(function, js_key("name")), "value") : NULL;
  size_t length = 0;
  napi_get_value_string_utf16(isolate->env, name, NULL, 0, &length);
  return length ? name : NULL;
}

/* V8's own answer is quick, but for an anonymous class it is a name that V8 has guessed. */
static napi_value class_of(napi_value object, char name[LONGEST_NAME]) {
  napi_value found = v8.constructor_name(object);
  js_short_string(found, name, LONGEST_NAME);
  if (g_str_equal(name, "Object") || g_str_equal(name, "Array"))
    return found;
  for (napi_value each = prototype_of(object);
       js_is(each, napi_object) && !v8.is_proxy(each) && !v8.has_interceptor(each);
       each = prototype_of(each)) {
    napi_value declared =
        name_of_function(field_of(descriptor_of(each, js_key("constructor")), "value"));
    if (declared) {
      js_short_string(declared, name, LONGEST_NAME);
      return declared;
    }
  }
  return found;
}

static void write_function(struct writer *writer, napi_value function) {
  napi_value name = name_of_function(function);
  napi_value prototype = descriptor_of(function, js_key("prototype"));
  bool is_class = prototype && !js_is_true(field_of(prototype, "writable")) &&
                  v8.function_script_id(function) > 0;
  g_string_append_printf(writer->out, "[%s%s%s%s", v8.is_async_function(function) ? "Async" : "",
                         v8.is_generator_function(function) ? "Generator" : "",
                         is_class ? "class" : "Function",
                         !name      ? " (anonymous)"
                         : is_class ? " "
                                    : ": ");
  put_bare(writer, name, LONGEST_NAME);
  napi_value base = is_class ? name_of_function(prototype_of(function)) : NULL;
  put(writer, base ? " extends " : "");
  put_bare(writer, base, LONGEST_NAME);
  put(writer, "]");
}

static void write_error(struct writer *writer, napi_value error) {
  napi_value name = js_peek(error, "name");
  napi_value message = js_peek(error, "message");
  size_t length = 0;
  napi_get_value_string_utf16(isolate->env, message, NULL, 0, &length);
  put(writer, writer->depth ? "[" : "");
  put_bare(writer, js_is(name, napi_string) ? name : v8.constructor_name(error), LONGEST_NAME);
  put(writer, length ? ": " : "");
  put_bare(writer, message, extents[writer->extent].longest_string);
  put(writer, writer->depth ? "]" : "");
}

static void write_date(struct writer *writer, napi_value date) {
  double ms = NAN;
  napi_get_date_value(isolate->env, date, &ms);
  struct tm day;
  if (isnan(ms) || !gmtime_r(&(time_t){(time_t)floor(ms / 1000)}, &day)) {
    put(writer, "Invalid Date");
    return;
  }
  g_string_append_printf(writer->out, "%04d-%02d-%02dT%02d:%02d:%02d.%03dZ", day.tm_year + 1900,
                         day.tm_mon + 1, day.tm_mday, day.tm_hour, day.tm_min, day.tm_sec,
                         (int)(ms - floor(ms / 1000) * 1000));
}

static void write_regexp(struct writer *writer, napi_value regexp) {
  static const struct {
    char letter;
    int bit;
  } flags[] = {{'d', 128}, {'g', 1},  {'i', 2},   {'m', 4},
               {'s', 32},  {'u', 16}, {'v', 256}, {'y', 8}};
  put(writer, "/");
  put_bare(writer, v8.regexp_source(regexp), extents[writer->extent].longest_string);
  put(writer, "/");
  for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
    g_string_append_len(writer->out, &flags[i].letter,
                        (v8.regexp_flags(regexp) & flags[i].bit) != 0);
}

static void write_buffer(struct writer *writer, napi_value buffer) {
  /* A small one lies in V8's heap, and asking for its address would move it out. */
  char small[64];
  void *bytes = small;
  size_t length = v8.view_length(buffer);
  if (length <= sizeof small)
    v8.copy_view(buffer, small, length);
  else
    napi_get_buffer_info(isolate->env, buffer, &bytes, &length);
  put(writer, length ? "<Buffer" : "<Buffer ");
  writer->is_whole &=
      primitives_write_bytes(writer->out, bytes, length, extents[writer->extent].longest_string);
  put(writer, ">");
}

/* What it wraps is in its first field. */
static void write_boxed(struct writer *writer, napi_value object) {
  put(writer, v8.is_boxed_string(object)   ? "[String: "
              : v8.is_boxed_number(object) ? "[Number: "
                                           : "[Boolean: ");
  write_value(writer, heap_handle(heap_field(object, HEAP_FIRST_FIELD)));
  put(writer, "]");
}

/* What stands for the contents of an object that are not read, or NULL. */
static const char *withheld(const struct writer *writer, napi_value object, const char *class) {
  if (v8.has_interceptor(object) || v8.is_namespace(object)) /* process.env has one */
    return "<not read>";
  if (v8.is_weak_map(object) || v8.is_weak_set(object))
    return "<items unknown>";
  if (identities_get(object) == &too_large)
    return "<not read>";
  /* Node changes these all the time. */
  bool is_timer = g_str_equal(class, "Timeout") || g_str_equal(class, "Immediate");
  return is_timer && writer->extent == EXTENT_PREVIEW && descriptor_of(object, js_key("_destroyed"))
             ? "..."
             : NULL;
}

static void write_container(struct writer *writer, napi_value object, napi_value name,
                            const char *class) {
  const char *instead = withheld(writer, object, class);
  if (instead) {
    put_bare(writer, name, LONGEST_NAME);
    g_string_append_printf(writer->out, " { %s }", instead);
    writer->is_whole &= *instead != '.';
    return;
  }
  bool is_counted;
  struct parts parts = parts_of(object, &is_counted);
  if (writer->depth >= extents[writer->extent].depth && parts.count > 0) {
    put(writer, "[");
    put_bare(writer, name, LONGEST_NAME);
    put(writer, "]");
    writer->is_whole = false;
    return;
  }
  if (v8.is_arguments(object)) {
    put(writer, "[Arguments] ");
  } else if (v8.is_generator(object)) {
    bool is_async = v8.is_async_function(heap_handle(heap_field(object, HEAP_FIRST_FIELD)));
    put(writer, is_async ? "Object [AsyncGenerator] " : "Object [Generator] ");
  } else if (js_is(prototype_of(object), napi_null)) {
    put(writer, "[Object: null prototype] ");
  } else if (!g_str_equal(class, is_counted ? "Array" : "Object")) {
    put_bare(writer, name, LONGEST_NAME);
    if (is_counted)
      g_string_append_printf(writer->out, "(%zu)", parts.count);
    put(writer, v8.is_promise(object) && !g_str_equal(class, "Promise") ? " [Promise] " : " ");
  }
  if (writer->depth < DEEPEST)
    write_parts(writer, &parts);
  else
    put(writer, parts.brackets);
}

static void write_object(struct writer *writer, napi_value object) {
  for (int i = 0; i < writer->depth; i++) {
    if (heap_word_of(writer->open[i]) == heap_word_of(object)) {
      put(writer, "[Circular]");
      return;
    }
  }
  char class[LONGEST_NAME];
  napi_value name = class_of(object, class);
  napi_value global = NULL;
  napi_get_global(isolate->env, &global);
  if (heap_word_of(object) == heap_word_of(global))
    put(writer, "Object [global] { ... }");
  else if (v8.is_error(object) || g_str_equal(class, "DOMException"))
    write_error(writer, object);
  else if (is_date(object))
    write_date(writer, object);
  else if (v8.is_boxed_string(object) || v8.is_boxed_number(object) || v8.is_boxed_boolean(object))
    write_boxed(writer, object);
  else if (v8.is_regexp(object))
    write_regexp(writer, object);
  else if (is_buffer(object) && g_str_equal(class, "Buffer"))
    write_buffer(writer, object);
  else
    write_container(writer, object, name, class);
}

static void write_value(struct writer *writer, napi_value value) {
  HANDLE_SCOPE;
  bool is_proxy = value && v8.is_proxy(value);
  while (value && v8.is_proxy(value))
    value = v8.proxy_target(value);
  is_proxy = is_proxy && !js_is(value, napi_function); /* the preload's own must not show */
  put(writer, is_proxy ? "Proxy(" : "");
  if (is_proxy && js_is(value, napi_null))
    put(writer, "<revoked>");
  else if (!value || !js_is_value(value) || js_is(value, napi_external))
    put(writer, "<not read>");
  else if (js_is(value, napi_function))
    write_function(writer, value);
  else if (js_is(value, napi_object))
    write_object(writer, value);
  else
    writer->is_whole &=
        primitives_write(writer->out, value, extents[writer->extent].longest_string);
  put(writer, is_proxy ? ")" : "");
}

bool preview_write(GString *out, napi_value value, enum extent extent) {
  struct writer writer = {
      .out = out, .extent = extent, .end = out->len + extents[extent].room, .is_whole = true};
  write_value(&writer, value);
  return writer.is_whole;
}
// NOLINTEND(misc-no-recursion)
