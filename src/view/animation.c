#include "view/animation.h"

#include "base/sorted.h"
#include "model/navigate.h"
#include "source/lesson.h"
#include "words/label.h"

enum { MOST_FLIGHTS = 6, MOST_WAYPOINTS = 5, MOST_MOMENTS = 2000, LONGEST_WALK = 8 };

struct flight {
  uint32_t id;
  struct point waypoints[MOST_WAYPOINTS];
  int count;
};

struct move {
  uint32_t earlier, later;
  double progress; /* from the earlier to the later */
};

static struct move move_of(const struct scene *scene) {
  uint32_t from = scene->view->moved_from;
  uint32_t to = scene->lens.at;
  double remaining = scene->view->remaining;
  return (struct move){MIN(from, to), MAX(from, to), from <= to ? 1 - remaining : remaining};
}

enum phase animation_phase(const struct scene *scene) {
  const struct loop *loop = scene->lens.loop;
  if (scene->view->remaining <= 0)
    return lens_moment(scene->lens)->phase;
  struct move move = move_of(scene);
  uint32_t end = count_up_to(loop->phases, 0, move.later);
  uint32_t entered = MIN(end - count_up_to(loop->phases, 0, move.earlier), LONGEST_WALK);
  uint32_t reached = end - entered + MIN((uint32_t)(move.progress * (entered + 1)), entered);
  return reached ? loop_moment(loop, g_array_index(loop->phases, uint32_t, reached - 1))->phase
                 : PHASE_MAIN;
}

static struct point source_point(const struct scene *scene, uint32_t id) {
  const struct landmarks *landmarks = &scene->landmarks;
  const struct site *site = loop_site(scene->lens.loop, loop_origin_of(scene->lens.loop, id)->site);
  if (!site->source || site->source != landmarks->source)
    return (struct point){0};
  struct rectangle area = landmarks->source_area;
  int row = (int)count_up_to(lesson_of(site->source)->shown_lines, 0, site->line) - 1 -
            (int)landmarks->first_source_row;
  return (struct point){area.x + MIN(5 + (int)MIN(site->column, 99), area.width / 2),
                        area.y + CLAMP(row, 0, area.height - 1)};
}

/* Where the occurrence is just after a moment. */
static struct point point_after(const struct scene *scene, uint32_t id, uint32_t moment) {
  const struct landmarks *landmarks = &scene->landmarks;
  const struct occurrence *occurrence = loop_occurrence(scene->lens.loop, id);
  if (moment < occurrence->scheduled)
    return source_point(scene, id);
  if (occurrence->begun && moment >= occurrence->begun)
    return landmarks->stack_bottom;
  bool is_ready = occurrence->ready && moment >= occurrence->ready;
  bool is_ready_on_screen = occurrence->ready && scene->lens.at >= occurrence->ready;
  for (int i = 0; i < landmarks->placed_count && is_ready == is_ready_on_screen; i++)
    if (landmarks->placed[i].id == id)
      return landmarks->placed[i].point;
  return is_ready ? landmarks->queue_head[occurrence->ready_queue]
                  : landmarks->waiting_end[kind_queue(loop_kind(scene->lens.loop, id))];
}

static void add_waypoint(struct flight *flight, struct point point) {
  if (point.y > 0 && flight->count < MOST_WAYPOINTS)
    flight->waypoints[flight->count++] = point;
}

static bool moves_a_callback(struct lens lens) {
  enum moment_kind kind = lens_moment(lens)->kind;
  return (kind == MOMENT_SCHEDULE || kind == MOMENT_READY || kind == MOMENT_BEGIN) &&
         navigate_is_beat(lens, false);
}

bool animation_is_needed(struct lens lens, uint32_t from) {
  uint32_t earlier = MIN(from, lens.at);
  uint32_t later = MAX(from, lens.at);
  int phases = 0;
  for (lens.at = earlier + 1; lens.at <= later && later - earlier <= MOST_MOMENTS; lens.at++) {
    phases += lens_moment(lens)->kind == MOMENT_PHASE;
    if (phases > 1 || moves_a_callback(lens))
      return true;
  }
  return false;
}

static int plan_flights(const struct scene *scene, struct move move, struct flight *flights) {
  int count = 0;
  for (uint32_t at = move.earlier + 1; at <= move.later; at++) {
    struct lens lens = lens_at(scene->lens, at);
    uint32_t id = lens_moment(lens)->subject;
    if (!moves_a_callback(lens))
      continue;
    int index = 0;
    while (index < count && flights[index].id != id)
      index++;
    if (index == MOST_FLIGHTS)
      continue;
    if (index == count) {
      flights[count++] = (struct flight){.id = id};
      add_waypoint(&flights[index], point_after(scene, id, at - 1));
    }
    add_waypoint(&flights[index], point_after(scene, id, at));
  }
  return count;
}

static void draw_flight(struct scene *scene, const struct flight *flight, double progress) {
  double travelled = progress * progress * (3 - 2 * progress) * (flight->count - 1);
  int leg = MIN((int)travelled, flight->count - 2);
  struct point from = flight->waypoints[leg];
  struct point to = flight->waypoints[leg + 1];
  double along = travelled - leg;
  struct label label = label_at(scene->lens, flight->id);
  int x = (int)(from.x + (to.x - from.x) * along + 0.5);
  unsigned role = style_of_queue(kind_queue(loop_kind(scene->lens.loop, flight->id)));
  grid_text(scene->grid, x, (int)(from.y + (to.y - from.y) * along + 0.5),
            scene->grid->width - x - 1, role | STYLE_BOLD | STYLE_REVERSE, label.text);
}

void animation_draw(struct scene *scene) {
  struct move move = move_of(scene);
  struct flight flights[MOST_FLIGHTS];
  int count = plan_flights(scene, move, flights);
  for (int i = 0; i < count; i++)
    if (flights[i].count >= 2)
      draw_flight(scene, &flights[i], move.progress);
}
