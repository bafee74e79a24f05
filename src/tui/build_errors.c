#include "tui/build_errors.h"

#include "source/lesson.h"
#include "view/card.h"
#include "view/sheet.h"
#include "words/narration.h"

bool build_errors_key(struct viewer *viewer, const struct key *key, const struct action *action) {
  viewer->view.scroll[PANEL_SOURCE] += action->list_move + key_scroll(key);
  return !(action->flags & ACTION_NEEDS_NO_RUN);
}

struct grid *build_errors_draw(struct viewer *viewer) {
  const struct loop *loop = viewer->cursor.lens.loop;
  struct sheet sheet = {loop->main_source, viewer->target->build->errors};
  struct grid *grid = grid_new(viewer->width, viewer->height);
  int width = card_width(sheet_width(&sheet) + 2, viewer->width);
  struct rectangle body =
      card_body(viewer->width, viewer->height, width, sheet_height(&sheet, width - 2) + 2, true);
  card_draw(grid,
            &(struct card){.title = narration_title(loop, ""),
                           .aside = "not built",
                           .words = "It does not compile, so nothing has run.",
                           .keys = "e edit  r build again  ↓ ↑ scroll  L all lessons  q quit",
                           .status = viewer->status},
            body);
  uint32_t line = g_array_index(sheet.errors, struct remark, 0).line;
  int natural = MAX((int)lesson_line_number(sheet.source, line) - body.height / 2, 0);
  int skipped = natural + viewer->view.scroll[PANEL_SOURCE];
  sheet_draw_framed(grid, &sheet, body, &skipped);
  viewer->view.scroll[PANEL_SOURCE] = skipped - natural;
  return grid;
}
