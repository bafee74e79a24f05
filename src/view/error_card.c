#include "view/error_card.h"

#include "words/calls.h"
#include "words/reason.h"
#include "words/text.h"

enum { MOST_FRAMES = 12, LONGEST_MESSAGE = 8000 };

const struct note *error_card_note(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_NOTE && loop_note(lens.loop, moment->subject)->kind == NOTE_ERROR)
    return loop_note(lens.loop, moment->subject);
  if (moment->kind == MOMENT_END)
    return state_note(lens.loop, moment->subject, NOTE_ERROR);
  const struct note *fatal = lens.loop->has_ended ? reason_fatal_error(lens.loop) : NULL;
  return fatal && lens.at >= fatal->moment && !state_shows(lens, state_running(lens)) ? fatal
                                                                                      : NULL;
}

static void add_frames(GString *text, struct lens lens, const struct note *error) {
  const struct loop *loop = lens.loop;
  lens.at = error->moment;
  int count = 0;
  for (uint32_t frame = error->frame; frame; frame = loop_frame(loop, frame)->caller) {
    if (loop_frame(loop, frame)->is_call || ++count > MOST_FRAMES)
      continue;
    g_string_append_printf(text, "  in %s (%s)\n", calls_name(lens, frame, 0).text,
                           label_of_place(loop, loop_frame(loop, frame)->site).text);
  }
  if (count > MOST_FRAMES)
    g_string_append_printf(text, "  and %d more\n", count - MOST_FRAMES);
  if (count == 0 && error->site)
    g_string_append_printf(text, "  at %s\n", label_of_place(loop, error->site).text);
}

void error_card_draw(struct scene *scene, const struct note *error, struct rectangle area,
                     int ceiling) {
  g_autofree char *message =
      g_strchomp(text_printable(error->text, (gssize)MIN(strlen(error->text), LONGEST_MESSAGE)));
  g_autoptr(GString) frames = g_string_new(NULL);
  add_frames(frames, scene->lens, error);
  g_autoptr(GPtrArray) message_rows = text_wrap(message, area.width - 4);
  g_autoptr(GPtrArray) frame_rows = text_wrap(frames->str, area.width - 4);
  int more =
      CLAMP((int)(message_rows->len + frame_rows->len) + 2 - area.height, 0, area.y - ceiling);
  area.y -= more;
  area.height += more;
  struct rectangle inside = grid_box(scene->grid, area, "✗ Uncaught error",
                                     (struct border){ROLE_ERROR, ROLE_ERROR | STYLE_SOLID, true});
  inside.x++;
  inside.width -= 2;
  struct rectangle top = inside;
  top.height =
      MIN((int)message_rows->len, inside.height - MIN((int)frame_rows->len, inside.height / 3));
  grid_paragraph(scene->grid, top, 0, STYLE_BOLD, message);
  grid_paragraph(
      scene->grid,
      (struct rectangle){inside.x, inside.y + top.height, inside.width, inside.height - top.height},
      0, ROLE_PLAIN, frames->str);
}
