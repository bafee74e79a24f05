/* The viewer's screens, as grids. */
#include "expect.h"

#include "tui/actions.h"
#include "view/layout.h"
#include "words/text.h"

#include <locale.h>
#include <string.h>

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

static void ready_and_waiting_are_apart(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:phases", 80, 24);
  expect(viewer, "→", "╭ nextTick .*╭ promise .*\n.*│ log\\(3\\) .*│ log\\(2\\) ");
  check_screen(viewer, "╭ check .*\n.*│ log\\(1\\) ", true);
  check_screen(viewer, "╭ Waiting .*\n(.*\n)?.*│ readFile callback", true);
  expect(viewer, "v",
         "Web / Node APIs(.|\n)*Callback queue(.|\n)*log\\(3\\)\\W+log\\(2\\)(.|\n)*log\\(1\\)");
  expect(viewer, "v",
         "Microtasks.*\n.*│ log\\(3\\)   log\\(2\\) +│(.|\n)*Tasks.*\n.*│ log\\(1\\) ");
  driver_press(viewer, "v → → →");
  press_until(viewer, "Enter", "log(7)  joins");
  check_screen(viewer, "│ process.nextTick\\(…\\) +│\n.*│ readFile callback", true);
  check_screen(viewer, "▶•10 ", true);
  check_screen(viewer, "┏ poll ━+┓.*\n.*┃ running", true);
  expect(viewer, "i", "afterWr");
  driver_close(viewer);
}

static void merged_queue_is_in_run_order(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:tick-module", 200, 40);
  expect(viewer, "→ v", "log\\('then'\\)   log\\('microtask'\\)   await, line 5   log\\('tick'\\)");
  driver_close(viewer);
}

static void silent_functions_are_on_the_stack(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code(
      "function c() {}\nfunction b() { c(); }\nfunction a() { b(); }\na();", 80, 24);
  press_until(viewer, "↓", "c is called");
  check_screen(viewer, "│ c +line 1 │\n.*│ b +line 2 │\n.*│ a +line 3 │\n.*│ main", true);
  press_until(viewer, "↓", "c has returned");
  driver_close(viewer);
}

/* The loop begins to wait for this socket long after the call that made it has returned. */
static void a_returned_call_is_not_on_the_stack(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:http", 100, 30);
  press_until(viewer, "Enter", "GET /hello  now waits");
  check_screen(viewer, "▷.10 ", true);
  check_screen(viewer, "│ (ask|http.get\\(…\\)) ", false);
  driver_close(viewer);
}

static void spare_rows_hold_what_is_too_wide(void) {
  NEEDS_NODE();
  struct viewer *viewer =
      driver_open_code("const list = ['alpha', 'beta', 'gamma', 'delta'];\n"
                       "setTimeout(function aRatherLongName() {}, 50);\nconsole.log(list.length);",
                       80, 30);
  driver_press(viewer, "v");
  press_until(viewer, "↓", "prints");
  check_screen(viewer, "│ list +│(.|\n)*'delta' \\] *│", true);
  check_screen(viewer, "│ aRatherLongName +│\n.*│ [█▒░]+ +[0-9.]+ ms │", true);
  driver_close(viewer);
}

static void column_is_marked_after_wide_text(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code("\t'漢😀'; console.log(1);", 80, 24);
  press_until(viewer, "PgDn", "prints");
  g_autofree struct grid *grid = driver_grid(viewer, ANIMATION_MS);
  g_autoptr(GString) marked = g_string_new(NULL);
  for (int x = 0; x < grid->width; x++)
    if (grid_cell(grid, x, 2)->style & STYLE_UNDERLINE)
      grid_append_cell(marked, grid_cell(grid, x, 2));
  g_assert_cmpstr(marked->str, ==, "log");
  driver_close(viewer);
}

static void phases_and_turns_are_walked(void) {
  struct viewer *viewer = driver_open("demo:c-tour", 80, 24);
  press_until(viewer, "]", "enters pending");
  expect(viewer, "]", "enters idle");
  expect(viewer, "] ]", "┏ poll");
  expect(viewer, "[", "enters prepare");
  expect(viewer, "g } }", "Turn 2 begins");
  expect(viewer, "{", "Turn 1 begins");
  expect(viewer, "G", "step 8 of 8(.|\n)*n next lesson");
  driver_close(viewer);
}

static void empty_phases_are_one_beat(void) {
  struct viewer *viewer = driver_open("demo:c-timers", 80, 24);
  press_until(viewer, "Enter", "has run to its end");
  expect(viewer, "Enter", "passes \\d phases with nothing of yours to run, and\\s+enters\\s+poll");
  expect(viewer, "Enter", "sleeps in poll");
  expect(viewer, "Backspace", "enters\\s+poll");
  expect(viewer, "[", "enters prepare");
  expect(viewer, "Backspace", "has run to its end");
  driver_close(viewer);
}

static int row_of_flight(struct viewer *viewer, int ms) {
  g_autofree struct grid *grid = driver_grid(viewer, ms);
  struct rectangle narration = layout_of(viewer->cursor.lens, &viewer->view, 80, 24).narration;
  for (int y = 0; y < narration.y; y++)
    for (int x = 0; x < grid->width; x++)
      if (grid_cell(grid, x, y)->style == (ROLE_TIMER | STYLE_SOLID))
        return y;
  return -1;
}

static void a_callback_travels_to_its_place(void) {
  struct viewer *viewer = driver_open("demo:c-timeout", 80, 24);
  press_until(viewer, "Enter", "waits for 1 ms");
  driver_press(viewer, "Backspace Enter");
  int start = row_of_flight(viewer, 0);
  int middle = row_of_flight(viewer, 140);
  g_assert_cmpint(start, >, 0);
  g_assert_cmpint(middle, >, start);
  g_assert_cmpint(screen_deadline(viewer) - viewer->now, <=, 1000 / 30);
  g_assert_cmpint(row_of_flight(viewer, 130), >, middle);
  g_assert_cmpint(row_of_flight(viewer, 100), ==, -1);
  g_assert_cmpint(screen_deadline(viewer), ==, INT64_MAX);
  driver_press(viewer, "m Backspace Enter");
  g_assert_cmpint(row_of_flight(viewer, 0), ==, -1);
  driver_close(viewer);
}

static void timers_run_down_through_a_sleep(void) {
  struct viewer *viewer = driver_open("demo:c-timers", 80, 24);
  press_until(viewer, "Enter", "sleeps in poll");
  check_screen(viewer, "boo ░+ +(1.0 s|9\\d\\d ms)", true);
  driver_press(viewer, "Enter");
  g_autofree struct grid *halfway = driver_grid(viewer, viewer->move_ms / 2);
  g_autofree char *text = grid_to_text(halfway);
  g_assert_true(g_regex_match_simple("boo █+▒?░+ +(4\\d\\d|50\\d) ms", text, 0, 0));
  driver_close(viewer);
}

static void a_click_goes_to_its_moment(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code(
      "const kept = Promise.resolve(7);\nsetImmediate(function later() { inner(); });\n"
      "function inner() {\n  console.log('shown');\n}\nprocess.nextTick(function soon() {});",
      160, 44);
  driver_press(viewer, "→");
  click_on(viewer, "╭ check", "later");
  expect(viewer, "", "later  joins the check queue");
  expect(viewer, "U", "main  has run to its end");
  click_on(viewer, "╭ Timeline", "░");
  expect(viewer, "", "soon  has run");
  click_on(viewer, "╭ Promises", "✓ kept");
  expect(viewer, "", "“kept” is made");
  driver_press(viewer, "G");
  click_on(viewer, "╭ Output", "shown");
  expect(viewer, "", "inner prints “shown”");
  click_on(viewer, "╭ Call stack", "inner    ");
  expect(viewer, "", "inner is called");
  click_on(viewer, "╭ Timeline", " soon");
  expect(viewer, "", "soon  has run");
  driver_close(viewer);
}

static void the_timeline_zooms_and_sums_up(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:phases", 80, 24);
  expect(viewer, "→ → T", "nextTick\\W+log\\(3\\)(.|\n)*░░░");
  check_screen(viewer, "log\\(2\\)", true); /* in the sentence alone: what lies ahead has no lane */
  check_screen(viewer, "│ promise +│", true);
  expect(viewer, "T G", "Timeline: the whole run(.|\n)*poll\\W+readFile callback(.|\n)*╭ nextTick");
  driver_close(viewer);

  viewer = driver_open_code(
      "for (let i = 0; i < 2000; i++) setImmediate(() => {\n"
      "  for (const start = Date.now(); i === 1000 && Date.now() < start + 30;);\n});",
      120, 40);
  expect(viewer, "G", "check +[▆█]{40}(.|\n)*──◆──(.|\n)*steps 1 to 2001");
  expect(viewer, ".", "steps \\d{4} to 2001");
  expect(viewer, ". . . .", "immediate, line 1 #2000");
  expect(viewer, ", , , , , , ,", "steps 1 to 2001");
  driver_close(viewer);
}

static void the_pool_shows_who_has_a_thread(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code("for (let i = 0; i < 4; i++) crypto.pbkdf2('a', 'b', "
                                           "1e6, 8, 'sha512', () => {});\nfs.stat('.', () => {});",
                                           160, 44);
  press_until(viewer, "Enter", "stat callback  has to queue");
  check_screen(viewer,
               "thread pool ●●●●(.*\n.*pbkdf2 callback.*● works){4}.*\n.*stat callback +queued",
               true);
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

static void why_search_slowest_and_alive(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:blocked", 100, 30);
  expect(viewer, "s", "│ hash +line \\d(.|\n)*The slowest step: it ran for \\d{3} ms, about");
  expect(viewer, "a", "timer alarm, due at \\d\\d ms, created at line 2");
  expect(viewer, "Esc g / i s space l a t e Enter w",
         "due at \\d\\d ms, ran at \\d{3} ms; hash \\(line 3\\) blocked for \\d{3} ms");
  check_screen(viewer, "Scheduled by main from line 2(.|\n)*hash: it was running", true);
  expect(viewer, "Esc / z z Enter", "No label or output has “zz”");
  driver_close(viewer);
}

static void x_turns_a_race_round(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:race", 80, 24);
  expect(viewer, "→ →", "Race: only timing");
  for (int i = 0; i < 6; i++) {
    g_autofree char *before = driver_text(viewer);
    expect(viewer, "x", strstr(before, "▍timeout") ? "▍immediate" : "▍timeout");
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

  viewer =
      driver_open_code("function fail() { throw new RangeError('word '.repeat(30) + 'last'); }\n"
                       "console.log('mine');\nsetImmediate(function outer() { fail(); });",
                       80, 24);
  expect(viewer, "G",
         "┃ RangeError: word(.|\n)*┃.*last +┃(.|\n)*in fail \\(\\[eval\\]:1\\).*\n.*in outer "
         "\\(\\[eval\\]:3\\)");
  check_screen(viewer, "▍mine", true);
  expect(viewer, "Tab Tab Tab Tab f", "▍mine(.|\n)*!▍Node.js v");
  driver_close(viewer);
}

static void panels_scroll_and_grow(void) {
  struct viewer *viewer = driver_open("demo:c-tour", 80, 24);
  check_screen(viewer, "#include <loopscope.h>", true);
  driver_press(viewer, "J");
  check_screen(viewer, "#include <loopscope.h>", false);
  expect(viewer, "K K K J K", "#include <loopscope.h>");
  expect(viewer, "→", "ls_run\\(\\);");
  expect(viewer, "G Tab Tab Tab Tab f", "^│ ▍timers +│\n│ ▍pending");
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
    bool starts_a_run = g_strv_contains((const char *[]){"r", "t", "b", "n", "L", NULL}, name);
    if (reaches_outside || (starts_a_run && i % 20 != 0))
      continue;
    struct key key = {.x = g_rand_int_range(random, 0, 130), .y = g_rand_int_range(random, 0, 50)};
    g_strlcpy(key.name, name, sizeof key.name);
    control_key(viewer, &key);
    uv_run(viewer->uv, UV_RUN_NOWAIT);
    if (i % 10 == 0) {
      viewer->width = g_rand_int_range(random, 1, 301);
      viewer->height = g_rand_int_range(random, 1, 81);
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
  check_screen(viewer, "│ Base +line \\d (.|\n)*│ Derived +line 7 ", true);
  press_until(viewer, "↓", "▶  3");
  check_screen(viewer, "│ grow +line 3 ", true);
  press_until(viewer, "↓", "prints “2”");
  driver_close(viewer);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8");
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/screen/first-frame", first_frame_needs_no_event);
  g_test_add_func("/screen/lanes", ready_and_waiting_are_apart);
  g_test_add_func("/screen/merged-queue", merged_queue_is_in_run_order);
  g_test_add_func("/screen/stack", silent_functions_are_on_the_stack);
  g_test_add_func("/screen/returned-call", a_returned_call_is_not_on_the_stack);
  g_test_add_func("/screen/spare-rows", spare_rows_hold_what_is_too_wide);
  g_test_add_func("/screen/class", a_class_is_stepped_through);
  g_test_add_func("/screen/column", column_is_marked_after_wide_text);
  g_test_add_func("/screen/errors", errors_and_lost_detail_are_shown);
  g_test_add_func("/screen/animation", a_callback_travels_to_its_place);
  g_test_add_func("/keys/phases-and-turns", phases_and_turns_are_walked);
  g_test_add_func("/keys/empty-phases", empty_phases_are_one_beat);
  g_test_add_func("/keys/click", a_click_goes_to_its_moment);
  g_test_add_func("/screen/sleep", timers_run_down_through_a_sleep);
  g_test_add_func("/screen/timeline", the_timeline_zooms_and_sums_up);
  g_test_add_func("/screen/pool", the_pool_shows_who_has_a_thread);
  g_test_add_func("/keys/play", play_follows_the_speed);
  g_test_add_func("/keys/why-search-slowest-alive", why_search_slowest_and_alive);
  g_test_add_func("/keys/other-side", x_turns_a_race_round);
  g_test_add_func("/keys/panels", panels_scroll_and_grow);
  g_test_add_func("/keys/random", random_keys_and_sizes);
  return g_test_run();
}
