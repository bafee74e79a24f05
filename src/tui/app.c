#include "tui/app.h"

#include "model/loops.h"
#include "tui/control.h"
#include "tui/screen.h"
#include "tui/suspend.h"

#include <poll.h>
#include <signal.h>

/* However fast events come, they cause no more frames than this. */
enum { EVENT_FRAME_MS = 30 };

static const int watched_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGWINCH, SIGTSTP, SIGCONT};

struct app {
  struct viewer viewer;
  uv_poll_t keyboard;
  uv_timer_t frame;
  uv_signal_t signals[G_N_ELEMENTS(watched_signals)];
  int64_t next_frame_at, drawn_at;
  int signal;
};

static int64_t now_ms(void) {
  return g_get_monotonic_time() / 1000;
}

static void on_frame(uv_timer_t *timer);

static void draw_by(struct app *app, int64_t time) {
  if (time >= app->next_frame_at)
    return;
  app->next_frame_at = time;
  uv_update_time(app->viewer.uv);
  uv_timer_start(&app->frame, on_frame, (uint64_t)MAX(time - now_ms(), 0), 0);
}

static void draw(struct app *app) {
  struct viewer *viewer = &app->viewer;
  app->drawn_at = viewer->now = now_ms();
  terminal_size(&viewer->width, &viewer->height);
  g_autofree struct grid *grid = screen_draw(viewer);
  terminal_show(grid);
  uv_timer_stop(&app->frame);
  app->next_frame_at = INT64_MAX;
  draw_by(app, screen_deadline(viewer));
}

static void on_frame(uv_timer_t *timer) {
  draw(timer->data);
}

static void on_change(void *data) {
  struct app *app = data;
  draw_by(app, app->drawn_at + EVENT_FRAME_MS);
}

static void read_keys(struct app *app) {
  for (struct key key; !app->viewer.wants_to_quit && terminal_read_key(&key);) {
    app->viewer.now = now_ms();
    control_key(&app->viewer, &key);
  }
  draw(app);
}

static void on_keyboard(uv_poll_t *watcher, int status, int events) {
  struct app *app = watcher->data;
  struct pollfd terminal = {.fd = terminal_input_fd()};
  if (status < 0 || (events & UV_DISCONNECT) || poll(&terminal, 1, 0) > 0) /* it has hung up */
    app->signal = SIGHUP;
  else
    read_keys(app);
}

static void on_signal(uv_signal_t *watcher, int signal) {
  struct app *app = watcher->data;
  if (signal == SIGTSTP)
    suspend_self(app->viewer.session);
  if (signal == SIGTSTP || signal == SIGCONT || signal == SIGWINCH) {
    terminal_resume();
    read_keys(app);
  } else {
    app->signal = signal;
  }
}

/* A run that could not even start leaves nothing to look at. */
static const GError *failure_to_start(const struct viewer *viewer) {
  const struct session *session = viewer->session;
  bool is_empty = session && session_loop(session)->has_ended &&
                  loops_main(session_loop(session))->steps->len == 0;
  return is_empty && !viewer->menu.course && !viewer->target->build ? session_error(session) : NULL;
}

static void interact(struct app *app) {
  uv_loop_t *uv = app->viewer.uv;
  uv_poll_init(uv, &app->keyboard, terminal_input_fd());
  app->keyboard.data = app;
  uv_poll_start(&app->keyboard, UV_READABLE | UV_DISCONNECT, on_keyboard);
  for (size_t i = 0; i < G_N_ELEMENTS(app->signals); i++) {
    uv_signal_init(uv, &app->signals[i]);
    app->signals[i].data = app;
    uv_signal_start(&app->signals[i], on_signal, watched_signals[i]);
  }
  draw(app);
  while (!app->viewer.wants_to_quit && !app->signal && !failure_to_start(&app->viewer))
    uv_run(uv, UV_RUN_ONCE);
  uv_close((uv_handle_t *)&app->keyboard, NULL);
  terminal_close();
  for (size_t i = 0; i < G_N_ELEMENTS(app->signals); i++)
    uv_close((uv_handle_t *)&app->signals[i], NULL);
}

struct app_outcome app_run(struct target *target, const struct viewer_options *options,
                           GError **error) {
  uv_loop_t *uv = uv_default_loop();
  struct app app = {.viewer = {.uv = uv,
                               .options = *options,
                               .on_change = on_change,
                               .data = &app,
                               .now = now_ms()},
                    .frame.data = &app,
                    .next_frame_at = INT64_MAX};
  uv_timer_init(uv, &app.frame);
  /* The terminal comes first, so that a program is never started only to be killed. */
  if (!terminal_open(error)) {
    g_clear_pointer(&target, target_free);
    return (struct app_outcome){0};
  }
  if (control_start(&app.viewer, target, error))
    interact(&app);
  terminal_close();

  struct app_outcome outcome = {.signal = app.signal};
  const struct session *session = app.viewer.session;
  if (session && session_error(session))
    g_propagate_error(error, g_error_copy(session_error(session)));
  if (session && !session_was_interrupted(session))
    outcome.cut = session_loop(session)->cut;
  outcome.kept_directory = control_finish(&app.viewer);
  uv_close((uv_handle_t *)&app.frame, NULL);
  uv_run(uv, UV_RUN_DEFAULT);
  return outcome;
}
