/* The queues, at one of three levels. What is ready stands at the left in brackets, head first;
 * what waits stands at the right. */
#include "model/queues.h"
#include "view/animation.h"
#include "words/label.h"
#include "words/text.h"

enum { NAME_WIDTH = 12, MOST_ITEMS_IN_A_ROW = 12, NARROWEST_ITEM = 6, SHORTEST_SHOWN_US = 100 };

struct lane {
  const char *name;
  unsigned ready, waiting; /* sets of queues */
  int share;               /* of the panel's rows, in eighths */
};

#define OWN_LANE(name, queues)                                                                     \
  { name, queues, queues, 1 }

static const struct lane *const lanes_at_level[LEVEL_COUNT] = {
    [LEVEL_PHASES] = (const struct lane[]){OWN_LANE("nextTick", QUEUE_SET(QUEUE_NEXT_TICK)),
                                           OWN_LANE("promise", QUEUE_SET(QUEUE_PROMISE)),
                                           OWN_LANE("timers", QUEUE_SET(QUEUE_TIMERS)),
                                           OWN_LANE("pending", QUEUE_SET(QUEUE_PENDING)),
                                           OWN_LANE("idle/prep", QUEUE_SET(QUEUE_IDLE) |
                                                                     QUEUE_SET(QUEUE_PREPARE)),
                                           OWN_LANE("poll", QUEUE_SET(QUEUE_POLL)),
                                           OWN_LANE("check", QUEUE_SET(QUEUE_CHECK)),
                                           OWN_LANE("close", QUEUE_SET(QUEUE_CLOSE)),
                                           {0}},
    [LEVEL_BASIC] = (const struct lane[]){{"background", 0, QUEUES_ALL, 4},
                                          {"callbacks", QUEUES_ALL, 0, 4},
                                          {0}},
    [LEVEL_TASKS] = (const struct lane[]){{"microtasks", QUEUES_MICRO, 0, 3},
                                          {"macrotasks", QUEUES_MACRO, 0, 3},
                                          {"waiting", 0, QUEUES_ALL, 2},
                                          {0}},
};

static char *item_text(const struct scene *scene, uint32_t id, bool is_ready, bool is_crowded) {
  struct lens lens = scene->lens;
  struct label label = label_at(lens, id);
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  const char *doubt = occurrence->is_inferred && is_ready ? "~" : "";
  const char *unref = state_is_referenced(lens, id) ? "" : " (unref)";
  if (is_ready)
    return g_strdup_printf("[%s%s%s]", doubt, label.text, unref);
  if (!state_is_timer(lens.loop, id))
    return g_strdup(label.text);
  int64_t now = (int64_t)loop_time(lens.loop, lens.at) + scene->view->asleep_us;
  int64_t left = MAX(state_due_us(lens.loop, id) - now, SHORTEST_SHOWN_US);
  if (is_crowded)
    return left < 1000000
               ? g_strdup_printf("%s %dms%s", label.text, (int)((left + 999) / 1000), unref)
               : g_strdup_printf("%s %.1fs%s", label.text, (double)left / 1e6, unref);
  return g_strdup_printf("%s in %s%s", label.text, text_duration(left).text, unref);
}

static unsigned item_style(struct lens lens, uint32_t id, bool is_ready) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  unsigned role =
      style_of_queue(is_ready ? occurrence->ready_queue : kind_queue(loop_kind(lens.loop, id)));
  if (!occurrence->is_users && !occurrence->is_stand_in)
    return ROLE_INTERNAL;
  return role | (is_ready ? STYLE_BOLD : 0);
}

/* One side of a lane, as it is laid out row by row. */
struct flow {
  struct listing listing;
  bool is_ready;
  uint32_t next;
};

static uint32_t left_over(const struct flow *flow) {
  return flow->listing.total - MIN(flow->next, flow->listing.total);
}

static char *count_text(const struct flow *flow, uint32_t count) {
  return g_strdup_printf(flow->listing.has_more_than_total ? "%u+ more" : "+%u", count);
}

/* Takes as many items as fit in `room`, and draws them if `at` is given. Returns the width used. */
static int flow_row(struct scene *scene, struct flow *flow, int room, bool is_last_row,
                    const struct point *at) {
  int gap = flow->is_ready ? 1 : 2;
  int used = 0;
  for (uint32_t id; (id = listing_id(&flow->listing, flow->next)) != 0; flow->next++) {
    g_autofree char *text = item_text(scene, id, flow->is_ready, flow->listing.total > 2);
    g_autofree char *rest = count_text(flow, left_over(flow) - 1);
    int start = used + (used ? gap : 0);
    int space = room - start - (is_last_row && left_over(flow) > 1 ? text_width(rest) + 1 : 0);
    if (text_width(text) > space && (used > 0 || space < NARROWEST_ITEM))
      break;
    used = start + MIN(text_width(text), space);
    if (!at)
      continue;
    grid_text(scene->grid, at->x + start, at->y, space, item_style(scene->lens, id, flow->is_ready),
              text);
    struct landmarks *landmarks = &scene->landmarks;
    if (landmarks->placed_count < MOST_PLACED) {
      landmarks->placed[landmarks->placed_count].id = id;
      landmarks->placed[landmarks->placed_count++].point = (struct point){at->x + start, at->y};
    }
  }
  if (!is_last_row || left_over(flow) == 0)
    return used;
  g_autofree char *rest = count_text(flow, left_over(flow));
  used += used > 0;
  if (at)
    grid_text(scene->grid, at->x + used, at->y, room - used, STYLE_BOLD, rest);
  return MIN(used + text_width(rest), room);
}

static int measure_row(struct scene *scene, struct flow flow, int room, bool is_last_row) {
  return flow_row(scene, &flow, room, is_last_row, NULL);
}

static void draw_items(struct scene *scene, const struct lane *lane, struct rectangle area) {
  uint32_t skipped = (uint32_t)*scene->scroll;
  uint32_t limit = skipped + (uint32_t)area.height * MOST_ITEMS_IN_A_ROW;
  struct flow ready = {queues_ready(scene->lens, lane->ready, limit), true, skipped};
  struct flow waiting = {queues_waiting(scene->lens, lane->waiting, limit), false, skipped};
  scene->landmarks.longest_lane =
      MAX(scene->landmarks.longest_lane, MAX(ready.listing.total, waiting.listing.total));
  for (int row = 0; row < area.height; row++) {
    bool is_last = row == area.height - 1;
    /* Each side may have half the row, and whatever the other does not need. */
    int for_waiting = measure_row(scene, waiting, area.width / 2, is_last);
    int used = flow_row(scene, &ready, area.width - for_waiting - (for_waiting ? 2 : 0), is_last,
                        &(struct point){area.x, area.y + row});
    int room = area.width - used - (used ? 2 : 0);
    int indent = lane->ready ? area.width - measure_row(scene, waiting, room, is_last) : 0;
    flow_row(scene, &waiting, room, is_last, &(struct point){area.x + indent, area.y + row});
  }
  listing_clear(&ready.listing);
  listing_clear(&waiting.listing);
}

static void draw_ring(struct scene *scene, const struct lane *lane, struct rectangle area) {
  const struct loop *loop = scene->lens.loop;
  enum queue first_of_turn = loop->start_flags & START_TIMERS_LAST ? QUEUE_PENDING : QUEUE_TIMERS;
  bool is_last = lane->ready & QUEUE_SET(QUEUE_CLOSE);
  gunichar glyph = lane->ready & QUEUE_SET(QUEUE_TIMERS) ? U'╭' : is_last ? U'╰' : U'│';
  if (loop->runtime_version && (lane->ready & QUEUE_SET(first_of_turn)))
    glyph = U'◇';
  for (int row = 0; row < (is_last ? 1 : area.height); row++)
    grid_put(scene->grid, area.x, area.y + row, ROLE_ASIDE, row ? U'│' : glyph);
  for (enum phase phase = PHASE_TIMERS; phase <= PHASE_CLOSE; phase++)
    if (lane->ready & QUEUE_SET(phase))
      scene->landmarks.ring[phase] = (struct point){area.x, area.y};
}

static void draw_lane(struct scene *scene, const struct lane *lane, struct rectangle area) {
  const struct moment *moment = lens_moment(scene->lens);
  bool is_phase = scene->view->level == LEVEL_PHASES && (lane->ready & QUEUES_MACRO);
  if (is_phase)
    draw_ring(scene, lane, area);
  /* The lane from which the present callback was taken is lit, as is the present phase. */
  uint32_t step = state_running_or_ending(scene->lens);
  bool is_source = state_shows(scene->lens, step) &&
                   (lane->ready & QUEUE_SET(loop_occurrence(scene->lens.loop, step)->queue));
  bool is_present = is_phase && (lane->ready & QUEUE_SET(moment->phase));
  unsigned role = scene->view->level == LEVEL_PHASES && is_source
                      ? style_of_queue((enum queue)g_bit_nth_lsf(lane->ready, -1))
                      : ROLE_PLAIN;
  int indent = scene->view->level == LEVEL_PHASES ? 2 : 1;
  grid_text(scene->grid, area.x + indent, area.y, MIN(NAME_WIDTH, area.width) - indent,
            role | (is_source ? STYLE_REVERSE : 0) | (is_source || is_present ? STYLE_BOLD : 0),
            lane->name);

  area.x += NAME_WIDTH;
  area.width -= NAME_WIDTH + 1;
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
    if (lane->ready & QUEUE_SET(queue))
      scene->landmarks.queue_head[queue] = (struct point){area.x, area.y};
    if (lane->waiting & QUEUE_SET(queue))
      scene->landmarks.waiting_end[queue] =
          (struct point){area.x + (lane->ready ? area.width * 2 / 3 : 0), area.y};
  }
  if (is_present && moment->kind == MOMENT_WAIT) {
    int used = grid_text(scene->grid, area.x, area.y, area.width, STYLE_BOLD, "asleep ");
    area.x += used;
    area.width -= used;
  }
  draw_items(scene, lane, area);
}

static char *title_of(const struct scene *scene) {
  const struct moment *moment = lens_moment(scene->lens);
  const char *state = moment->phase == PHASE_MAIN          ? "not started"
                      : moment->phase == PHASE_EXIT        ? "stopped"
                      : scene->view->level == LEVEL_PHASES ? phase_name(moment->phase)
                      : moment->kind == MOMENT_WAIT        ? "asleep"
                                                           : "turning";
  return g_strdup_printf("Loop: %s", state);
}

static void draw_legend(struct scene *scene, struct rectangle area) {
  bool shows_phases = scene->view->level == LEVEL_PHASES;
  g_autofree char *view = g_strdup_printf(" %s view ", level_name(scene->view->level));
  int right = area.x + area.width - 2;
  int bottom = area.y + area.height - 1;
  grid_text(scene->grid, right - text_width(view), bottom, area.width, ROLE_ASIDE, view);
  if (!shows_phases || area.width < 44)
    return;
  grid_text(scene->grid, area.x + 21, area.y, area.width, ROLE_PLAIN, " [ready] ");
  grid_text(scene->grid, right - 8, area.y, area.width, ROLE_PLAIN, " waiting ");
  grid_text(scene->grid, area.x + 1, bottom, area.width, ROLE_ASIDE, "◇ a turn starts here ");
}

static void draw(struct scene *scene, struct rectangle area, struct rectangle inside) {
  draw_legend(scene, area);
  *scene->scroll = MAX(*scene->scroll, 0);
  int eighths = 0;
  for (const struct lane *lane = lanes_at_level[scene->view->level]; lane->name; lane++) {
    int top = inside.height * eighths / 8;
    eighths += lane->share;
    int height = inside.height * eighths / 8 - top;
    if (height > 0)
      draw_lane(scene, lane, (struct rectangle){inside.x, inside.y + top, inside.width, height});
  }
  int skipped = scene_scroll(scene, 0, (int)scene->landmarks.longest_lane - 1);
  g_autofree char *notice = g_strdup_printf(" first %d of each hidden ", skipped);
  if (skipped > 0)
    grid_text(scene->grid, area.x + 1, area.y + area.height - 1, inside.width, STYLE_BOLD, notice);

  struct point marker = scene->landmarks.ring[animation_phase(scene)];
  if (marker.y)
    grid_put(scene->grid, marker.x, marker.y, STYLE_BOLD, U'▶');
}

const struct panel loop_panel = {.title = title_of, .draw = draw};
