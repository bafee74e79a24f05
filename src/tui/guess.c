#include "tui/guess.h"

#include "words/answers.h"
#include "words/text.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_PRINT = 400, LONGEST_QUOTE = 26 };

static void free_prints(struct guess *guess) {
  while (guess->count > 0)
    g_free(guess->prints[--guess->count].text);
}

void guess_clear(struct guess *guess) {
  free_prints(guess);
  g_free(guess->praise);
  *guess = (struct guess){0};
}

static char *text_of_chunk(const struct loop *loop, uint32_t chunk) {
  uint32_t start = loop_chunk(loop, chunk - 1)->end;
  g_autofree char *text = text_printable((const char *)loop->output->data + start,
                                         MIN(loop_chunk(loop, chunk)->end - start, LONGEST_PRINT));
  g_auto(GStrv) words = g_regex_split_simple("\\s+", g_strstrip(text), 0, 0);
  return *text ? g_strjoinv(" ", words) : g_strdup("(an empty line)");
}

static int compare_texts(const void *left, const void *right) {
  g_autofree char *first = g_utf8_collate_key_for_filename(((const struct print *)left)->text, -1);
  g_autofree char *second =
      g_utf8_collate_key_for_filename(((const struct print *)right)->text, -1);
  return strcmp(first, second);
}

void guess_collect(struct guess *guess, const struct loop *loop) {
  free_prints(guess);
  for (uint32_t chunk = 1; chunk < loop->chunks->len && !guess->has_more; chunk++) {
    uint32_t moment = loop_chunk(loop, chunk)->moment;
    if (loop_moment(loop, moment)->detail) /* no callback printed it */
      continue;
    guess->has_more = guess->count == ORDER_MOST_PRINTS;
    if (!guess->has_more)
      guess->prints[guess->count++] = (struct print){text_of_chunk(loop, chunk), moment};
  }
  qsort(guess->prints, (size_t)guess->count, sizeof *guess->prints, compare_texts);
}

bool guess_is_placed(const struct guess *guess, int index) {
  for (int i = 0; i < guess->placed_count; i++)
    if (guess->placed[i] == index)
      return true;
  return false;
}

void guess_select(struct guess *guess, int direction) {
  for (int tried = 0;
       tried < guess->count && (tried == 0 || guess_is_placed(guess, guess->selected)); tried++)
    guess->selected = (guess->selected + guess->count + direction) % guess->count;
}

void guess_place(struct guess *guess, int index) {
  if (index < 0 || index >= guess->count || guess_is_placed(guess, index))
    return;
  guess->placed[guess->placed_count++] = index;
  if (index == guess->selected)
    guess_select(guess, 1);
}

void guess_take_back(struct guess *guess) {
  if (guess->placed_count > 0)
    guess->selected = guess->placed[--guess->placed_count];
}

/* The prints as they happened. */
struct trial {
  struct order order;
  const char *texts[ORDER_MOST_PRINTS];
};

static struct trial trial_of(const struct guess *guess, const struct loop *loop) {
  struct trial trial = {.order = {.loop = loop, .count = guess->count}};
  for (int i = 0; i < guess->count; i++) {
    int rank = 0;
    for (int j = 0; j < guess->count; j++)
      rank += guess->prints[j].moment < guess->prints[i].moment;
    trial.order.moments[rank] = guess->prints[i].moment;
    trial.texts[rank] = guess->prints[i].text;
  }
  return trial;
}

/* Of the prints with this text that have no place: one that can come next, or else the first. */
static int best_with_text(const struct trial *trial, const char *text) {
  int first = -1;
  for (int i = 0; i < trial->order.count; i++) {
    if (trial->order.places[i] || !g_str_equal(trial->texts[i], text))
      continue;
    if (order_obstacle(&trial->order, i) == ORDER_NO_OBSTACLE)
      return i;
    first = first < 0 ? i : first;
  }
  return first;
}

static char *tell_mistake(const struct trial *trial, struct lens lens, int place, int chosen,
                          int obstacle) {
  g_autofree char *theirs = text_cut(trial->texts[chosen], LONGEST_QUOTE);
  g_autofree char *right = text_cut(trial->texts[obstacle], LONGEST_QUOTE);
  g_autofree char *why = answer_order(lens, trial->order.moments[chosen]);
  return g_strdup_printf("You had “%s” as number %d, but “%s” comes before it.\n%s", theirs, place,
                         right, why);
}

char *guess_judge(const struct guess *guess, struct lens lens, uint32_t *mistake) {
  struct trial trial = trial_of(guess, lens.loop);
  int turned = -1;
  *mistake = 0;
  for (int i = 0; i < guess->count; i++) {
    int chosen = best_with_text(&trial, guess->prints[guess->placed[i]].text);
    int obstacle = order_obstacle(&trial.order, chosen);
    if (obstacle != ORDER_NO_OBSTACLE) {
      *mistake = trial.order.moments[obstacle];
      return tell_mistake(&trial, lens_at(lens, *mistake), i + 1, chosen, obstacle);
    }
    trial.order.places[chosen] = i + 1;
    turned = turned < 0 && chosen != i ? i : turned;
  }
  if (turned < 0)
    return g_strdup("Right: that is the order in which it printed.");
  g_autofree char *winner = text_cut(trial.texts[turned], LONGEST_QUOTE);
  return g_strdup_printf("Right. This run had “%s” as number %d, but that was a race, which only "
                         "timing decided.",
                         winner, turned + 1);
}
