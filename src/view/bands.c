#include "view/bands.h"

#include "view/chips.h"
#include "words/loop_story.h"
#include "words/text.h"

enum { MARK_WIDTH = 2 };

int bands_count(const struct loop *loop) {
  g_autoptr(GPtrArray) loops = loops_numbered(loop);
  return loops->len > 1 ? (int)loops->len : 0;
}

static uint32_t moment_by(const struct loop *loop, uint64_t us) {
  uint32_t low = 0;
  for (uint32_t high = loop_last_moment(loop); low < high;) {
    uint32_t middle = high - (high - low) / 2;
    if (loop_time(loop, middle) <= us)
      low = middle;
    else
      high = middle - 1;
  }
  return low;
}

static void draw_band(struct scene *scene, const struct loop *loop, struct rectangle row,
                      uint64_t start_us, double column_us) {
  for (int x = 0; x < row.width; x++) {
    uint64_t from = start_us + (uint64_t)(x * column_us);
    uint64_t until = start_us + (uint64_t)((x + 1) * column_us);
    struct lens lens = {.loop = loop, .at = moment_by(loop, until)};
    uint32_t id = state_present_step(lens);
    bool runs = id && state_end_us(loop, id) >= from;
    if (runs)
      grid_put(scene->grid, row.x + x, row.y, chips_role(lens, id), U'█');
    else if (until >= loop_time(loop, 0) &&
             (!loop->has_ended || from <= loop_time(loop, loop_last_moment(loop))))
      grid_put(scene->grid, row.x + x, row.y, ROLE_BORDER, U'·');
    uint64_t now = loop == scene->goal.loop ? lens_moment(scene->goal)->time_us : UINT64_MAX;
    if (now >= from && (now < until || (x == row.width - 1 && now != UINT64_MAX)))
      grid_put(scene->grid, row.x + x, row.y, STYLE_SOLID, U'▲');
  }
}

void bands_draw(struct scene *scene, struct rectangle area) {
  const struct loop *own = scene->goal.loop;
  g_autoptr(GPtrArray) loops = loops_numbered(own);
  uint64_t start_us = UINT64_MAX;
  uint64_t end_us = 0;
  int names = 0;
  for (guint i = 0; i < loops->len; i++) {
    const struct loop *loop = loops->pdata[i];
    start_us = MIN(start_us, loop_time(loop, 0));
    end_us = MAX(end_us, loop_time(loop, loop_last_moment(loop)));
    names = MAX(names, text_width(loop_story_name(loop).text));
  }
  names = MIN(MARK_WIDTH + names + 1, area.width * 2 / 5);
  int first = CLAMP((int)own->number - 1 - area.height / 2, 0, (int)loops->len - area.height);
  for (int y = 0; y < area.height; y++) {
    const struct loop *loop = loops->pdata[first + y];
    struct rectangle row = {area.x + names, area.y + y, area.width - names - 1, 1};
    grid_put(scene->grid, area.x, row.y, STYLE_BOLD, loop == own ? U'▶' : ' ');
    grid_text(scene->grid, area.x + MARK_WIDTH, row.y, names - MARK_WIDTH - 1,
              loop == own ? STYLE_BOLD : ROLE_ASIDE, loop_story_name(loop).text);
    draw_band(scene, loop, row, start_us, (double)MAX(end_us - start_us, 1) / MAX(row.width, 1));
  }
}
