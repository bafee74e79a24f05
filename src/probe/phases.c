/* Each boundary between phases has evidence of its own:
 *
 *   pending  a watcher of ours at the head of the pending queue
 *   idle     an idle handle of ours, first in its list and active only while another is
 *   prepare  a prepare handle, first in its list
 *   poll     the call of epoll (poll.c)
 *   check    a check handle, first in its list
 *   close    a check handle, last in its list
 *   timers   a handle of ours at the tail of the closing list, or that list being empty; and, as
 *            nothing else can run then, any callback between the script and the first marker
 */
#include "probe/phases.h"

#include "probe/probe.h"
#include "probe/recorder.h"
#include "probe/uv_list.h"

#include <sys/eventfd.h>
#include <unistd.h>

enum { FIRST_VERSION_WITH_TIMERS_LAST = 0x012d00 };

static uv_loop_t *loop;
static uv_poll_t pending_marker;
static uv_idle_t idle_marker;
static uv_prepare_t prepare_marker;
static uv_check_t check_marker, close_marker;
static uv_idle_t timers_marker;

static enum phase current = PHASE_MAIN;
static bool in_pending_after_poll;
/* Passes that are reported only if they run a callback or the loop goes on beyond them. */
static bool pending_follows_poll, timers_follow_close;
static bool has_run_callback; /* in the current phase */
static bool ended;

bool phases_run_timers_last(void) {
  return uv_version() >= FIRST_VERSION_WITH_TIMERS_LAST;
}

enum phase phases_current(void) {
  return current;
}

bool phases_have_ended(void) {
  return ended;
}

static void report(enum phase phase, bool starts_turn) {
  probe_runtime()->leave_phase(current);
  in_pending_after_poll = phase == PHASE_PENDING && current == PHASE_POLL;
  pending_follows_poll = timers_follow_close = has_run_callback = false;
  current = phase;
  record(
      &(struct event){.type = EVENT_PHASE, .phase = {.phase = phase, .starts_turn = starts_turn}});
}

/* Reports `target` and the empty phases on the way to it. */
static void advance_to(enum phase target) {
  enum phase first_of_turn = phases_run_timers_last() ? PHASE_PENDING : PHASE_TIMERS;
  while (current != target || in_pending_after_poll) {
    enum phase next = current >= PHASE_CLOSE ? PHASE_TIMERS : current + 1;
    if (in_pending_after_poll)
      next = PHASE_CHECK;
    report(next, next == first_of_turn);
  }
}

static bool enter_marker(void) {
  return !ended && probe_enter_and_catch_up();
}

static void mark(enum phase phase) {
  if (!enter_marker())
    return;
  advance_to(phase);
  phases_place_markers();
  probe_leave();
}

static void on_pending(uv_poll_t *marker, int status, int events) {
  (void)marker, (void)status, (void)events;
  if (current == PHASE_POLL)
    pending_follows_poll = true;
  else if (!in_pending_after_poll)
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
  else
    timers_follow_close = true;
}

static void on_close(uv_check_t *marker) {
  (void)marker;
  mark(PHASE_CLOSE);
  uv_handle_t *last = loop->closing_handles;
  if (!last || ended) {
    on_close_phase_over(NULL);
    return;
  }
  uv_idle_init(loop, &timers_marker);
  hide(&timers_marker);
  uv_close((uv_handle_t *)&timers_marker, on_close_phase_over);
  loop->closing_handles = last;
  while (last->next_closing)
    last = last->next_closing;
  last->next_closing = (uv_handle_t *)&timers_marker;
  timers_marker.next_closing = NULL;
}

void phases_place_markers(void) {
  if (ended)
    return;
  /* Inside poll a queued watcher changes nothing. Elsewhere it would shorten the next poll. */
  void *watcher = &pending_marker.io_watcher.pending_queue;
  uv_list_remove(watcher);
  if ((current == PHASE_POLL && !pending_follows_poll) || !uv_list_is_empty(&loop->pending_queue))
    uv_list_move_after(&loop->pending_queue, watcher);

  /* Node has an idle handle too, but it runs no JavaScript and is stopped behind our back. */
  if (probe_runtime()->id == RUNTIME_ENGINE) {
    uv_idle_stop(&idle_marker);
    if (current != PHASE_IDLE && !uv_list_is_empty(&loop->idle_handles))
      uv_idle_start(&idle_marker, on_idle);
  }

  uv_list_move_after(&loop->prepare_handles, &prepare_marker.queue);
  if (current != PHASE_CHECK) {
    uv_list_move_after(&loop->check_handles, &check_marker.queue);
    uv_list_move_after(uv_list(&loop->check_handles)->previous, &close_marker.queue);
  }
}

enum phase phases_before_callback(void) {
  if (ended)
    return current;
  if (pending_follows_poll)
    report(PHASE_PENDING, false);
  else if (timers_follow_close || current == PHASE_MAIN || current == PHASE_EXIT)
    advance_to(PHASE_TIMERS);
  has_run_callback = true;
  return current;
}

void phases_notice_return(bool may_follow_timer) {
  bool turn_is_over =
      timers_follow_close || (current == PHASE_TIMERS && !(may_follow_timer && has_run_callback));
  if (turn_is_over && !uv_loop_alive(loop))
    phases_enter_exit(false);
}

void phases_enter_poll(void) {
  advance_to(PHASE_POLL);
  phases_place_markers();
}

void phases_enter_exit(bool for_good) {
  if (current != PHASE_EXIT)
    report(PHASE_EXIT, false);
  if (!for_good || ended)
    return;
  uv_list_remove(&pending_marker.io_watcher.pending_queue);
  uv_idle_stop(&idle_marker);
  ended = true;
}

void phases_start(uv_loop_t *watched) {
  loop = watched;
  /* The handle is never started. It only lends a watcher that any libuv knows how to call. */
  int fd = eventfd(0, EFD_CLOEXEC);
  if (uv_poll_init(loop, &pending_marker, fd) != 0)
    probe_refuse("no descriptor is left for a phase marker");
  close(fd);
  pending_marker.poll_cb = on_pending;

  uv_idle_init(loop, &idle_marker);
  uv_prepare_init(loop, &prepare_marker);
  uv_prepare_start(&prepare_marker, on_prepare);
  uv_check_init(loop, &check_marker);
  uv_check_start(&check_marker, on_check);
  uv_check_init(loop, &close_marker);
  uv_check_start(&close_marker, on_close);
  void *markers[] = {&pending_marker, &idle_marker, &prepare_marker, &check_marker, &close_marker};
  for (size_t i = 0; i < sizeof markers / sizeof *markers; i++) {
    uv_unref(markers[i]);
    hide(markers[i]);
  }
  phases_place_markers();
}
