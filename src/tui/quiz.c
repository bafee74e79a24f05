#include "tui/quiz.h"

#include "model/queues.h"
#include "model/race.h"
#include "words/label.h"
#include "words/reason.h"
#include "words/text.h"

enum { MOST_CHOICES = 4, LONGEST_NAME = 20, STEPS_SOUGHT_AT_ONCE = 1000 };

struct question {
  uint32_t answer;
  uint32_t choices[MOST_CHOICES]; /* as they stand on the screen: it may be a stand-in */
  unsigned count;
};

static bool leads_to(const struct loop *loop, uint32_t choice, uint32_t step) {
  return choice == step || state_outcome(loop, choice) == step;
}

static void offer(struct question *question, uint32_t id) {
  for (unsigned i = 0; i < question->count; i++)
    if (question->choices[i] == id)
      return;
  if (question->count < MOST_CHOICES)
    question->choices[question->count++] = id;
}

static int compare_lines(gconstpointer a, gconstpointer b, gpointer data) {
  const struct loop *loop = data;
  const struct site *first = loop_site(loop, label_site(loop, *(const uint32_t *)a));
  const struct site *second = loop_site(loop, label_site(loop, *(const uint32_t *)b));
  return first->line != second->line
             ? (first->line > second->line) - (first->line < second->line)
             : (first->column > second->column) - (first->column < second->column);
}

/* A choice is between the heads of the queues, and the timers and I/O that may become one. There is
 * none unless what runs is among them. */
static bool pose(struct lens lens, struct question *question) {
  *question =
      (struct question){.answer = state_step_id(state_steps(lens), state_steps_begun(lens))};
  if (lens_moment(lens)->kind != MOMENT_END || !question->answer)
    return false;
  g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(uint32_t));
  for (enum queue queue = 0; queue < QUEUE_COUNT; queue++) {
    g_auto(listing_t) ready = queues_ready(lens, QUEUE_SET(queue) & QUEUES_ALL, 1);
    g_array_append_vals(candidates, ready.ids->data, ready.ids->len);
  }
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUES_MACRO, MOST_CHOICES);
  g_array_append_vals(candidates, waiting.ids->data, waiting.ids->len);
  for (guint i = 0; i < candidates->len && question->count == 0; i++)
    if (leads_to(lens.loop, g_array_index(candidates, uint32_t, i), question->answer))
      offer(question, g_array_index(candidates, uint32_t, i));
  for (guint i = 0; i < candidates->len && question->count > 0; i++)
    offer(question, g_array_index(candidates, uint32_t, i));
  /* In the order of the source, which gives nothing away. */
  g_qsort_with_data(question->choices, (int)question->count, sizeof(uint32_t), compare_lines,
                    (gpointer)lens.loop);
  return question->count > 1;
}

static void append_choice(GString *text, struct lens lens, unsigned number, uint32_t id) {
  const struct occurrence *occurrence = loop_occurrence(lens.loop, id);
  bool is_ready = state_shows(lens, id) && state_has_joined(lens, id);
  g_autofree char *name = text_cut(label_at(lens, id).text, LONGEST_NAME);
  g_autoptr(GString) choice = g_string_new(NULL);
  g_string_printf(choice, "%u) %s, %s ", number, name,
                  is_ready ? label_of_queue(lens, occurrence->ready_queue).text : "waiting");
  g_string_replace(choice, " ", "\u00A0", 0); /* to keep it on one line */
  g_string_append_printf(text, "%s ", choice->str);
}

char *quiz_text(const struct quiz *quiz, struct lens lens) {
  struct question question;
  if (lens_moment(lens)->kind == MOMENT_EXIT)
    return quiz->asked
               ? g_strdup_printf("The run is over. Your score: %u of %u.", quiz->right, quiz->asked)
               : g_strdup("The run is over, with no choice between callbacks to ask about.");
  if (quiz->seeks || !pose(lens, &question))
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "Which runs next? Press its number. Score: %u of %u.\n", quiz->right,
                  quiz->asked);
  for (unsigned i = 0; i < question.count; i++)
    append_choice(text, lens, i + 1, question.choices[i]);
  return g_string_free(text, false);
}

static void judge(struct viewer *viewer, const struct question *question, uint32_t chosen) {
  struct quiz *quiz = &viewer->quiz;
  struct lens lens = viewer->cursor.lens;
  uint32_t answer = question->answer;
  bool has_run = leads_to(lens.loop, chosen, answer);
  struct race race = race_of(lens.loop, answer);
  bool lost_by_timing = !has_run && race.loser &&
                        (leads_to(lens.loop, chosen, state_outcome(lens.loop, race.loser)) ||
                         race_is_between(lens.loop, race.winner, chosen));
  if (lens.at > quiz->scored_until) {
    quiz->scored_until = lens.at;
    quiz->asked++;
    quiz->right += has_run || lost_by_timing;
  }
  g_autofree char *reason = (lost_by_timing ? reason_for_race : reason_for_step)(lens, answer);
  viewer->verdict =
      g_strdup_printf("%s %s ran. Score: %u of %u.\n%s",
                      lost_by_timing ? "Right, it could have; but this time"
                      : has_run      ? "Right:"
                                     : "No:",
                      label_of_step(lens.loop, answer).text, quiz->right, quiz->asked, reason);
  cursor_forward(&viewer->cursor, STRIDE_STEP, 1, viewer->now);
}

static void seek_onwards(struct viewer *viewer) {
  cursor_forward(&viewer->cursor, STRIDE_STEP, 1, viewer->now);
  viewer->quiz.seeks = true;
}

void quiz_toggle(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  cursor_halt(cursor);
  viewer->quiz.seeks = viewer->quiz.is_on = !viewer->quiz.is_on;
  if (viewer->quiz.is_on && cursor_is_at_end(cursor))
    cursor_jump(cursor, 0);
}

bool quiz_key(struct viewer *viewer, const struct key *key, const struct action *action) {
  struct quiz *quiz = &viewer->quiz;
  struct question question;
  bool is_asked = !viewer->verdict && !quiz->seeks && pose(viewer->cursor.lens, &question);
  unsigned number = (unsigned)g_ascii_digit_value(key->name[0]);
  if (is_asked && number - 1 < question.count)
    judge(viewer, &question, question.choices[number - 1]);
  else if (is_asked && number == 0)
    seek_onwards(viewer);
  else if (is_asked && (action->flags & ACTION_GOES_ON))
    viewer_say(viewer, "Answer with a number first, or press 0 to pass. %s leaves the quiz.",
               viewer_key_for(viewer, quiz_toggle));
  else
    quiz->seeks =
        action->flags & ACTION_GOES_ON || (quiz->seeks && !(action->flags & ACTION_CLEARS_VERDICT));
  return g_ascii_isdigit(key->name[0]) || (action->flags & ACTION_GOES_ON);
}

void quiz_catch_up(struct viewer *viewer) {
  struct cursor *cursor = &viewer->cursor;
  struct question question;
  for (int i = 0; viewer->quiz.seeks && i < STEPS_SOUGHT_AT_ONCE; i++) {
    if (pose(cursor->lens, &question) || cursor_is_at_end(cursor))
      viewer->quiz.seeks = false;
    else if (!navigate_forward(cursor->lens, STRIDE_STEP))
      return;
    else
      cursor_forward(cursor, STRIDE_STEP, 1, viewer->now);
  }
}
