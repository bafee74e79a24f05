/* The layers of the probe that know no runtime, here with an adapter of the test's own. */
#include "model/model.h"
#include "model/state.h"
#include "probe/loop/gate.h"
#include "probe/loop/markers.h"
#include "probe/loop/phases.h"
#include "probe/loop/running.h"
#include "probe/node/async_ids.h"
#include "probe/probe.h"
#include "trace/codec.h"

#include <sys/mman.h>
#include <sys/wait.h>

/* A loop that runs a timer, which gives the pool some work, whose callback closes the timer. */
struct watched {
  const char *name;
  uv_loop_t uv;
  uv_timer_t timer;
  uv_work_t work;
  uint32_t work_id;
  uv_barrier_t *both_in_timers;
};

static struct watched *watched(void) {
  return watch->adapters_state;
}

static void catch_up(void) {
}

static void leave_phase(enum phase phase) {
  (void)phase;
}

static uint32_t sample_stack(void) {
  return 0;
}

static void request_ready(uv_req_t *request, enum queue queue) {
  g_assert_true(request == (uv_req_t *)&watched()->work);
  record_ready(watched()->work_id, queue, 0);
}

static void handle_ready(uv_handle_t *handle, enum queue queue) {
  (void)handle, (void)queue;
}

static uint32_t schedule(enum kind kind) {
  g_assert_true(gate_enter());
  uint32_t id = record_schedule(
      (struct schedule){.origin = record_origin(kind, 0, 0, "", ""), .flags = SCHEDULE_USER});
  gate_leave();
  return id;
}

static void begin(uint32_t id) {
  g_assert_true(gate_enter_and_catch_up());
  running_begin(id, (enum queue)phases_before_callback(), true);
  gate_leave();
  g_assert_cmpint(write(STDOUT_FILENO, watched()->name, 1), ==, 1);
}

static void end(void) {
  g_assert_true(gate_enter_and_catch_up());
  running_end(END_RETURNED);
  gate_leave();
}

static void on_closed(uv_handle_t *timer) {
  (void)timer;
  begin(schedule(KIND_CLOSE));
  end();
}

static void do_work(uv_work_t *work) {
  (void)work;
}

static void on_worked(uv_work_t *work, int status) {
  (void)work, (void)status;
  begin(watched()->work_id);
  uv_close((uv_handle_t *)&watched()->timer, on_closed);
  end();
}

static void on_timer(uv_timer_t *timer) {
  begin(schedule(KIND_TIMEOUT));
  uv_barrier_wait(watched()->both_in_timers);
  watched()->work_id = schedule(KIND_POOL);
  uv_queue_work(timer->loop, &watched()->work, do_work, on_worked);
  end();
}

static void start_watching(struct watched *state) {
  static const struct adapter adapter = {.catch_up = catch_up,
                                         .leave_phase = leave_phase,
                                         .sample_stack = sample_stack,
                                         .request_ready = request_ready,
                                         .handle_ready = handle_ready};
  uv_loop_init(&state->uv);
  probe_watch(&(struct watched_loop){
      .adapter = &adapter, .adapters_state = state, .uv = &state->uv, .version = state->name});
  uv_timer_init(&state->uv, &state->timer);
  uv_timer_start(&state->timer, on_timer, 1, 0);
}

static void run_second(void *state) {
  start_watching(state);
  uv_run(&watched()->uv, UV_RUN_DEFAULT);
}

static void run_two_loops(int channel_fd) {
  g_autofree char *descriptor = g_strdup_printf("%d", channel_fd);
  g_setenv(CHANNEL_VARIABLE, descriptor, true);
  g_assert_true(process_connect());
  uv_barrier_t barrier;
  uv_barrier_init(&barrier, 2);
  struct watched first = {.name = "a", .both_in_timers = &barrier};
  struct watched second = {.name = "b", .both_in_timers = &barrier};
  start_watching(&first);
  uv_thread_t thread;
  uv_thread_create(&thread, run_second, &second);
  uv_run(&first.uv, UV_RUN_DEFAULT);
  uv_thread_join(&thread);
}

static struct model *model_of_channel(struct channel *channel) {
  static uint8_t bytes[CHANNEL_CAPACITY];
  struct model *model = model_new();
  size_t length = channel_read(channel, bytes);
  for (size_t done = 0; done < length;) {
    struct event event;
    ptrdiff_t size = codec_decode(bytes + done, length - done, &event);
    g_assert_cmpint(size, >, 0);
    g_assert_true(model_apply(model, &event));
    done += (size_t)size;
  }
  return model;
}

/* libuv's documentation says in which phase each kind of callback runs. */
static void check_loop(const struct loop *loop, const char *output) {
  static const enum phase phases[] = {PHASE_TIMERS, PHASE_POLL, PHASE_CLOSE};
  g_assert_nonnull(loop);
  g_assert_cmpuint(loop->steps->len, ==, G_N_ELEMENTS(phases));
  for (uint32_t i = 0; i < G_N_ELEMENTS(phases); i++) {
    const struct occurrence *step = loop_occurrence(loop, state_step_id(loop->steps, i));
    g_assert_cmpuint(loop_moment(loop, step->begun)->phase, ==, phases[i]);
    g_assert_cmpint(step->ready != 0, ==, phases[i] == PHASE_POLL);
  }
  g_assert_cmpmem(loop->output->data, loop->output->len, output, strlen(output));
}

static void two_loops_are_watched_at_once(void) {
  int fd = memfd_create("channel", 0);
  struct channel *channel = channel_map(fd, true);
  channel->settings.swallow_output = true;
  pid_t child = fork();
  if (child == 0) {
    run_two_loops(fd);
    _exit(EXIT_SUCCESS);
  }
  int status;
  waitpid(child, &status, 0);
  g_assert_cmpint(status, ==, 0);
  struct model *model = model_of_channel(channel);
  check_loop(model_loop(model, 0), "aaa");
  check_loop(model_loop(model, 1), "bbb");
  g_assert_null(model_loop(model, 2));
  model_free(model);
}

/* Laid out as Node's are: a vtable, pointers and flags, and then the id and its trigger's. */
struct wrap {
  const void *vtable, *pointers[3];
  int32_t provider, flag;
  double async_id, trigger_id;
  const void *second_vtable;
  uv_work_t member;
};

static void async_ids_are_found_among_pointers(void) {
  struct wrap wrap = {.vtable = &wrap,
                      .pointers = {&wrap, NULL, (void *)-1},
                      .provider = 37,
                      .flag = 1,
                      .async_id = 41,
                      .trigger_id = 7,
                      .second_vtable = &wrap};
  g_assert_cmpuint(async_id_of_member(&wrap.member, &wrap), ==, 41);
  g_assert_cmpuint(async_id_of_work(&wrap.member), ==, 41);
  wrap.trigger_id = 0; /* it was made in no callback */
  g_assert_cmpuint(async_id_of_work(&wrap.member), ==, 41);
  const double not_ids[16] = {0, 0.5, -1, 1.5, 0x1p53};
  g_assert_cmpuint(async_id_of_wrap(not_ids), ==, 0);
}

static void data_that_is_not_nodes_is_not_followed(void) {
  uv_work_t request;
  const void *const others[] = {NULL, &request, (char *)&request + 8, (void *)1};
  for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
    g_assert_cmpuint(async_id_of_member(&request, others[i]), ==, 0);
}

int main(int argc, char **argv) {
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/probe/two-loops", two_loops_are_watched_at_once);
  g_test_add_func("/async-ids/found", async_ids_are_found_among_pointers);
  g_test_add_func("/async-ids/foreign", data_that_is_not_nodes_is_not_followed);
  return g_test_run();
}
