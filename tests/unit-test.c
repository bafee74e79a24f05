/* The parts that need no process: spans, and the reading of source and text. */
#include "driver.h"
#include "model/spans.h"
#include "source/syntax.h"
#include "source/typography.h"
#include "view/grid.h"
#include "words/text.h"

#include <string.h>

static void spans_agree_with_a_scan(void) {
  enum { STAYS = 5000 };
  static uint32_t arrivals[STAYS], departures[STAYS];
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  struct spans spans;
  spans_init(&spans);
  uint32_t count = 0;
  uint32_t now = 0;
  while (count < STAYS) {
    arrivals[count] = ++now;
    departures[count] = UINT32_MAX;
    spans_arrive(&spans, count + 1, now);
    count++;
    for (int i = 0; i < 6; i++) {
      uint32_t slot = count - 1 - (uint32_t)g_rand_int_range(random, 0, (int)MIN(count, 40));
      if (departures[slot] == UINT32_MAX)
        spans_depart(&spans, slot, departures[slot] = ++now);
    }
  }
  for (uint32_t moment = 0; moment <= now; moment += 7) {
    struct spans_search search = spans_present(&spans, moment);
    for (uint32_t slot = 0; slot < STAYS; slot++)
      if (arrivals[slot] <= moment && moment < departures[slot])
        g_assert_cmpuint(spans_next(&search), ==, slot + 1);
    g_assert_cmpuint(spans_next(&search), ==, 0);
  }
  spans_clear(&spans);
}

static void spans_can_be_searched_by_departure(void) {
  enum { STAYS = 600 };
  struct spans spans;
  spans_init(&spans);
  for (uint32_t i = 0; i < STAYS; i++) /* the last to arrive is the first to leave */
    spans_add_finished(&spans, i + 1, STAYS - i, STAYS + 1 + i);
  for (uint32_t moment = 0; moment <= 2 * STAYS; moment++) {
    struct spans_search search = spans_present_by_departure(&spans, moment);
    for (uint32_t i = 0; i < STAYS; i++)
      if (STAYS - i <= moment && moment < STAYS + 1 + i)
        g_assert_cmpuint(spans_next(&search), ==, i + 1);
    g_assert_cmpuint(spans_next(&search), ==, 0);
  }
  spans_clear(&spans);
}

static struct source *source_of(const char *text) {
  return source_new("test.js", text, strlen(text));
}

static void callbacks_are_named_from_their_source(void) {
  static const char *const cases[][2] = {
      {"f(() => console.log(3))", "log(3)"},
      {"f(async function () { a(); console.error(`x${y}`); })", "error(`x${y}`)"},
      {"f(function named() {}, 1)", "named"},
      {"f(this.handlers.done)", "done"},
      {"f(x => { const y = await load(x); })", "load(x)"},
      {"f(() => { /* ) */ g(/[)]/, ')') })", "g(/[)]/, ')')"},
      {"f(() => {\n  n++\n  m++\n})", "n++"},
      {"f(() => { let s = 1; if (s) a.b(s); })", "let s = 1"},
      {"f(() => { work(); if (never) console.log('failed'); })", "work()"},
      {"f(() => { if (never) console.log('failed'); })", "if (never)"},
      {"f(() => { ok() || console.log('failed'); })", "ok()"},
      {"f(async () => { await load(); console.log('later'); })", "load()"},
      {"f(() => { process.exit(); console.log('never'); })", "process.exit()"},
      {"f((): void => run(() => 1))", "run(…)"},
      {"f(() => console.log('a rather long message'))", "log(…)"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    struct source *source = source_of(cases[i][0]);
    g_autofree char *name = syntax_callback(source, 0, 0, GIST_TELLING);
    g_assert_cmpstr(name, ==, cases[i][1]);
    source_free(source);
  }
}

static void positions_count_as_javascript_does(void) {
  struct source *source = source_of("\xEF\xBB\xBF"
                                    "a\r\nb\rc\u2028😀é x");
  g_assert_cmpuint(source_line_count(source), ==, 4);
  g_assert_cmpstr(source->text + source_offset(source, 4, 5), ==, "x");
  source_free(source);
}

static void only_the_typography_of_code_is_straightened(void) {
  struct source *source = source_of("f(‘it’s’, “a”, '“kept”', n – 1); // it’s kept");
  g_autofree char *text = typography_straighten(source);
  g_assert_cmpstr(text, ==, "f('it’s', \"a\", '“kept”', n - 1); // it’s kept");
  source_free(source);
}

static void control_characters_become_text(void) {
  g_autofree char *text = text_printable("\033[31mred\033[0m\033[2J\a\xC2\x9B\xFF\r\n", -1);
  g_assert_cmpstr(text, ==, "red␛[2J␇��\n");
}

static void wide_characters_are_never_split(void) {
  g_autofree struct grid *grid = grid_new(6, 1);
  grid_text(grid, 0, 0, 6, ROLE_PLAIN, "漢字漢字");
  grid_put(grid, 1, 0, ROLE_PLAIN, 'x');
  g_autofree char *text = grid_to_text(grid);
  g_assert_cmpstr(text, ==, " x字…\n");
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/spans/agree-with-a-scan", spans_agree_with_a_scan);
  g_test_add_func("/spans/by-departure", spans_can_be_searched_by_departure);
  g_test_add_func("/source/names", callbacks_are_named_from_their_source);
  g_test_add_func("/source/positions", positions_count_as_javascript_does);
  g_test_add_func("/source/typography", only_the_typography_of_code_is_straightened);
  g_test_add_func("/text/control-characters", control_characters_become_text);
  g_test_add_func("/grid/wide-characters", wide_characters_are_never_split);
  return g_test_run();
}
