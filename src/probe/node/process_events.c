#include "probe/node/process_events.h"

#include "probe/node/steps.h"
#include "probe/phases.h"
#include "probe/probe.h"
#include "probe/recorder.h"

#include <glib.h>
#include <string.h>

/* The probe leaves frames of its own on the stack, which no error may show. */
static napi_value format_stack(napi_value context, napi_value error, napi_value call_sites) {
  bool entered = probe_enter();
  napi_value kept = js_call_preload("withoutOwnFrames", 1, &call_sites);
  if (entered)
    probe_leave();
  return v8.node_stack_formatter(context, error, kept ? kept : call_sites);
}

void process_events_start(void) {
  v8.set_stack_formatter(v8.isolate, format_stack);
}

/* For an error thrown inside Node or a package: the user's call that led there. */
static uint32_t first_users_site_in(const char *stack) {
  g_autoptr(GRegex) frame = g_regex_new("^ +at (?:.*? \\()?(.+):(\\d+):(\\d+)\\)?$",
                                        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  uint32_t site = 0;
  for (g_regex_match(frame, stack, 0, &match); !site && g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    site = scripts_named_site(parts[1], (uint32_t)strtoul(parts[2], NULL, 10),
                              (uint32_t)strtoul(parts[3], NULL, 10));
  }
  return site;
}

static uint32_t site_of_error(napi_value error) {
  if (!js_is(error, napi_object))
    return 0;
  napi_value message = v8.create_message(v8.isolate, error);
  g_autofree char *script = js_string(v8.message_script_name(message));
  uint32_t line = (uint32_t)(v8.message_line(message, v8.current_context(v8.isolate)) >> 32);
  uint32_t site = scripts_named_site(script, line, (uint32_t)v8.message_column(message) + 1);
  if (site != 0)
    return site;
  g_autofree char *stack = js_string(JS_GET(error, "stack"));
  return first_users_site_in(stack);
}

static void report_uncaught(napi_value error) {
  g_autofree char *text = js_string(js_call_preload("describeError", 1, &error));
  record_claim(0, steps_running()->kind == KIND_SCRIPT ? ENTRY_SCRIPT : ENTRY_FUNCTION);
  record_note(NOTE_ERROR, recorder_running(), site_of_error(error), text);
  steps_end(END_THREW);
}

static uint32_t first_users_listener(napi_value listeners, uint32_t count) {
  uint32_t site = 0;
  for (uint32_t i = 0; i < count && site == 0; i++)
    site = scripts_function_site(js_get(listeners, js_integer(i)));
  return site;
}

bool process_events_before(const char *name, napi_value listeners, napi_value argument) {
  /* The first frame is the preload's. Called by the program itself, emit is an ordinary call. */
  if (stack_sample(2, 1).top == OWNER_USER)
    return false;
  if (strcmp(name, "uncaughtExceptionMonitor") == 0) {
    report_uncaught(argument);
  } else if (strcmp(name, "exit") == 0) {
    bool is_called = steps_notice(stack_capture(STACK_SAMPLE_DEPTH, 1)).frame != 0;
    steps_end(is_called ? END_EXITED : END_RETURNED);
    phases_enter_exit(true);
  } else if (strcmp(name, "beforeExit") == 0) {
    steps_end(END_RETURNED);
    phases_enter_exit(false);
  }

  uint32_t count = 0;
  napi_get_array_length(v8.env, listeners, &count);
  if (count == 0)
    return false;
  uint32_t site = first_users_listener(listeners, count);
  steps_begin_unannounced((struct step){.kind = KIND_HANDLER, .is_users = site != 0, .site = site},
                          name);
  return true;
}
