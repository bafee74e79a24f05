#include "probe/node/errors.h"

#include "probe/loop/gate.h"
#include "probe/loop/running.h"
#include "probe/node/activations.h"
#include "probe/node/promise_table.h"
#include "probe/node/steps.h"

#include <string.h>

/* The program itself prints all of an error. This much of its text is kept beside that. */
enum { LONGEST_TEXT = 16 << 10 };

/* V8 formats a stack when it is first read, and keeps the result unless that throws. So when the
 * reader is the probe, the call sites are thrown, and the program's prepareStackTrace is spared. */
static napi_value format_stack(napi_value context, napi_value error, napi_value call_sites) {
  if (isolate->is_reading_stack) {
    v8.throw_exception(isolate->in_v8, call_sites);
    return NULL;
  }
  if (gate_enter()) {
    js_call_preload("removeOwnFrames", 1, &call_sites);
    gate_leave();
  }
  return v8.node_stack_formatter(context, error, call_sites);
}

/* To --abort-on-uncaught-exception, what the probe catches in C counts as uncaught. */
static bool should_abort(void *in_v8) {
  return !gate_is_entered() && v8.node_should_abort(in_v8);
}

void errors_start(void) {
  v8.set_abort_test(isolate->in_v8, should_abort);
  v8.set_stack_formatter(isolate->in_v8, format_stack);
}

static GString *stack_of(napi_value error) {
  isolate->is_reading_stack = true;
  GString *stack = js_text(js_call_preload("stackOf", 1, &error));
  isolate->is_reading_stack = false;
  return stack;
}

/* For an error thrown inside Node or a package: the user's call that led there. */
static uint32_t first_users_site_in(const GString *stack) {
  g_autoptr(GRegex) frame = g_regex_new("^ +at (?:.*? \\()?(.+):(\\d+):(\\d+)\\)?$",
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  uint32_t site = 0;
  const char *tail = stack->str + stack->len - MIN(stack->len, LONGEST_TEXT);
  for (g_regex_match(frame, tail, 0, &match); !site && g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    /* A stack that the program has formatted may have been through the map already. */
    if (!g_str_has_prefix(stack->str, "\n") && scripts_is_mapped(parts[1]))
      continue;
    site = scripts_named_site(parts[1], NULL, (uint32_t)strtoul(parts[2], NULL, 10),
                              (uint32_t)strtoul(parts[3], NULL, 10));
  }
  return site;
}

static uint32_t site_of_error(napi_value error, napi_value message) {
  if (!js_is(error, napi_object))
    return 0;
  g_autofree char *script = js_string(v8.message_script_name(message));
  uint32_t line = (uint32_t)(v8.message_line(message, js_context()) >> 32);
  uint32_t site = scripts_named_site(script, v8.message_source(message, js_context()), line,
                                     (uint32_t)v8.message_column(message) + 1);
  if (site != 0)
    return site;
  g_autoptr(GString) stack = stack_of(error);
  return first_users_site_in(stack);
}

static char *start_of(napi_value string) {
  char *text = g_malloc(LONGEST_TEXT);
  js_short_string(string, text, LONGEST_TEXT);
  return text;
}

static char *describe(napi_value error, napi_value message) {
  g_autofree char *name = start_of(js_peek(error, "name"));
  napi_value said = js_is(error, napi_string) ? error : js_peek(error, "message");
  g_autofree char *text = start_of(said);
  if (js_is(said, napi_string) && *name)
    return g_strjoin(": ", name, *text ? text : NULL, NULL);
  if (js_is(said, napi_string))
    return said == error ? g_strdup_printf("'%s'", text) : g_steal_pointer(&text);
  g_autofree char *v8s_words = start_of(v8.message_text(message));
  return g_strdup(v8s_words + (g_str_has_prefix(v8s_words, "Uncaught ") ? strlen("Uncaught ") : 0));
}

void errors_report_uncaught(napi_value error) {
  napi_value message = v8.create_message(isolate->in_v8, error);
  g_autofree char *text = describe(error, message);
  running_claim(0, steps_running()->kind == KIND_SCRIPT ? ENTRY_SCRIPT : ENTRY_FUNCTION);
  activations_end_step(END_THREW);
  record_note(NOTE_ERROR, recorder_running(), site_of_error(error, message), text);
  steps_end(END_THREW);
}

void errors_report_unhandled(napi_value reason, napi_value object) {
  if (!object || !v8.is_promise(object))
    return;
  const struct promise promise = *promise_numbered(promise_table_find_or_add(object));
  bool is_error = v8.is_error(reason);
  uint32_t site = is_error ? site_of_error(reason, v8.create_message(isolate->in_v8, reason)) : 0;
  g_autofree char *name = is_error ? start_of(js_peek(reason, "name")) : g_strdup("");
  record(&(struct event){.type = EVENT_NOTE,
                         .note = {.kind = NOTE_UNHANDLED,
                                  .site = site ? site : promise.site,
                                  .promise = promise.followed},
                         .text = name,
                         .text_length = strlen(name)});
}
