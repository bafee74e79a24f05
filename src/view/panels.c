#include "view/panels.h"

extern const struct panel source_panel, stack_panel, loop_panel, output_panel, waiting_panel,
    promise_panel, timeline_panel;

const struct panel *const panels[PANEL_COUNT] = {
    [PANEL_SOURCE] = &source_panel,    [PANEL_STACK] = &stack_panel,
    [PANEL_LOOP] = &loop_panel,        [PANEL_OUTPUT] = &output_panel,
    [PANEL_WAITING] = &waiting_panel,  [PANEL_PROMISES] = &promise_panel,
    [PANEL_TIMELINE] = &timeline_panel};

/* Beyond so many looks, a panel is measured ever more rarely. */
enum { MOST_MOMENTS = 20000, EVERY_ONE_UP_TO = 96 };

struct survey {
  struct needs needs;
  uint32_t until;
  bool is_made, is_final;
};

static bool is_worth_a_look(struct lens lens) {
  const struct moment *moment = lens_moment(lens);
  if (moment->kind == MOMENT_LINE || moment->kind == MOMENT_OUTPUT)
    return true;
  return state_shows(lens, moment->subject) ||
         loop_occurrence(lens.loop, moment->subject)->is_stand_in;
}

static struct needs survey_run(struct lens lens) {
  struct needs needs = {0};
  uint32_t last = loop_last_moment(lens.loop);
  for (enum panel_id id = NO_PANEL + 1; id < PANEL_COUNT; id++) {
    uint32_t offered = 0;
    uint32_t next = 0;
    for (lens.at = 1; panels[id]->measured_at && lens.at < MIN(last, MOST_MOMENTS); lens.at++) {
      if (!(panels[id]->measured_at & 1U << lens_moment(lens)->kind) || !is_worth_a_look(lens) ||
          offered++ < next)
        continue;
      next = offered + (offered > EVERY_ONE_UP_TO ? offered / 8 : 0);
      panels[id]->measure(lens, &needs);
    }
    panels[id]->measure(lens_at(lens, last), &needs);
  }
  return needs;
}

/* What is still to come is not known, so there is room for a little of everything. */
static void leave_room(struct needs *needs) {
  needs->is_guessed = true;
  scene_need(&needs->panels[PANEL_STACK], 36, 10);
  scene_need(&needs->panels[PANEL_OUTPUT], 40, 12);
  scene_need(&needs->panels[PANEL_WAITING], 28, 4);
  scene_need(&needs->panels[PANEL_TIMELINE], 120, 4);
  for (int queue = 0; queue < QUEUE_SIZES; queue++)
    if (needs->queues[queue].count == 0 &&
        (queue >= QUEUE_NEXT_TICK || queue == QUEUE_TIMERS || queue == QUEUE_POLL))
      needs->queues[queue] = (struct queue_size){1, 16, 16};
}

const struct needs *panels_needs(struct lens lens) {
  const char *key = lens.internals ? "needs with internals" : "needs";
  struct survey *survey = g_dataset_get_data(lens.loop, key);
  if (!survey)
    g_dataset_set_data_full(lens.loop, key, survey = g_new0(struct survey, 1), g_free);
  uint32_t last = loop_last_moment(lens.loop);
  if (!survey->is_final && (!survey->is_made || last != survey->until || last == 0)) {
    survey->needs = survey_run((struct lens){.loop = lens.loop, .internals = lens.internals});
    survey->until = last;
    survey->is_made = true;
    if (!lens.loop->has_ended)
      leave_room(&survey->needs);
  }
  survey->is_final = survey->is_final || lens.loop->has_ended || last > MOST_MOMENTS ||
                     state_steps_begun(lens) > 1;
  return &survey->needs;
}
