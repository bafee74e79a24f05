/* The viewer's screens, as grids. */
#include "driver.h"

#include "tui/actions.h"
#include "view/layout.h"
#include "words/explain.h"
#include "words/text.h"

#include <locale.h>
#include <string.h>

#define NEEDS_NODE()                                                                               \
  if (!driver_has_node()) {                                                                        \
    g_test_skip("needs Node and its headers");                                                     \
    return;                                                                                        \
  }

static void check_screen(struct viewer *viewer, const char *pattern, bool is_expected) {
  g_autofree char *text = driver_text(viewer);
  if (g_regex_match_simple(pattern, text, G_REGEX_MULTILINE, 0) != is_expected)
    g_error("the screen %s /%s/:\n%s", is_expected ? "lacks" : "has", pattern, text);
}

/* Presses the keys, and expects the regular expression on the screen. */
static void expect(struct viewer *viewer, const char *keys, const char *pattern) {
  driver_press(viewer, keys);
  check_screen(viewer, pattern, true);
}

static void press_until(struct viewer *viewer, const char *key, const char *words) {
  for (bool is_found = false; !is_found;) {
    g_assert_false(cursor_is_at_end(&viewer->cursor));
    driver_press(viewer, key);
    g_autofree char *text = driver_text(viewer);
    is_found = strstr(text, words) != NULL;
  }
}

static void first_frame_needs_no_event(void) {
  NEEDS_NODE();
  struct viewer viewer = {.uv = uv_default_loop(), .width = 80, .height = 24};
  viewer.options.session.max_steps = 1;
  g_autoptr(GError) error = NULL;
  control_start(&viewer, target_from_code("early(bird)", NULL), &error);
  check_screen(&viewer, "1 early\\(bird\\)(.|\n)*Nothing has run", true);
  control_finish(&viewer);
  uv_run(viewer.uv, UV_RUN_DEFAULT);
}

static void lanes_keep_ready_and_waiting_apart(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:phases", 80, 24);
  expect(viewer, "→", "nextTick +\\[log\\(3\\):13\\].*\n.*promise +\\[log\\(2\\):12\\]");
  check_screen(viewer, "poll {20,}readFile callback:15 │.*\n.*check +\\[log\\(1\\):11\\]", true);
  expect(viewer, "v", "callbacks +\\[log\\(3\\):13\\] \\[log\\(2\\):12\\] \\[log\\(1\\):11\\]");
  expect(viewer, "v", "microtasks \\[log\\(3\\):13\\] \\[log\\(2\\):12\\] +│");
  driver_press(viewer, "v → → →");
  press_until(viewer, "PgDn", "log(7):20 joins");
  check_screen(viewer, "│ process.nextTick\\(…\\) +│\n.*│ readFile callback:15", true);
  check_screen(viewer, "▶•20 ", true);
  check_screen(viewer, "▶ poll", true);
  expect(viewer, "i", "afterWriteTick");
  driver_close(viewer);
}

static void merged_queue_is_in_run_order(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:tick-module", 120, 40);
  expect(viewer, "→ v",
         "\\[log\\('then'\\):7\\] \\[log\\('microtask'\\):8\\] \\[log\\('tick'\\):10\\]");
  driver_close(viewer);
}

static void silent_functions_are_on_the_stack(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code(
      "function c() {}\nfunction b() { c(); }\nfunction a() { b(); }\na();", 80, 24);
  press_until(viewer, "↓", "c is called");
  check_screen(viewer, "│ c:1 +│\n.*│ b:2 +│\n.*│ a:3 +│\n.*│ main", true);
  press_until(viewer, "↓", "c has returned");
  driver_close(viewer);
}

static void column_is_marked_after_wide_text(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code("\t'漢😀'; console.log(1);", 80, 24);
  press_until(viewer, "PgDn", "prints");
  g_autofree struct grid *grid = driver_grid(viewer, ANIMATION_MS);
  g_autoptr(GString) marked = g_string_new(NULL);
  for (int x = 0; x < grid->width; x++)
    if (grid_cell(grid, x, 2)->style & STYLE_REVERSE)
      grid_append_cell(marked, grid_cell(grid, x, 2));
  g_assert_cmpstr(marked->str, ==, "log");
  driver_close(viewer);
}

static void phases_and_turns_are_walked(void) {
  struct viewer *viewer = driver_open("demo:c-tour", 80, 24);
  press_until(viewer, "]", "enters pending");
  expect(viewer, "]", "enters idle");
  expect(viewer, "] ]", "▶ poll");
  expect(viewer, "[", "enters prepare");
  expect(viewer, "g } }", "Turn 2 begins");
  expect(viewer, "{", "Turn 1 begins");
  expect(viewer, "G", "step 8 of 8(.|\n)*n next lesson");
  driver_close(viewer);
}

static void a_quiet_turn_is_one_beat(void) {
  struct viewer *viewer = driver_open("demo:c-phases", 80, 24);
  press_until(viewer, "PgDn", "enters close");
  press_until(viewer, "PgDn", "all the way round");
  g_autofree char *next = g_strdup_printf("Turn %u begins", state_turn(viewer->cursor.lens) + 1);
  expect(viewer, "PgDn", next);
  expect(viewer, "PgUp", "all the way round");
  driver_close(viewer);
}

static int row_of_flight(struct viewer *viewer, int ms) {
  g_autofree struct grid *grid = driver_grid(viewer, ms);
  for (int y = 0; y < grid->height; y++)
    for (int x = 0; x < grid->width; x++)
      if (grid_cell(grid, x, y)->style == (ROLE_TIMER | STYLE_BOLD | STYLE_REVERSE))
        return y;
  return -1;
}

static void a_callback_travels_to_its_lane(void) {
  struct viewer *viewer = driver_open("demo:c-timeout", 80, 24);
  press_until(viewer, "PgDn", "waits for 1 ms");
  driver_press(viewer, "PgUp PgDn");
  int start = row_of_flight(viewer, 0);
  int middle = row_of_flight(viewer, 200);
  g_assert_cmpint(start, >, 0);
  g_assert_cmpint(middle, >, start);
  g_assert_cmpint(row_of_flight(viewer, 190), >, middle);
  g_assert_cmpint(row_of_flight(viewer, 100), ==, -1);
  g_assert_cmpint(screen_deadline(viewer), ==, INT64_MAX);
  driver_press(viewer, "m PgUp PgDn");
  g_assert_cmpint(row_of_flight(viewer, 0), ==, -1);
  driver_close(viewer);
}

static int64_t time_to_play(const char *keys) {
  struct viewer *viewer = driver_open("demo:c-microtasks", 80, 24);
  driver_press(viewer, keys);
  while (!cursor_is_at_end(&viewer->cursor))
    g_free(driver_grid(viewer, (int)(screen_deadline(viewer) - viewer->now)));
  int64_t elapsed = viewer->now;
  driver_close(viewer);
  return elapsed;
}

static void play_follows_the_speed(void) {
  g_assert_cmpint(time_to_play("+ + space") * 2, <, time_to_play("space"));
  g_assert_cmpint(time_to_play("- - space"), >, time_to_play("space") * 2);
}

static void quiz_keeps_the_score(void) {
  struct viewer *viewer = driver_open("demo:c-microtasks", 80, 24);
  expect(viewer, "z", "step 1$(.|\n)*1\\).foo:19\\W+2\\).boo:20\\W+3\\).nothing");
  expect(viewer, "1", "No: boo:20 ran. Score: 0 of 1");
  expect(viewer, "→ 1", "Right: foo:19 ran. Score: 1 of 2");
  expect(viewer, "→ 1", "Right: nothing more ran. Score: 2 of 3");
  driver_close(viewer);
}

static void why_search_slowest_and_alive(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:blocked", 100, 30);
  expect(viewer, "s", "hash:12 has run(.|\n)*The slowest step");
  expect(viewer, "a", "timer alarm:9, due at \\d\\d ms, created at blocked.js:9");
  expect(viewer, "Esc g / i s space l a t e Enter w",
         "due at \\d\\d ms, ran at \\d{3} ms; hash \\(blocked.js:12\\) blocked for \\d{3} ms");
  check_screen(viewer, "Scheduled by main from blocked.js:9(.|\n)*hash:12: it was running", true);
  expect(viewer, "Esc / z z Enter", "No label or output has “zz”");
  driver_close(viewer);
}

static void x_turns_a_race_round(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:race", 80, 24);
  expect(viewer, "→ →", "Race: only timing");
  for (int i = 0; i < 6; i++) {
    g_autofree char *before = driver_text(viewer);
    expect(viewer, "x", strstr(before, "││ timeout") ? "││ immediate" : "││ timeout");
  }
  driver_close(viewer);
}

static void errors_and_lost_detail_are_shown(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code(
      "for (let i = 0; i < 1e4; i++);\nsetImmediate(() => {\n  throw 'up';\n});", 80, 24);
  expect(viewer, "→", "line steps used up");
  expect(viewer, "→", "✗  3 (.|\n)*\\[eval\\]:3: uncaught 'up'");
  expect(viewer, "←", "step 1 of 2");
  driver_close(viewer);
}

static void panels_scroll_and_grow(void) {
  struct viewer *viewer = driver_open("demo:c-tour", 80, 24);
  check_screen(viewer, "#include <loopscope.h>", true);
  driver_press(viewer, "J");
  check_screen(viewer, "#include <loopscope.h>", false);
  expect(viewer, "K K K J K", "#include <loopscope.h>");
  expect(viewer, "→", "ls_run\\(\\);");
  expect(viewer, "G Tab Tab Tab Tab f", "^│ timers +│\n│ pending");
  driver_close(viewer);
}

static char *squeeze(char *text) {
  char *to = text;
  for (const char *from = text; *from; from++)
    if (*from != ' ' && *from != '\n')
      *to++ = *from;
  *to = '\0';
  return text;
}

/* Every sentence is on the screen whole, and going back gives the very cells that were seen. */
static void walk_there_and_back(struct viewer *viewer) {
  g_autoptr(GPtrArray) seen = g_ptr_array_new_with_free_func(g_free);
  for (driver_press(viewer, "g");; driver_press(viewer, "↓")) {
    struct grid *grid = driver_grid(viewer, ANIMATION_MS);
    g_ptr_array_add(seen, grid);
    g_autofree char *text = grid_to_text(grid);
    g_autofree char *sentence = squeeze(explain_moment(viewer->cursor.lens));
    struct rectangle narration = layout_of(&viewer->view, grid->width, grid->height).narration;
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    bool is_cut = text_width(rows[narration.y + narration.height - 1]) > 0 &&
                  g_str_has_suffix(rows[narration.y + narration.height - 1], "…");
    g_autofree char *squeezed = squeeze(g_strdup(text));
    if (is_cut || (seen->len > 1 && !strstr(squeezed, sentence)))
      g_error("the narration does not fit:\n%s", text);
    if (cursor_is_at_end(&viewer->cursor))
      break;
  }
  for (guint i = seen->len; i > 0; i--, driver_press(viewer, "↑")) {
    g_autofree struct grid *grid = driver_grid(viewer, ANIMATION_MS);
    const struct grid *before = seen->pdata[i - 1];
    g_assert_cmpint(memcmp(grid->cells, before->cells,
                           sizeof(struct cell) * (size_t)(grid->width * grid->height)),
                    ==, 0);
  }
}

static void lesson_fits_every_view(gconstpointer data) {
  const struct demo *demo = data;
  if (demo->runtime->runs_source)
    NEEDS_NODE();
  g_autofree char *name = g_strconcat("demo:", demo->name, NULL);
  struct viewer *viewer = driver_open(name, 80, 24);
  for (int round = 0; round < 2 * LEVEL_COUNT; round++, driver_press(viewer, "v")) {
    viewer->width = round < LEVEL_COUNT ? 80 : 120;
    viewer->height = round < LEVEL_COUNT ? 24 : 40;
    walk_there_and_back(viewer);
  }
  driver_close(viewer);
}

static void random_keys_and_sizes(void) {
  static const char *const others[] = {"Esc",     "Enter",     "1",         "2",   "Click",
                                       "WheelUp", "WheelDown", "Backspace", "\xFF"};
  g_autoptr(GRand) random = g_rand_new_with_seed(7);
  struct viewer *viewer = driver_open(driver_has_node() ? "demo:http" : "demo:c-tour", 80, 24);
  int count = (int)(action_with_handler(actions, NULL) - actions);
  for (int i = 0; i < 6000; i++) {
    int pick = g_rand_int_range(random, 0, count + (int)G_N_ELEMENTS(others));
    const char *name = pick < count ? actions[pick].keys[0] : others[pick - count];
    bool reaches_outside = g_strv_contains((const char *[]){"e", "S", "q", NULL}, name);
    bool starts_a_run = g_strv_contains((const char *[]){"r", "t", "n", "L", NULL}, name);
    if (reaches_outside || (starts_a_run && i % 20 != 0))
      continue;
    struct key key = {.x = g_rand_int_range(random, 0, 130), .y = g_rand_int_range(random, 0, 50)};
    g_strlcpy(key.name, name, sizeof key.name);
    control_key(viewer, &key);
    uv_run(viewer->uv, UV_RUN_NOWAIT);
    if (i % 10 == 0) {
      viewer->width = g_rand_int_range(random, 1, 130);
      viewer->height = g_rand_int_range(random, 1, 50);
    }
    g_autofree struct grid *grid = driver_grid(viewer, g_rand_int_range(random, 0, 300));
    g_autofree char *text = grid_to_text(grid);
    g_assert_true(g_utf8_validate(text, -1, NULL));
    g_auto(GStrv) rows = g_strsplit(text, "\n", -1);
    for (int y = 0; y < viewer->height; y++)
      g_assert_cmpint(text_width(rows[y]), <=, viewer->width);
  }
  driver_close(viewer);
}

static void a_class_is_stepped_through(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code("class Base {\n"
                                           "  static count = 0;\n"
                                           "  grow() { return ++this.size; }\n"
                                           "  size = 1;\n"
                                           "}\n"
                                           "class Derived extends Base {\n"
                                           "  constructor() { super(); (() => this.grow())(); }\n"
                                           "}\n"
                                           "console.log(new Derived().size);",
                                           100, 30);
  press_until(viewer, "↓", "▶  2");
  press_until(viewer, "↓", "▶  4");
  check_screen(viewer, "│ Base:\\d .*\n.*│ Derived:7 ", true);
  press_until(viewer, "↓", "▶  3");
  check_screen(viewer, "│ grow:3 ", true);
  press_until(viewer, "↓", "prints “2”");
  driver_close(viewer);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8");
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/screen/first-frame", first_frame_needs_no_event);
  g_test_add_func("/screen/lanes", lanes_keep_ready_and_waiting_apart);
  g_test_add_func("/screen/merged-queue", merged_queue_is_in_run_order);
  g_test_add_func("/screen/stack", silent_functions_are_on_the_stack);
  g_test_add_func("/screen/class", a_class_is_stepped_through);
  g_test_add_func("/screen/column", column_is_marked_after_wide_text);
  g_test_add_func("/screen/errors", errors_and_lost_detail_are_shown);
  g_test_add_func("/screen/animation", a_callback_travels_to_its_lane);
  g_test_add_func("/keys/phases-and-turns", phases_and_turns_are_walked);
  g_test_add_func("/keys/quiet-turn", a_quiet_turn_is_one_beat);
  g_test_add_func("/keys/play", play_follows_the_speed);
  g_test_add_func("/keys/quiz", quiz_keeps_the_score);
  g_test_add_func("/keys/why-search-slowest-alive", why_search_slowest_and_alive);
  g_test_add_func("/keys/other-side", x_turns_a_race_round);
  g_test_add_func("/keys/panels", panels_scroll_and_grow);
  g_test_add_func("/keys/random", random_keys_and_sizes);
  g_autoptr(GPtrArray) course = course_load(NULL);
  for (guint i = 0; i < course->len; i++) {
    g_autofree char *path = g_strconcat("/lesson/", ((struct demo *)course->pdata[i])->name, NULL);
    g_test_add_data_func(path, course->pdata[i], lesson_fits_every_view);
  }
  return g_test_run();
}
