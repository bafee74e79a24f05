/* The engine as a plain loop. A process has only one, so each test runs in a process of its own.
 * The orders are those that Node gives for the same program. */
#include "engine/loopscope.h"

#include <glib.h>
#include <unistd.h>
#include <uv.h>

static ls_task *victim, *interval;

static void say(void *text) {
  ls_print("%s", (char *)text);
}

static void job_with_tick(void *text) {
  say(text);
  ls_next_tick(say, "tick-of-job");
  ls_queue_job(say, "job-of-job");
}

static void schedule_microtasks(void) {
  ls_set_immediate(job_with_tick, "immediate-1");
  ls_set_immediate(say, "immediate-2");
  ls_queue_job(job_with_tick, "job");
  ls_next_tick(say, "tick");
}

static void clear_victim(void *text) {
  say(text);
  ls_clear(victim);
}

static void count_to_two(void *count) {
  ls_print("interval");
  if (++*(int *)count == 2)
    ls_clear(interval);
}

static void schedule_and_clear(void) {
  static int count;
  ls_clear(ls_set_timeout(say, "never", 1));
  ls_clear(ls_set_idle(say, "never"));
  ls_set_immediate(clear_victim, "clears");
  victim = ls_set_immediate(say, "never");
  interval = ls_set_interval(count_to_two, &count, 100);
}

static void check_text(int status, const char *bytes, size_t length, void *path) {
  g_autofree char *expected = NULL;
  gsize expected_length = 0;
  g_file_get_contents(path, &expected, &expected_length, NULL);
  g_assert_cmpmem(bytes, length, expected, expected_length);
  ls_print("%s", status ? uv_err_name(status) : "read");
}

static void read_another(int status, const char *bytes, size_t length, void *path) {
  static char *paths[] = {"/proc/version", "/no/file", "/", NULL};
  static char **next = paths;
  check_text(status, bytes, length, path);
  if (*next) {
    ls_read_file(*next, read_another, *next);
    next++;
  }
}

static void read_files(void) {
  ls_read_file("/proc/self/exe", read_another, "/proc/self/exe");
}

static void report_write(int status, void *stream) {
  ls_print("%s", uv_err_name(status));
  ls_close(stream, say, "closed");
}

static void write_to_nobody(void) {
  int ends[2];
  g_assert_cmpint(pipe(ends), ==, 0);
  close(ends[0]);
  ls_stream *stream = ls_stream_open(ends[1]);
  ls_write(stream, "text", report_write, stream);
  g_assert_null(ls_stream_open(-1));
}

static void say_begin(struct ls_event *event) {
  ls_print("begin-%d", event->kind);
}

static void set_one_hook(void) {
  ls_set_hooks(&(struct ls_hooks){.begin = say_begin});
  ls_next_tick(say, "tick");
}

static const struct scenario {
  const char *name;
  void (*set_up)(void);
  const char *prints;
} scenarios[] = {
    {"/engine/microtasks", schedule_microtasks,
     "tick job job-of-job tick-of-job immediate-1 tick-of-job job-of-job immediate-2 "},
    {"/engine/clearing", schedule_and_clear, "clears interval interval "},
    {"/engine/files", read_files, "read read ENOENT EISDIR "},
    {"/engine/streams", write_to_nobody, "EPIPE closed "},
    {"/engine/hooks", set_one_hook, "begin-0 begin-1 tick "},
};

static void run_scenario(gconstpointer data) {
  const struct scenario *scenario = data;
  if (g_test_subprocess()) {
    scenario->set_up();
    ls_run();
    return;
  }
  g_autofree char *lines = g_strdelimit(g_strdup(scenario->prints), " ", '\n');
  g_test_trap_subprocess(NULL, 0, 0);
  g_test_trap_assert_passed();
  g_test_trap_assert_stdout(lines);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++)
    g_test_add_data_func(scenarios[i].name, &scenarios[i], run_scenario);
  return g_test_run();
}
