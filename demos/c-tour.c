/// Title: A tour of all seven phases, in C
/// JavaScript cannot reach idle and prepare, but C can. Here each phase runs a
/// callback, which sets up the one for the next.
/// View: phases
/// Prints: timers | pending | idle | prepare | poll | check | close
/// Steps: main/main timers/timers pending/pending idle/idle prepare/prepare
/// Steps: poll/poll check/check close/close
/// Moral: That is all of uv_run: seven lists, visited in a ring.

#include <loopscope.h>
#include <unistd.h>

static ls_stream *stream;
static ls_task *repeating;

static void in_close(void *data) {
  ls_print("close");
}

static void in_check(void *data) {
  ls_print("check");
  ls_close(stream, in_close, NULL);
}

static void in_poll(int status, const char *bytes, size_t length, void *data) {
  ls_print("poll");
  ls_set_immediate(in_check, NULL);
}

static void in_prepare(void *data) {
  ls_print("prepare");
  ls_clear(repeating);
  ls_read_file("/dev/null", in_poll, NULL);
}

static void in_idle(void *data) {
  ls_print("idle");
  ls_clear(repeating);
  repeating = ls_set_prepare(in_prepare, NULL);
}

static void in_pending(int status, void *data) {
  ls_print("pending");
  repeating = ls_set_idle(in_idle, NULL);
}

static void in_timers(void *data) {
  ls_print("timers");
  /// The write finishes at once, but libuv reports that only in pending.
  ls_write(stream, "hello", in_pending, NULL);
}

int main(void) {
  int ends[2];
  if (pipe(ends) != 0)
    return 1;
  stream = ls_stream_open(ends[1]);
  ls_set_timeout(in_timers, NULL, 0);
  ls_run();
}
