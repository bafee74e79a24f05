#include "tui/search.h"

#include "words/label.h"

#include <string.h>

enum { STEPS_AT_ONCE = 10000 }; /* a few milliseconds' worth */

static uint32_t search_output(struct lens lens, const char *text) {
  const GByteArray *output = lens.loop->output;
  uint32_t start = state_output_length(lens);
  const guint8 *found = memmem(output->data + start, output->len - start, text, strlen(text));
  if (!found)
    return 0;
  uint32_t last_byte = (uint32_t)((size_t)(found - output->data) + strlen(text) - 1);
  return state_moment_of_byte(lens.loop, last_byte);
}

static void start_pass(struct search *search, struct lens lens) {
  search->printed = search_output(lens, search->text);
  search->next_step = state_steps_begun(lens);
  search->end_step =
      search->printed ? state_steps_begun(lens_at(lens, search->printed)) : state_steps(lens)->len;
  search->is_from_start = lens.at == 0;
}

/* 0 if it is not among the next few. */
static uint32_t search_labels(struct search *search, struct lens lens) {
  uint32_t end = MIN(search->end_step, search->next_step + STEPS_AT_ONCE);
  while (search->next_step < end) {
    uint32_t id = state_step_id(state_steps(lens), search->next_step++);
    uint32_t ended = loop_occurrence(lens.loop, id)->ended;
    if (ended && strstr(label_of_step(lens.loop, id).text, search->text))
      return ended;
  }
  return 0;
}

void search_catch_up(struct viewer *viewer) {
  struct search *search = &viewer->search;
  struct lens lens = viewer->cursor.lens;
  while (search->is_under_way) {
    uint32_t found = search_labels(search, lens);
    if (!found && search->next_step < search->end_step) {
      viewer_say(viewer, "Searching for “%s”. Esc stops.", search->text);
      return;
    }
    found = found ? found : search->printed;
    search->is_under_way = !found && !search->is_from_start;
    g_clear_pointer(&viewer->status, g_free);
    if (search->is_under_way) /* it wraps round */
      start_pass(search, lens_at(lens, 0));
    else if (found)
      cursor_jump(&viewer->cursor, found);
    else
      viewer_say(viewer, "No label or output%s has “%s”.", lens.loop->has_ended ? "" : " so far",
                 search->text);
  }
}

static void search(struct viewer *viewer, const char *text) {
  if (*text) {
    g_free(viewer->search.text);
    viewer->search.text = g_strdup(text);
  }
  viewer->search.is_under_way = viewer->search.text;
  if (viewer->search.text)
    start_pass(&viewer->search, viewer->cursor.lens);
  search_catch_up(viewer);
}

static char *question(const struct viewer *viewer) {
  return g_strconcat("Search labels and output", viewer->search.text ? " (Enter: again)" : "",
                     NULL);
}

void search_ask(struct viewer *viewer) {
  static const struct prompt prompt = {.question = question, .on_answer = search};
  viewer_ask(viewer, &prompt);
}
