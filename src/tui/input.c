#include "tui/input.h"

#include "model/queues.h"

enum { MOST_WAITING_TRIED = 40 };

/* Says why there is none. */
static struct inlet *inlet_of(struct viewer *viewer) {
  struct inlet *inlet = session_inlet(viewer->session);
  if (inlet)
    return inlet;
  bool is_ours =
      viewer->options.session.launch.takes_typing && viewer->target->kind != TARGET_STDIN;
  viewer_say(viewer, viewer->cursor.lens.loop->has_ended ? "The program is no longer running."
                     : is_ours                           ? "The program's input has been ended."
                               : "The program reads loopscope's own standard input.");
  return NULL;
}

void input_end(struct viewer *viewer) {
  struct inlet *inlet = inlet_of(viewer);
  if (!inlet)
    return;
  inlet_close(inlet);
  viewer_say(viewer, "The program's input is ended.");
}

static bool pass_on(struct viewer *viewer, const char *text, const char *end) {
  g_autoptr(GError) error = NULL;
  g_autofree char *line = g_strconcat(text, end, NULL);
  struct inlet *inlet = inlet_of(viewer);
  if (inlet && inlet_send(inlet, line, &error))
    viewer_say(viewer, "Sent: %s", text);
  return viewer_say_error(viewer, error) && inlet;
}

static void send_line(struct viewer *viewer, const char *text) {
  pass_on(viewer, text, "\n");
}

static void send_last(struct viewer *viewer, const char *text) {
  if (pass_on(viewer, text, ""))
    input_end(viewer);
}

static char *question(const struct viewer *viewer) {
  (void)viewer;
  return g_strdup("A line for the program (Ctrl-D ends its input)");
}

void input_ask(struct viewer *viewer) {
  static const struct prompt prompt = {
      .question = question, .on_answer = send_line, .on_end_of_file = send_last};
  if (inlet_of(viewer))
    viewer_ask(viewer, &prompt);
}

bool input_is_awaited(const struct viewer *viewer) {
  struct lens edge = lens_at_edge(viewer->cursor.lens.loop);
  if (!session_inlet(viewer->session) || state_running(edge))
    return session_is_reading_inlet(viewer->session);
  g_auto(listing_t) waiting = queues_waiting(edge, QUEUE_SET(QUEUE_POLL), MOST_WAITING_TRIED);
  for (uint32_t i = 0, id; (id = listing_id(&waiting, i)) != 0; i++)
    if (state_title(edge, id) && g_str_equal(state_title(edge, id)->text, NAME_OF_INPUT))
      return true;
  return false;
}
