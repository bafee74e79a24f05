/* The viewer's side of `make bench`. It writes its measurements as JSON.
 *   bench-viewer keys RECORDING      the time from a key to its grid, and the memory in use
 *   bench-viewer terminal WORD COMMAND…      once WORD is there, from a key until its screen is
 *   bench-viewer first-frame WORD COMMAND…   the time until WORD is on the command's terminal */
#include "driver.h"

#include "export/json.h"
#include "tui/narrowing.h"
#include "tui/notable.h"

#include <poll.h>
#include <pty.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum { ROUNDS = 41 };

static double ms_since(int64_t start_us) {
  return (double)(g_get_monotonic_time() - start_us) / 1000;
}

static int compare_times(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

struct slowest {
  const char *keys;
  double ms;
};

/* Presses them one by one, with a frame after each. Returns the time of the last. */
static double press(struct viewer *viewer, const char *keys, struct slowest *slowest) {
  g_auto(GStrv) names = g_strsplit(keys, " ", -1);
  double ms = 0;
  for (char **name = names; *name; name++) {
    int64_t start = g_get_monotonic_time();
    driver_press(viewer, *name);
    g_free(driver_grid(viewer, 0));
    ms = ms_since(start);
    if (ms > slowest->ms)
      *slowest = (struct slowest){keys, ms};
  }
  return ms;
}

/* The median, over places spread through the run. */
static double time_keys(struct viewer *viewer, const char *keys, struct slowest *slowest) {
  double times[ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    const struct loop *loop = viewer->cursor.lens.loop; /* a key may have gone to another */
    driver_press(viewer, "Esc");
    narrowing_forget(viewer);
    notable_forget(viewer);
    viewer->now += ANIMATION_MS;
    viewer->view = (struct view){0};
    viewer->quiz = (struct quiz){0};
    viewer->cursor.lens.internals = false;
    cursor_jump(&viewer->cursor, (uint32_t)((uint64_t)loop_last_moment(loop) *
                                            (unsigned)(round + 1) / (ROUNDS + 1)));
    times[round] = press(viewer, keys, slowest);
  }
  qsort(times, ROUNDS, sizeof *times, compare_times);
  return times[ROUNDS / 2];
}

/* In vain, and so through the whole run, a frame at a time. */
static double time_search(struct viewer *viewer, struct slowest *slowest) {
  cursor_jump(&viewer->cursor, 0);
  int64_t start = g_get_monotonic_time();
  press(viewer, "/ ~ Enter", slowest);
  while (viewer->search.is_under_way)
    press(viewer, "Resize", slowest);
  return ms_since(start);
}

static json_t *measure_keys(const char *recording) {
  g_auto(GStrv) keys = g_strsplit(
      "→|←|Enter|Backspace|↓|↑|]|[|}|{|g|G|s|w|a|z|Z|v|i|?|space|T|T ,|T , , , , , , , ,|p|V|u|c|M",
      "|", -1);
  struct slowest slowest = {0};
  int64_t start = g_get_monotonic_time();
  struct viewer *viewer = driver_open(recording, 80, 24);
  double open_ms = ms_since(start);
  json_t *times = json_object();
  for (char **key = keys; *key; key++)
    json_object_set_new(times, *key, json_real(time_keys(viewer, *key, &slowest)));
  double findings_ms = time_keys(viewer, "!", &slowest);
  time_keys(viewer, "o", &slowest);
  narrowing_forget(viewer);
  double search_ms = time_search(viewer, &slowest);
  json_int_t steps = viewer->cursor.lens.loop->users_steps->len;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  driver_close(viewer);
  return json_pack("{so s{ss sf} sf sf sf sI sI}", "keys", times, "slowest", "key", slowest.keys,
                   "ms", slowest.ms, "open", open_ms, "search", search_ms, "findings", findings_ms,
                   "steps", steps, "bytes", (json_int_t)usage.ru_maxrss * 1024);
}

/* Returns the terminal, once the word has appeared on it. */
static int start_on_terminal(const char *word, char **command, struct winsize size) {
  int terminal;
  if (forkpty(&terminal, NULL, NULL, &size) == 0) {
    setenv("TERM", "xterm-256color", true);
    setenv("LC_ALL", "C.UTF-8", true);
    execv(command[0], command);
    _exit(EXIT_FAILURE);
  }
  g_autoptr(GString) seen = g_string_new(NULL);
  char bytes[BUFSIZ];
  for (ssize_t length; !strstr(seen->str, word); g_string_append_len(seen, bytes, length))
    if ((length = read(terminal, bytes, sizeof bytes)) <= 0)
      g_error("the viewer ended without showing %s", word);
  return terminal;
}

static void hang_up(int terminal) {
  close(terminal);
  wait(NULL);
}

static json_t *measure_first_frame(const char *word, char **command) {
  int64_t start = g_get_monotonic_time();
  int terminal = start_on_terminal(word, command, (struct winsize){.ws_row = 24, .ws_col = 80});
  double elapsed = ms_since(start);
  hang_up(terminal);
  return json_pack("{sf}", "ms", elapsed);
}

/* Until the last byte before a lull; 0 if nothing comes. */
static double time_output(int terminal, int patience_ms, int lull_ms) {
  int64_t start = g_get_monotonic_time();
  double elapsed = 0;
  char bytes[BUFSIZ];
  while (poll(&(struct pollfd){terminal, POLLIN, 0}, 1, elapsed > 0 ? lull_ms : patience_ms) > 0 &&
         read(terminal, bytes, sizeof bytes) > 0)
    elapsed = ms_since(start);
  return elapsed;
}

/* Every press counts, the first of each key too, near both ends of the run. */
static json_t *measure_terminal(const char *word, char **command) {
  enum { LULL_MS = 5, SETTLING_MS = 2 * ANIMATION_FRAME_MS };
  static const char *const places[] = {"g", "G"};
  static const char keys[] = "ll\n\n\177hjk][}{,,,,,,,,........TTppVVwwaavvviiuUs";
  int terminal = start_on_terminal(word, command, (struct winsize){.ws_row = 50, .ws_col = 200});
  g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
  for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
    g_autofree char *all = g_strconcat(places[i], keys, NULL);
    for (const char *key = all; *key; key++) {
      time_output(terminal, SETTLING_MS, SETTLING_MS);
      if (write(terminal, key, 1) < 0)
        g_error("the viewer has ended");
      double ms = time_output(terminal, 200, LULL_MS);
      g_array_append_vals(times, &ms, ms > 0);
    }
  }
  hang_up(terminal);
  g_array_sort(times, compare_times);
  return json_pack("{sf sf}", "median", g_array_index(times, double, times->len / 2), "slowest",
                   g_array_index(times, double, times->len - 1));
}

int main(int argc, char **argv) {
  if (argc < 3)
    return EXIT_FAILURE;
  g_autoptr(GString) out = g_string_new(NULL);
  json_write_line(out, strcmp(argv[1], "keys") == 0
                           ? measure_keys(argv[2])
                           : (strcmp(argv[1], "terminal") == 0
                                  ? measure_terminal
                                  : measure_first_frame)(argv[2], argv + 3));
  fputs(out->str, stdout);
  return EXIT_SUCCESS;
}
