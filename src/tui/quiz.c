#include "tui/quiz.h"

#include "model/queues.h"
#include "model/race.h"
#include "words/label.h"
#include "words/reason.h"

#include <stdlib.h>

enum { MOST_CALLBACKS = 5 };

struct question {
  uint32_t answer; /* 0: nothing runs */
  uint32_t choices[MOST_CALLBACKS + 1];
  unsigned count;
};

static void offer(struct question *question, const struct loop *loop, uint32_t id) {
  for (unsigned i = 0; i < question->count; i++)
    if (question->choices[i] == id || state_outcome(loop, id) == question->choices[i])
      return;
  if (id != 0 && question->count < MOST_CALLBACKS)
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

static bool pose(struct lens lens, struct question *question) {
  *question =
      (struct question){.answer = state_step_id(state_steps(lens), state_steps_begun(lens))};
  offer(question, lens.loop, question->answer);
  g_auto(listing_t) ready = queues_ready(lens, QUEUES_ALL, MOST_CALLBACKS);
  g_auto(listing_t) waiting = queues_waiting(lens, QUEUES_ALL, MOST_CALLBACKS);
  for (uint32_t i = 0; i < MOST_CALLBACKS; i++) {
    offer(question, lens.loop, listing_id(&ready, i));
    offer(question, lens.loop, listing_id(&waiting, i));
  }
  /* In the order of the source, which gives nothing away. */
  g_qsort_with_data(question->choices, (int)question->count, sizeof(uint32_t), compare_lines,
                    (gpointer)lens.loop);
  question->choices[question->count++] = 0;
  return question->answer != 0 || (lens.loop->has_ended && lens.loop->cut == CUT_NONE);
}

char *quiz_text(const struct quiz *quiz, struct lens lens) {
  struct question question;
  if (quiz->verdict)
    return g_strdup(quiz->verdict);
  if (lens_moment(lens)->kind == MOMENT_EXIT)
    return g_strdup_printf("The run is over. Your score: %u of %u.", quiz->right, quiz->asked);
  if (!pose(lens, &question))
    return NULL;
  GString *text = g_string_new(NULL);
  g_string_printf(text, "What runs next? Press its number. Score: %u of %u.\n", quiz->right,
                  quiz->asked);
  for (unsigned i = 0; i < question.count; i++) {
    /* No-break spaces keep a choice on one line. */
    g_autoptr(GString) choice =
        g_string_new(question.choices[i] ? label_at(lens, question.choices[i]).text : "nothing");
    g_string_replace(choice, " ", "\u00A0", 0);
    g_string_append_printf(text, "%u)\u00A0%s\u00A0\u00A0 ", i + 1, choice->str);
  }
  return g_string_free(text, false);
}

bool quiz_answer(struct quiz *quiz, struct lens lens, unsigned choice, const char *onward_key) {
  struct question question;
  if (quiz->verdict || lens_moment(lens)->kind == MOMENT_EXIT || !pose(lens, &question) ||
      choice - 1 >= question.count)
    return false;
  uint32_t chosen = question.choices[choice - 1];
  uint32_t answer = question.answer;
  bool lost_by_timing = answer && chosen && race_of(lens.loop, answer).loser == chosen;
  bool is_right = chosen == answer || lost_by_timing;
  uint32_t position = state_steps_begun(lens) + 1;
  if (position > quiz->scored_until) {
    quiz->scored_until = position;
    quiz->asked++;
    quiz->right += is_right;
  }
  g_autofree char *reason = !answer          ? reason_for_end(lens.loop)
                            : lost_by_timing ? reason_for_race(lens, answer)
                                             : reason_for_step(lens, answer);
  quiz->verdict = g_strdup_printf("%s: %s ran. Score: %u of %u.%s%s%s\n%s",
                                  lost_by_timing ? "That could be, but this time"
                                  : is_right     ? "Right"
                                                 : "No",
                                  answer ? label_of_step(lens.loop, answer).text : "nothing more",
                                  quiz->right, quiz->asked, answer ? " Press " : "",
                                  answer ? onward_key : "", answer ? " to go on." : "", reason);
  return true;
}
