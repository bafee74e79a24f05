/* The viewer's side of `make bench`. It writes its measurements as JSON.
 *   bench-viewer keys RECORDING      the time from a key to its grid, and the memory in use
 *   bench-viewer first-frame WORD COMMAND…   the time until WORD is on the command's terminal */
#include "driver.h"

#include "export/json.h"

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

/* The median, over places spread through the run. */
static double time_keys(struct viewer *viewer, const char *keys, int rounds) {
  double times[ROUNDS];
  const struct loop *loop = viewer->cursor.lens.loop;
  for (int round = 0; round < rounds; round++) {
    viewer->now += ANIMATION_MS;
    viewer->view = (struct view){0};
    viewer->quiz.is_on = viewer->cursor.lens.internals = false;
    cursor_jump(&viewer->cursor, (uint32_t)((uint64_t)loop_last_moment(loop) *
                                            (unsigned)(round + 1) / (unsigned)(rounds + 1)));
    int64_t start = g_get_monotonic_time();
    driver_press(viewer, keys);
    g_free(driver_grid(viewer, 0));
    times[round] = ms_since(start);
  }
  qsort(times, (size_t)rounds, sizeof *times, compare_times);
  return times[rounds / 2];
}

static json_t *measure_keys(const char *recording) {
  static const char *const keys[] = {"→", "←", "PgDn", "PgUp", "↓", "↑", "]", "[", "}", "{",
                                     "g", "G", "s",    "w",    "a", "z", "v", "i", "?", "space"};
  int64_t start = g_get_monotonic_time();
  struct viewer *viewer = driver_open(recording, 80, 24);
  double open_ms = ms_since(start);
  json_t *times = json_object();
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
    json_object_set_new(times, keys[i], json_real(time_keys(viewer, keys[i], ROUNDS)));
  double search_ms = time_keys(viewer, "/ ~ Enter", 3); /* in vain, and so through the whole run */
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  driver_close(viewer);
  return json_pack("{so sf sf sI}", "keys", times, "open", open_ms, "search", search_ms, "bytes",
                   (json_int_t)usage.ru_maxrss * 1024);
}

static json_t *measure_first_frame(const char *word, char **command) {
  int terminal;
  int64_t start = g_get_monotonic_time();
  pid_t child = forkpty(&terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
  if (child == 0) {
    setenv("TERM", "xterm-256color", true);
    execv(command[0], command);
    _exit(EXIT_FAILURE);
  }
  g_autoptr(GString) seen = g_string_new(NULL);
  char bytes[BUFSIZ];
  for (ssize_t length; !strstr(seen->str, word); g_string_append_len(seen, bytes, length))
    if ((length = read(terminal, bytes, sizeof bytes)) <= 0)
      g_error("the viewer ended without showing %s", word);
  double elapsed = ms_since(start);
  close(terminal);
  waitpid(child, NULL, 0);
  return json_pack("{sf}", "ms", elapsed);
}

int main(int argc, char **argv) {
  if (argc < 3)
    return EXIT_FAILURE;
  g_autoptr(GString) out = g_string_new(NULL);
  json_write_line(out, strcmp(argv[1], "keys") == 0 ? measure_keys(argv[2])
                                                    : measure_first_frame(argv[2], argv + 3));
  fputs(out->str, stdout);
  return EXIT_SUCCESS;
}
