#include "tui/viewer.h"

#include "words/text.h"

void viewer_say(struct viewer *viewer, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_free(viewer->status);
  viewer->status = text_on_one_line(message);
}

bool viewer_say_error(struct viewer *viewer, const GError *error) {
  if (error)
    viewer_say(viewer, "%s", error->message);
  return !error;
}

void viewer_ask(struct viewer *viewer, const struct prompt *prompt) {
  viewer->prompt = prompt;
  g_string_truncate(viewer->typed, 0);
}

const char *viewer_key_for(const struct viewer *viewer, action_handler *handler) {
  return action_with_handler(viewer->actions, handler)->keys[0];
}

void viewer_quit(struct viewer *viewer) {
  viewer->wants_to_quit = true;
}
