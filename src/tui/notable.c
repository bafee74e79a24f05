#include "tui/notable.h"

#include "model/loops.h"
#include "tui/display.h"
#include "tui/other_loops.h"
#include "words/finding_story.h"

enum { REFRESH_MS = 500, MOST_LISTED = 5, MOST_FRAMES = 4 };
enum { MOST_LOOKED_AT = 2000 }; /* so that the list is there within a frame */

static const struct finding *finding_at(const struct view *view, uint32_t index) {
  return &g_array_index(view->findings, struct finding, index);
}

static char *list_text(struct lens lens, const struct view *view, int width) {
  (void)width;
  uint32_t count = view->findings->len;
  if (count == 0)
    return g_strdup(loops_first(lens.loop)->has_ended
                        ? "No findings: nothing was held up, left waiting or left unhandled."
                        : "No findings so far. The program is still running; a shows what keeps it "
                          "alive.");
  GString *text = g_string_new(NULL);
  uint32_t first = view->chosen_finding / MOST_LISTED * MOST_LISTED;
  for (uint32_t i = first; i < MIN(first + MOST_LISTED, count); i++)
    g_string_append_printf(text, "%s %s\n", i == view->chosen_finding ? "▶" : " ",
                           finding_story_heading(finding_at(view, i)).text);
  if (count > MOST_LISTED)
    g_string_append_printf(text, "  (%u of %u)\n", view->chosen_finding + 1, count);
  const struct finding *chosen = finding_at(view, view->chosen_finding);
  g_autofree char *story = finding_story(chosen);
  g_string_append_printf(text, "\n%s\n", story);
  finding_story_append_stack(text, chosen, "  ", MOST_FRAMES);
  return g_string_free(text, false);
}

static const struct overlay list = {.title = "Findings",
                                    .text = list_text,
                                    .keys = "Esc close  ↓ ↑ choose  Enter go there  q quit"};

void notable_forget(struct viewer *viewer) {
  g_clear_pointer(&viewer->findings, g_array_unref);
}

static uint32_t count_moments(const struct loop *any) {
  uint32_t count = 0;
  for (guint i = 0; i < any->siblings->len; i++)
    count += loop_last_moment(any->siblings->pdata[i]);
  return count;
}

static void refresh(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  struct view *view = &viewer->view;
  if (viewer->findings && viewer->findings_edge == count_moments(loop))
    return;
  notable_forget(viewer);
  view->findings = viewer->findings = findings_of(loop, MOST_LOOKED_AT);
  viewer->findings_edge = count_moments(loop);
  viewer->findings_time = viewer->now;
  view->chosen_finding = view->chosen_finding < view->findings->len ? view->chosen_finding : 0;
}

void notable_catch_up(struct viewer *viewer) {
  bool is_due =
      session_loop(viewer->session)->has_ended || viewer->now >= viewer->findings_time + REFRESH_MS;
  if (is_due && (viewer->view.overlay == &list || cursor_is_at_end(&viewer->cursor)))
    refresh(viewer);
}

void notable_toggle_list(struct viewer *viewer) {
  display_toggle_overlay(viewer, &list);
  refresh(viewer);
}

bool notable_key(struct viewer *viewer, const struct key *key, const struct action *action) {
  struct view *view = &viewer->view;
  if (view->overlay != &list || view->findings->len == 0)
    return false;
  if (key_is(key, "Enter")) {
    view->overlay = NULL;
    const struct finding *chosen = finding_at(view, view->chosen_finding);
    other_loops_go_to(viewer, chosen->loop, chosen->moment);
    viewer_say(viewer, "%s", finding_story_heading(chosen).text);
    return true;
  }
  if (action->list_move == 0)
    return false;
  view->chosen_finding = (uint32_t)CLAMP((int)view->chosen_finding + action->list_move, 0,
                                         (int)view->findings->len - 1);
  view->scroll[NO_PANEL] = 0;
  return true;
}
