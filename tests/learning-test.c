/* The quizzes, and what is shown after an edit. */
#include "expect.h"

#include <glib/gstdio.h>
#include <locale.h>

/* Presses the letter of each of these prints, which have a space between them, and then Enter. */
static void predict(struct viewer *viewer, const char *order, const char *verdict) {
  driver_press(viewer, "Esc z");
  g_auto(GStrv) prints = g_strsplit(order, " ", -1);
  for (char **print = prints; *print; print++) {
    g_autofree char *screen = driver_text(viewer);
    g_autofree char *pattern = g_strdup_printf("(?<= )[a-p](?=\\) %s +│$)", *print);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, screen, 0, &match))
      g_error("%s is not on offer:\n%s", *print, screen);
    g_autofree char *letter = g_match_info_fetch(match, 0);
    driver_press(viewer, letter);
  }
  expect(viewer, "Enter", verdict);
}

static void only_the_code_is_shown(void) {
  struct viewer *viewer = driver_open("demo:c-microtasks", 80, 24);
  expect(viewer, "→ → z", "a\\) 1 (.|\n)*b\\) 2 (.|\n)*c\\) boo (.|\n)*d\\) foo (.|\n)*ls_run");
  check_screen(viewer, "Call stack|Output|step \\d|libuv knows|•", false);
  expect(viewer, "PgDn PgDn PgDn PgUp → ← space", "▶ c\\) boo(.|\n)*print first\\?");
  expect(viewer, "Enter", " 1\\. boo");
  expect(viewer, "Backspace", "print first\\?");
  click_on(viewer, "choose from", "d) foo");
  expect(viewer, "", " 1\\. foo");
  expect(viewer, "z", "step 2 of 3");
  driver_close(viewer);
}

static void the_first_mistake_is_explained(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open("demo:phases", 80, 24);
  predict(viewer, "8 3 2 1 4 7 6 5", "Right: that is the order");
  predict(viewer, "3 8 2 1 4 7 6 5", "“3” as number 1, but “8” comes(.|\n)*main is still running");
  predict(viewer, "8 2 3 1 4 7 6 5", "step 2 of 8(.|\n)*▍3(.|\n)*ticks go before promise jobs");
  predict(viewer, "8 3 1 2 4 7 5 6", "“1” as number 3(.|\n)*log\\(2\\) is a microtask");
  predict(viewer, "8 3 2 7 1 4 6 5", "not scheduled until readFile callback runs");
  predict(viewer, "8 3 2 1 4 7 5 6", "“5” as number 7, but “6” comes before it");
  expect(viewer, "Enter", "log\\(6\\)  has run");
  driver_close(viewer);
}

/* Plain Node gives each of the orders that are right, and the specification none of the others. */
static void either_side_of_a_race_is_right(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code("const { log } = console;\n"
                                           "setTimeout(() => { log('t'); queueMicrotask(() => "
                                           "log('tm')); setTimeout(log, 300, 'late'); });\n"
                                           "setImmediate(() => { log('i'); process.nextTick(log, "
                                           "'im'); setTimeout(log, 99, 'soon'); });",
                                           80, 24);
  for (int side = 0; side < 2; side++, driver_press(viewer, "Esc x")) {
    predict(viewer, "t tm i im soon late", "Right");
    predict(viewer, "i im t tm soon late", "Right");
    predict(viewer, "i t im tm soon late", "“t” as number 2, but “im” comes before");
    predict(viewer, "t i tm im soon late", "“i” as number 2, but “tm” comes before");
    predict(viewer, "i im t tm late soon", "“late” as number 5");
    predict(viewer, "t tm i im late soon", "“late” as number 5(.|\n)*its delay has yet to pass");
  }
  driver_close(viewer);

  viewer = driver_open("demo:no-race", 80, 24);
  predict(viewer, "timeout immediate", "“timeout” as number 1");
  driver_close(viewer);
}

static void odd_outputs_are_asked_about_fairly(void) {
  NEEDS_NODE();
  struct viewer *viewer = driver_open_code(
      "setImmediate(() => console.log('x')); console.log('x'); console.log('y'); throw 1;", 80, 24);
  predict(viewer, "x y", "Right");
  driver_close(viewer);
  viewer = driver_open_code("setImmediate(console.log, 'x'); console.log('x'); console.log('y')",
                            80, 24);
  expect(viewer, "z b c a Enter", "Right");
  driver_close(viewer);
  viewer = driver_open_code("console.log('one\\nand only')", 80, 24);
  expect(viewer, "z", "prints only once");
  driver_close(viewer);
  viewer = driver_open_code("for (let i = 0; i < 99; i++) console.log(i)", 80, 24);
  expect(viewer, "z", "p\\) 15 (.|\n)*Only the start");
  driver_close(viewer);
}

static void the_next_callback_is_asked_only_where_there_is_a_choice(void) {
  struct viewer *viewer = driver_open("demo:c-microtasks", 80, 24);
  expect(viewer, "Z", "step 1$(.|\n)*1\\).foo,.timers.queue\\W+2\\).boo,.promise.queue");
  expect(viewer, "Enter PgDn → ↓ space", "step 1$(.|\n)*Answer with a number first");
  expect(viewer, "1", "No: boo ran. Score: 0 of 1");
  expect(viewer, "PgDn", "The run is over. Your score: 0 of 1");
  expect(viewer, "g Enter 2", "Right: boo ran. Score: 0 of 1");
  driver_close(viewer);

  viewer = driver_open("demo:c-timeout", 80, 24);
  expect(viewer, "Z", "no choice between callbacks");
  driver_close(viewer);
  NEEDS_NODE();
  for (int choice = 0; choice < 2; choice++) {
    viewer = driver_open("demo:race", 80, 24);
    expect(viewer, choice ? "Z 1" : "Z 2", "Right.*Score: 1 of 1");
    driver_close(viewer);
  }
}

static void edit(struct viewer *viewer, const char *script, const char *pattern) {
  g_autofree char *command = g_strdup_printf("sed -i '%s' '%s'", script, viewer->target->path);
  g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
  expect(viewer, "r", pattern);
}

static void an_edit_is_set_beside_what_it_changed(void) {
  NEEDS_NODE();
  g_autofree char *path = NULL;
  g_close(g_file_open_tmp("lesson-XXXXXX.js", &path, NULL), NULL);
  g_file_set_contents(
      path,
      "/// Title: T\n/// Moral: M\n\n/// About one.\nsetImmediate(() => console.log(1));\n"
      "/// About two.\nqueueMicrotask(() => console.log(2));\n"
      "/// About three.\nconsole.log(3);\n",
      -1, NULL);
  struct viewer *viewer = driver_open(path, 80, 24);
  expect(viewer, "d", "nothing to compare");
  edit(viewer, "s/setImmediate/process.nextTick/",
       "1\\+process.nextTick.*\n.* 2 queue(.|\n)*differ at step 2: log\\(2\\) ran, and now "
       "log\\(1\\)"
       "(.|\n)* 3 +3 .*\n.*2 +.?1 .*\n.*1 +.?2 ");
  expect(viewer, "D", "edited .* step 2 of 3(.|\n)*log\\(1\\)  moves from");
  check_screen(viewer, "About one", false);
  expect(viewer, "→ →", "About two");

  edit(viewer, "/^queueMicrotask/d",
       " 1 process.nextTick(.|\n)*step 3: log\\(2\\) ran, and now nothing");
  press_until(viewer, "Enter", "joins the nextTick");
  check_screen(viewer, "About one", false);
  expect(viewer, "Enter", " 2-console.log\\(3\\)(.|\n)*^ About three");
  edit(viewer, "s/log(3)/log(4)/", "step 1: main prints something else");
  edit(viewer, "s/log(4);/log(4); \\/\\/ four/", "Both runs take the same steps");
  driver_close(viewer);
  g_remove(path);
}

int main(int argc, char **argv) {
  setlocale(LC_CTYPE, "C.UTF-8");
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/predict/screen", only_the_code_is_shown);
  g_test_add_func("/predict/mistake", the_first_mistake_is_explained);
  g_test_add_func("/predict/race", either_side_of_a_race_is_right);
  g_test_add_func("/predict/odd-outputs", odd_outputs_are_asked_about_fairly);
  g_test_add_func("/quiz/choice", the_next_callback_is_asked_only_where_there_is_a_choice);
  g_test_add_func("/edit/comparison", an_edit_is_set_beside_what_it_changed);
  return g_test_run();
}
