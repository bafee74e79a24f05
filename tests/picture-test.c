/* The rules that every screen keeps, tried on every lesson in every view. */
#include "driver.h"

#include "view/chips.h"
#include "view/layout.h"
#include "words/explain.h"
#include "words/text.h"

#include <locale.h>
#include <string.h>

static const struct size sizes[] = {{80, 24}, {132, 38}, {300, 80}};

static struct layout layout_now(const struct viewer *viewer) {
  return layout_of(viewer->cursor.lens, &viewer->view, viewer->width, viewer->height);
}

static char *text_in(const struct grid *grid, struct rectangle area) {
  GString *text = g_string_new(NULL);
  for (int y = area.y; y < area.y + area.height; y++) {
    for (int x = area.x; x < area.x + area.width; x++)
      grid_append_cell(text, grid_cell(grid, x, y));
    g_string_append_c(text, '\n');
  }
  return g_string_free(text, false);
}

static void require(bool holds, const char *rule, const struct grid *grid) {
  if (!holds)
    g_error("%s:\n%s", rule, grid_to_text(grid));
}

static char *squeeze(char *text) {
  char *to = text;
  for (const char *from = text; *from; from++)
    if (*from != ' ' && *from != '\n')
      *to++ = *from;
  *to = '\0';
  return text;
}

static void check_sentence(const struct viewer *viewer, const struct grid *grid) {
  struct lens lens = viewer->cursor.lens;
  g_autofree char *sentence = explain_moment(lens);
  require(lens.level == LEVEL_PHASES ||
              !g_regex_match_simple("phase|\\bpoll\\b|(timers|check|promise|nextTick) queue",
                                    sentence, 0, 0) ||
              strstr(sentence, "prints") || strstr(sentence, "phases"),
          "a simple view speaks of phases", grid);
  g_autofree char *shown = squeeze(text_in(grid, layout_now(viewer).narration));
  require(!g_str_has_suffix(shown, "…") && (lens.at == 0 || strstr(shown, squeeze(sentence))),
          "the narration does not fit", grid);
}

/* `(…)` stands for a call's arguments, wherever it is. */
static void check_nothing_is_cut(const struct viewer *viewer, const struct grid *grid) {
  struct layout layout = layout_now(viewer);
  for (enum panel_id panel = NO_PANEL + 1; panel < PANEL_TIMELINE; panel++) {
    g_autofree char *text = text_in(grid, layout.places[panel]);
    require(!g_regex_match_simple("[^(\\[{ ]…|\\+\\d+ | more (lines? |above |variables )?─", text,
                                  0, 0),
            "something is cut, though there is room", grid);
  }
}

/* Going back gives the very cells that were seen. */
static void walk_there_and_back(struct viewer *viewer) {
  g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
  driver_press(viewer, "g");
  struct layout first = layout_now(viewer);
  for (;; driver_press(viewer, "↓")) {
    struct grid *grid = driver_grid(viewer, ANIMATION_MS);
    g_ptr_array_add(seen, grid);
    check_sentence(viewer, grid);
    require(memcmp(first.places, layout_now(viewer).places, sizeof first.places) == 0,
            "a panel has moved", grid);
    if (viewer->width == sizes[G_N_ELEMENTS(sizes) - 1].width)
      check_nothing_is_cut(viewer, grid);
    if (cursor_is_at_end(&viewer->cursor) || seen->len == 150)
      break;
  }
  for (guint i = seen->len; i > 0; i--, driver_press(viewer, "↑")) {
    g_autofree struct grid *grid = driver_grid(viewer, ANIMATION_MS);
    const struct grid *before = seen->pdata[i - 1];
    require(memcmp(grid->cells, before->cells,
                   sizeof(struct cell) * (size_t)(grid->width * grid->height)) == 0,
            "going back gives another screen", grid);
  }
}

static void lesson_keeps_the_rules(gconstpointer data) {
  const struct unit *demo = data;
  if (!demo->runtime->compose_build && !driver_has_node()) {
    g_test_skip("needs Node and its headers");
    return;
  }
  struct viewer *viewer = driver_open(demo->target, 80, 24);
  for (size_t i = 0; i < G_N_ELEMENTS(sizes) * LEVEL_COUNT; i++, driver_press(viewer, "v")) {
    viewer->width = sizes[i / LEVEL_COUNT].width;
    viewer->height = sizes[i / LEVEL_COUNT].height;
    walk_there_and_back(viewer);
  }
  driver_close(viewer);
}

static const char *const travellers[] = {"alpha", "bravo", "delta", "gamma", "kappa", "sigma"};

/* The bold letters of the picture: those of chips and titles, but not of where a frame came from.
 */
static char *chips_on(const struct viewer *viewer, const struct grid *grid) {
  struct layout layout = layout_now(viewer);
  int end =
      layout.places[PANEL_TIMELINE].width ? layout.places[PANEL_TIMELINE].y : layout.narration.y;
  GString *text = g_string_new(NULL);
  for (int i = grid->width; i < end * grid->width; i++) {
    unsigned role = grid->cells[i].style & STYLE_ROLE_MASK;
    bool is_chip =
        (grid->cells[i].style & STYLE_BOLD) && role >= ROLE_TICK && role <= ROLE_OTHER_QUEUE;
    g_string_append_unichar(text, is_chip ? grid->cells[i].character : ' ');
  }
  return g_string_free(text, false);
}

/* The names start with different letters and have five, so one that is drawn over is seen broken.
 */
static unsigned check_chips(const struct viewer *viewer, const struct grid *grid) {
  g_autofree char *text = chips_on(viewer, grid);
  g_auto(GStrv) words = g_strsplit(text, " ", -1);
  unsigned met = 0;
  for (char **word = words; *word; word++) {
    for (size_t i = 0; i < G_N_ELEMENTS(travellers) && strlen(*word) > 2; i++) {
      bool is_whole = g_str_equal(*word, travellers[i]);
      require(is_whole || (strncmp(*word, travellers[i], 3) != 0 &&
                           !g_str_has_suffix(*word, travellers[i] + 2)),
              "one chip lies over another", grid);
      require(!is_whole || !(met & 1U << i), "a chip is in two places", grid);
      met |= (unsigned)is_whole << i;
    }
  }
  return met;
}

static void chips_are_in_one_place(void) {
  if (!driver_has_node()) {
    g_test_skip("needs Node and its headers");
    return;
  }
  struct viewer *viewer =
      driver_open_code("setTimeout(function alpha() {}, 5);\nsetImmediate(function bravo() "
                       "{});\nsetImmediate(function delta() {});\n"
                       "process.nextTick(function gamma() {});\nprocess.nextTick(function kappa() "
                       "{});\nqueueMicrotask(function sigma() {});",
                       100, 24);
  unsigned met = 0;
  for (int round = 0; round < 4 * LEVEL_COUNT; round++) {
    static const char *const keys[] = {"Enter", "Backspace", "→", "←"};
    driver_press(viewer, round % 4 ? "" : "v");
    for (uint32_t from = UINT32_MAX; from != viewer->cursor.lens.at;) {
      from = viewer->cursor.lens.at;
      driver_press(viewer, keys[round % 4]);
      for (int ms = 0; ms < viewer->move_ms && !cursor_is_at_end(&viewer->cursor); ms += 10) {
        g_autofree struct grid *grid = driver_grid(viewer, ms ? 10 : 0);
        met |= check_chips(viewer, grid);
      }
    }
  }
  g_assert_cmpuint(met, ==, (1U << G_N_ELEMENTS(travellers)) - 1);
  driver_close(viewer);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8");
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/motion/chips", chips_are_in_one_place);
  g_autoptr(course_t) course = course_load(NULL, NULL);
  for (int i = 0; i < (int)course->units->len; i++) {
    g_autofree char *path = g_strconcat("/lesson/", course_unit(course, i)->name, NULL);
    g_test_add_data_func(path, course_unit(course, i), lesson_keeps_the_rules);
  }
  return g_test_run();
}
