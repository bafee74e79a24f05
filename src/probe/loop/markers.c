/* Each boundary between phases has evidence of its own:
 *
 *   pending  a watcher of ours at the head of the pending queue
 *   idle     an idle handle of ours, first in its list and active only while another is
 *   prepare  a prepare handle, first in its list
 *   poll     the call of epoll (calls/poll.c)
 *   check    a check handle, first in its list
 *   close    a check handle, last in its list
 *   timers   a handle of ours at the tail of the closing list, or that list being empty; and, as
 *            nothing else can run then, any callback between the script and the first marker
 */
#include "probe/loop/markers.h"

#include "probe/loop/gate.h"
#include "probe/loop/phases.h"
#include "probe/loop/uv_list.h"
#include "probe/loop/watch.h"

struct markers {
  uv_poll_t pending;
  uv_idle_t idle;
  uv_prepare_t prepare;
  uv_check_t check, close;
  uv_idle_t timers;
};

void markers_pass(enum phase phase) {
  phases_advance_to(phase);
  markers_place();
}

/* A program may go on to run the loop on another thread, which is not watched. */
static bool is_watched(void) {
  return watch && !phases_have_ended();
}

static void mark(enum phase phase) {
  if (!is_watched() || !gate_enter_and_catch_up())
    return;
  markers_pass(phase);
  gate_leave();
}

static void on_pending(uv_poll_t *marker, int status, int events) {
  (void)marker, (void)status, (void)events;
  if (is_watched() && phases_note_pending_pass())
    mark(PHASE_PENDING);
}

static void on_idle(uv_idle_t *marker) {
  (void)marker;
  mark(PHASE_IDLE);
}

static void on_prepare(uv_prepare_t *marker) {
  (void)marker;
  mark(PHASE_PREPARE);
}

static void on_check(uv_check_t *marker) {
  (void)marker;
  mark(PHASE_CHECK);
}

/* From uv_walk, with which a program may close every handle, and from uv_loop_close. */
static void hide(void *marker) {
  uv_list_remove(&((uv_handle_t *)marker)->handle_queue);
}

static void on_close_phase_over(uv_handle_t *marker) {
  (void)marker;
  if (phases_run_timers_last())
    mark(PHASE_TIMERS);
  else if (is_watched())
    phases_note_end_of_close();
}

static void on_close(uv_check_t *marker) {
  mark(PHASE_CLOSE);
  uv_loop_t *uv = marker->loop;
  uv_handle_t *last = uv->closing_handles;
  if (!last || !is_watched()) {
    on_close_phase_over(NULL);
    return;
  }
  uv_handle_t *tail = (uv_handle_t *)&watch->markers->timers;
  uv_idle_init(uv, &watch->markers->timers);
  hide(tail);
  uv_close(tail, on_close_phase_over);
  uv->closing_handles = last;
  while (last->next_closing)
    last = last->next_closing;
  last->next_closing = tail;
  tail->next_closing = NULL;
}

void markers_place(void) {
  struct markers *markers = watch->markers;
  uv_loop_t *uv = watch->uv;
  if (phases_have_ended())
    return;
  /* Inside poll a queued watcher changes nothing. Elsewhere it would shorten the next poll. */
  void *watcher = &markers->pending.io_watcher.pending_queue;
  uv_list_remove(watcher);
  if (phases_expect_pending_pass() || !uv_list_is_empty(&uv->pending_queue))
    uv_list_move_after(&uv->pending_queue, watcher);

  /* Node has an idle handle too, but it runs no JavaScript and is stopped behind our back. */
  if (watch->adapter->has_idle_callbacks) {
    uv_idle_stop(&markers->idle);
    if (phases_current() != PHASE_IDLE && !uv_list_is_empty(&uv->idle_handles))
      uv_idle_start(&markers->idle, on_idle);
  }

  uv_list_move_after(&uv->prepare_handles, &markers->prepare.queue);
  if (phases_current() != PHASE_CHECK) {
    uv_list_move_after(&uv->check_handles, &markers->check.queue);
    uv_list_move_after(uv_list(&uv->check_handles)->previous, &markers->close.queue);
  }
}

void markers_withdraw(void) {
  phases_end();
  uv_list_remove(&watch->markers->pending.io_watcher.pending_queue);
  uv_idle_stop(&watch->markers->idle);
}

void markers_start(void) {
  struct markers *markers = watch->markers = g_new0(struct markers, 1);
  uv_loop_t *uv = watch->uv;
  /* The handle is never started. It only lends a watcher that any libuv knows how to call. So it
   * borrows a descriptor that the loop does not watch, as the program may have none left. */
  if (uv_poll_init(uv, &markers->pending, uv->signal_pipefd[1]) != 0)
    process_refuse("its libuv has no pipe for signals");
  markers->pending.poll_cb = on_pending;

  uv_idle_init(uv, &markers->idle);
  uv_prepare_init(uv, &markers->prepare);
  uv_prepare_start(&markers->prepare, on_prepare);
  uv_check_init(uv, &markers->check);
  uv_check_start(&markers->check, on_check);
  uv_check_init(uv, &markers->close);
  uv_check_start(&markers->close, on_close);
  void *handles[] = {&markers->pending, &markers->idle, &markers->prepare, &markers->check,
                     &markers->close};
  for (size_t i = 0; i < G_N_ELEMENTS(handles); i++) {
    uv_unref(handles[i]);
    hide(handles[i]);
  }
  markers_place();
}
