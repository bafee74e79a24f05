/* `print --json`: one object a step. docs/recordings.md describes the fields. */
#include "export/json.h"

#include "export/export.h"
#include "model/queues.h"
#include "model/race.h"
#include "words/label.h"
#include "words/promise_names.h"

#include <string.h>

/* Whole lists at every step would grow with the square of the run. */
enum { MOST_LISTED = 200 };

static int append(const char *bytes, size_t length, void *out) {
  g_string_append_len(out, bytes, (gssize)length);
  return 0;
}

/* JSON may carry these as they are, but a terminal obeys C1, and the others reorder or break lines.
 */
static bool is_control(gunichar character) {
  return (character >= 0x7f && character <= 0x9f) || character == 0x61c || character == 0x200e ||
         character == 0x200f || (character >= 0x2028 && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

static void escape_controls(GString *out, size_t start) {
  while (start < out->len && (unsigned char)out->str[start] < 0x7f)
    start++;
  if (start == out->len)
    return;
  g_autofree char *rest = g_strdup(out->str + start);
  g_string_truncate(out, start);
  for (const char *at = rest; *at; at = g_utf8_next_char(at)) {
    gunichar character = g_utf8_get_char(at);
    if (is_control(character))
      g_string_append_printf(out, "\\u%04X", character);
    else
      g_string_append_len(out, at, g_utf8_next_char(at) - at);
  }
}

void json_write_line(GString *out, json_t *value) {
  size_t start = out->len;
  json_dump_callback(value, append, out, JSON_COMPACT | JSON_REAL_PRECISION(15));
  escape_controls(out, start);
  g_string_append_c(out, '\n');
  json_decref(value);
}

/* Invalid UTF-8 becomes U+FFFD, and a NUL stays a NUL. */
static json_t *output_of(const struct exported_step *step, int fd) {
  g_autoptr(GString) bytes = steps_output(step, fd);
  g_autoptr(GString) text = g_string_new(NULL);
  for (const char *part = bytes->str; part <= bytes->str + bytes->len; part += strlen(part) + 1) {
    g_autofree char *valid = g_utf8_make_valid(part, -1);
    g_string_append_len(text, valid, (gssize)strlen(valid) + 1);
  }
  return json_stringn_nocheck(text->str, text->len - 1);
}

static json_t *milliseconds(uint64_t us) {
  return json_real((double)us / 1000);
}

static json_t *integer_or_null(uint32_t number) {
  return number ? json_integer(number) : json_null();
}

/* These two add to `cut` the name of each list that is not whole. */
static json_t *queues_at(struct lens lens, uint32_t limit, json_t *cut) {
  json_t *queues = json_object();
  for (int i = 0; i < QUEUES_LISTED; i++) {
    const char *name = queue_name(queues_in_order[i]);
    g_auto(listing_t) ready = queues_ready(lens, QUEUE_SET(queues_in_order[i]), limit);
    json_t *ids = json_array();
    for (uint32_t j = 0; j < ready.ids->len; j++)
      json_array_append_new(ids, json_integer(listing_id(&ready, j)));
    json_object_set_new_nocheck(queues, name, ids);
    if (ready.is_partial)
      json_array_append_new(cut, json_string_nocheck(name));
  }
  return queues;
}

/* A stand-in goes by the id of the callback that it leads to. */
static json_t *waiting_at(struct lens lens, uint32_t limit, json_t *cut) {
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUES_ALL, limit);
  if (waiting.is_partial)
    json_array_append_new(cut, json_string_nocheck("waiting"));
  json_t *ids = json_array();
  for (uint32_t i = 0; i < waiting.ids->len; i++) {
    uint32_t id = listing_id(&waiting, i);
    id = lens.internals ? id : state_outcome(lens.loop, id);
    const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
    if (lens.internals || occurrence->is_users || !occurrence->begun)
      json_array_append_new(ids, json_integer(id));
  }
  return ids;
}

static json_t *values_of(const struct exported_step *step) {
  g_autoptr(GArray) variables = export_variables(step);
  json_t *values = variables ? json_object() : json_null();
  for (guint i = 0; variables && i < variables->len; i++) {
    const struct exported_variable *each = &g_array_index(variables, struct exported_variable, i);
    json_object_set_new_nocheck(values, each->name, json_string_nocheck(each->value));
  }
  return values;
}

static json_t *settled_in(const struct exported_step *step) {
  const struct loop *loop = step->lens.loop;
  g_autoptr(GArray) settled = export_settled(step);
  json_t *list = json_array();
  for (guint i = 0; i < settled->len; i++) {
    uint32_t number = g_array_index(settled, uint32_t, i);
    const struct promise *promise = loop_promise(loop, number);
    struct promise_name name = promise_name(loop, number);
    json_array_append_new(list, json_pack("{ss si ss ss?}", "name", name.text, "line",
                                          loop_site(loop, name.site)->line, "state",
                                          promise_state_name(promise->state), "value",
                                          loop_value(loop, promise->value)));
  }
  return list;
}

void json_write_step(GString *out, const struct exported_step *step,
                     const struct export_options *options) {
  const struct loop *loop = step->lens.loop;
  uint32_t id = step->id;
  const struct occurrence *occurrence = loop_occurrence(loop, id);
  const struct site *site = loop_site(loop, label_site(loop, id));
  struct label result = label_of_result(loop, id);
  uint32_t limit = options->most_listed ? options->most_listed : MOST_LISTED;
  json_t *cut = options->queues ? json_array() : NULL;
  json_t *queues = cut ? queues_at(step->lens, limit, cut) : NULL;
  const struct {
    const char *name;
    json_t *value;
  } fields[] = {
      {"step", json_integer(step->number)},
      {"id", json_integer(id)},
      {"loop", json_integer(loop->number)},
      {"phase", json_string_nocheck(phase_name(loop_moment(loop, occurrence->begun)->phase))},
      {"queue", json_string_nocheck(queue_name(occurrence->queue))},
      {"turn", json_integer(state_turn(step->lens))},
      {"name", json_string_nocheck(label_of_step(loop, id).text)},
      {"file", site->source ? json_string_nocheck(site->source->path) : json_null()},
      {"line", integer_or_null(label_line(loop, id))},
      {"parent", integer_or_null(state_parent(step->lens, id))},
      {"time_ms", milliseconds(loop_time(loop, occurrence->begun))},
      {"duration_ms", milliseconds(state_duration_us(loop, id))},
      {"late_ms",
       state_is_timer(loop, id) ? milliseconds(state_lateness_us(loop, id)) : json_null()},
      {"stdout", output_of(step, 1)},
      {"stderr", output_of(step, 2)},
      {"internal", json_boolean(!occurrence->is_users)},
      {"race", json_boolean(race_of(loop, id).loser)},
      {"max_depth", integer_or_null(occurrence->max_depth)},
      {"joined", integer_or_null(occurrence->ready)},
      {"inferred", json_boolean(occurrence->is_inferred && occurrence->queue != QUEUE_MAIN &&
                                occurrence->queue != QUEUE_PROCESS)},
      {"result", *result.text ? json_string_nocheck(result.text) : json_null()},
      {"values", options->values ? values_of(step) : NULL},
      {"settled", options->values ? settled_in(step) : NULL},
      {"queues", queues},
      {"waiting", cut ? waiting_at(step->lens, limit, cut) : NULL},
      {"cut", cut},
  };
  json_t *object = json_object();
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
    if (fields[i].value)
      json_object_set_new_nocheck(object, fields[i].name, fields[i].value);
  json_write_line(out, object);
}
