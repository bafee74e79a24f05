/* `loopscope print`. Steps are written while the program runs, as soon as they can no longer
 * change. */
#include "cli/commands.h"

#include "cli/batch.h"
#include "model/queues.h"
#include "model/race.h"
#include "runtime/runtimes.h"
#include "words/reason.h"

#include <errno.h>
#include <string.h>

enum { FLUSH_BYTES = 64 << 10 };

struct printer {
  const struct options *options;
  struct step_cursor cursor;
  GString *pending;
  int write_error;
};

static void flush(struct printer *printer) {
  GString *pending = printer->pending;
  if (!printer->write_error && pending->len > 0 &&
      (!fwrite(pending->str, pending->len, 1, stdout) || fflush(stdout) != 0))
    printer->write_error = errno;
  g_string_truncate(pending, 0);
}

typedef bool readiness(const struct loop *loop, const GArray *steps, uint32_t index);

static void print_steps(struct printer *printer, struct session *session, readiness *is_final) {
  const struct loop *loop = session_loop(session);
  const struct options *options = printer->options;
  const GArray *steps =
      state_steps((struct lens){.loop = loop, .internals = options->export.internals});
  /* Whether a queued callback is the user's may show only when it runs. */
  bool must_wait = options->beats || (options->export.queues && !loop->has_ended);
  struct exported_step step;
  while (!must_wait && !printer->write_error && printer->cursor.steps_done < steps->len &&
         (loop->has_ended || is_final(loop, steps, printer->cursor.steps_done)) &&
         export_next_step(&printer->cursor, loop, options->export.internals, &step)) {
    (options->json ? json_write_step : text_write_step)(printer->pending, &step, &options->export);
    if (printer->pending->len > FLUSH_BYTES)
      flush(printer);
  }
  flush(printer);
  if (printer->write_error && !loop->has_ended)
    session_interrupt(session);
}

/* Neither more output nor a claim can come to it. */
static bool is_complete(const struct loop *loop, const GArray *steps, uint32_t index) {
  uint32_t id = state_step_id(steps, index);
  return loop_occurrence(loop, id)->is_users ? state_next_users_step(loop, id) != 0
                                             : index + 1 < steps->len;
}

static bool is_left_behind(const struct loop *loop, const GArray *steps, uint32_t index) {
  uint64_t begun = loop_time(loop, loop_occurrence(loop, state_step_id(steps, index))->begun);
  return is_complete(loop, steps, index) &&
         loop_time(loop, loop_last_moment(loop)) > begun + RACE_HORIZON_US;
}

/* In a lull the latest step is written too, unless output that belongs to it may yet come. */
static bool is_settled_by_lull(const struct loop *loop, const GArray *steps, uint32_t index) {
  struct lens now = lens_at_edge(loop);
  if (is_complete(loop, steps, index))
    return true;
  g_auto(listing_t) awaited = queues_waiting(now, QUEUE_SET(QUEUE_POLL), LISTING_UNLIMITED);
  for (uint32_t i = 0; i < awaited.ids->len; i++) {
    const struct origin *origin = loop_origin_of(loop, listing_id(&awaited, i));
    const struct resource_type *type = runtime_resource_type(loop->runtime, origin->type);
    if (origin->kind == KIND_POOL || (type && type->prints_by_itself))
      return false;
  }
  return lens_moment(now)->kind == MOMENT_WAIT;
}

static void on_events(struct session *session, void *printer) {
  print_steps(printer, session, is_left_behind);
}

static void on_lull(struct session *session, void *printer) {
  print_steps(printer, session, is_settled_by_lull);
}

static void print_beats(struct printer *printer, const struct loop *loop) {
  struct beat_cursor cursor = {0};
  struct export_options export = options_for_export(printer->options, loop);
  while (!printer->write_error && beats_write_next(printer->pending, &cursor, loop, &export))
    if (printer->pending->len > FLUSH_BYTES)
      flush(printer);
}

static int on_end(struct session *session, void *data) {
  struct printer *printer = data;
  const struct loop *loop = session_loop(session);
  if (!session_error(session) && !printer->write_error) {
    if (printer->options->json)
      complain_of_ending(loop);
    else if (printer->options->beats)
      print_beats(printer, loop);
    else
      text_write_end(printer->pending, loop, &printer->cursor);
    flush(printer);
    if (loop->last_error && reason_wants_dom(loop, loop_note(loop, loop->last_error)))
      complain("--dom runs a browser's snippet with jsdom's globals");
  }
  if (printer->write_error == EPIPE) /* the reader has seen all that it wants */
    return STATUS_SHOWN;
  if (printer->write_error)
    return complain("cannot write to standard output: %s", g_strerror(printer->write_error));
  return status_of_run(session, !printer->options->json && loop->cut == CUT_TRUNCATED);
}

int command_print(const struct options *options, const struct target *target) {
  g_autoptr(GString) pending = g_string_new(NULL);
  struct printer printer = {.options = options, .pending = pending};
  struct batch batch = {.options = options->session,
                        .on_events = on_events,
                        .on_lull = on_lull,
                        .on_end = on_end,
                        .data = &printer};
  if (batch.options.max_steps == 0)
    batch.options.max_steps = target_max_steps(target);
  batch.options.launch.probe.lines_on_demand =
      !options->json && !options->beats && !options->export.values && !options->has_lines;
  if (!options->export.values)
    batch.options.shown_values = batch.options.saved_values = KEEPS_NO_VALUES;
  return batch_run(target, &batch);
}
