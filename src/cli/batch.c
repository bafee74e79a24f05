#include "cli/batch.h"

#include "cli/status.h"

#include <signal.h>

enum { LULL_MS = 50 };

static const int watched_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP};

struct run {
  const struct batch *batch;
  struct session *session;
  uv_timer_t lull;
  uv_signal_t signals[G_N_ELEMENTS(watched_signals)];
};

static void on_lull(uv_timer_t *timer) {
  struct run *run = timer->data;
  run->batch->on_lull(run->session, run->batch->data);
}

static void on_events(struct session *session, void *data) {
  struct run *run = data;
  if (run->batch->on_events)
    run->batch->on_events(session, run->batch->data);
  if (run->batch->on_lull)
    uv_timer_start(&run->lull, on_lull, LULL_MS, 0);
}

static void on_signal(uv_signal_t *watcher, int signal) {
  struct run *run = watcher->data;
  (signal == SIGTSTP ? session_stop_together : session_interrupt)(run->session);
}

int batch_run(const struct target *target, const struct batch *batch) {
  uv_loop_t *uv = uv_default_loop();
  struct run run = {.batch = batch, .lull.data = &run};
  uv_timer_init(uv, &run.lull);
  for (size_t i = 0; i < G_N_ELEMENTS(run.signals); i++) {
    uv_signal_init(uv, &run.signals[i]);
    run.signals[i].data = &run;
    if (!batch->options.launch.owns_terminal)
      uv_signal_start(&run.signals[i], on_signal, watched_signals[i]);
  }

  g_autoptr(GError) error = NULL;
  run.session = session_start(uv, target, &batch->options, on_events, &run, &error);
  while (run.session && !session_loop(run.session)->has_ended)
    uv_run(uv, UV_RUN_ONCE);

  /* The program is gone, so from here a signal may simply end loopscope. */
  build_remove(target->build);
  uv_close((uv_handle_t *)&run.lull, NULL);
  for (size_t i = 0; i < G_N_ELEMENTS(run.signals); i++)
    uv_close((uv_handle_t *)&run.signals[i], NULL);
  uv_run(uv, UV_RUN_DEFAULT);
  if (!run.session)
    return complain("%s", error->message);
  const struct source *source = session_loop(run.session)->main_source;
  if (source && lesson_is(source))
    complain_of_each(lesson_of(source)->mistakes);
  int status = batch->on_end(run.session, batch->data);
  session_close(run.session);
  uv_run(uv, UV_RUN_DEFAULT);
  return status;
}
