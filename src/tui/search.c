#include "tui/search.h"

#include "words/label.h"

#include <string.h>

static uint32_t search_output(struct lens lens, const char *text) {
  const GByteArray *output = lens.loop->output;
  uint32_t start = state_output_length(lens);
  const guint8 *found = memmem(output->data + start, output->len - start, text, strlen(text));
  if (!found)
    return 0;
  uint32_t last_byte = (uint32_t)((size_t)(found - output->data) + strlen(text) - 1);
  return state_moment_of_byte(lens.loop, last_byte);
}

static uint32_t search_after(struct lens lens, const char *text) {
  uint32_t printed = search_output(lens, text);
  const GArray *steps = state_steps(lens);
  uint32_t end = printed ? state_steps_begun(lens_at(lens, printed)) : steps->len;
  for (uint32_t i = state_steps_begun(lens); i < end; i++) {
    uint32_t id = state_step_id(steps, i);
    uint32_t ended = loop_occurrence(lens.loop, id)->ended;
    if (ended && strstr(label_of_step(lens.loop, id).text, text))
      return ended;
  }
  return printed;
}

/* It wraps round. 0 if there is none. */
static uint32_t search_from(struct lens lens, const char *text) {
  uint32_t found = search_after(lens, text);
  return found || lens.at == 0 ? found : search_after(lens_at(lens, 0), text);
}

static void search(struct viewer *viewer, const char *text) {
  if (*text) {
    g_free(viewer->last_search);
    viewer->last_search = g_strdup(text);
  }
  uint32_t found = viewer->last_search ? search_from(viewer->cursor.lens, viewer->last_search) : 0;
  if (found)
    cursor_jump(&viewer->cursor, found);
  else if (viewer->last_search)
    viewer_say(viewer, "No label or output%s has “%s”.",
               viewer->cursor.lens.loop->has_ended ? "" : " so far", viewer->last_search);
}

static char *question(const struct viewer *viewer) {
  return g_strconcat("Search labels and output", viewer->last_search ? " (Enter: again)" : "",
                     NULL);
}

void search_ask(struct viewer *viewer) {
  static const struct prompt prompt = {.question = question, .on_answer = search};
  viewer_ask(viewer, &prompt);
}
