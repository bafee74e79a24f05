/* `loopscope print`. Steps are written while the program runs, as soon as they can no longer
 * change. */
#include "cli/commands.h"

#include "cli/batch.h"
#include "model/queues.h"
#include "model/race.h"
#include "runtime/runtimes.h"
#include "words/loop_story.h"
#include "words/reason.h"
#include "words/text.h"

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

typedef bool readiness(const struct printer *printer, struct upcoming step);

static void print_steps(struct printer *printer, struct session *session, readiness *is_final) {
  const struct loop *first = printer->cursor.loop = session_loop(session);
  const struct options *options = printer->options;
  /* Whether a queued callback is the user's may show only when it runs. */
  bool must_wait = options->beats || (options->export.queues && !first->has_ended);
  struct exported_step step;
  for (struct upcoming next;
       !must_wait && !printer->write_error && (next = steps_peek(&printer->cursor)).loop &&
       (first->has_ended || is_final(printer, next)) && steps_next(&printer->cursor, &step);) {
    (options->json ? json_write_step : text_write_step)(printer->pending, &step, &options->export);
    if (printer->pending->len > FLUSH_BYTES)
      flush(printer);
  }
  flush(printer);
  if (printer->write_error && !first->has_ended)
    session_interrupt(session);
}

static bool has_ended(struct upcoming step) {
  return loop_occurrence(step.loop, step.id)->ended || step.loop->has_ended;
}

static bool is_at_rest(const struct loop *loop) {
  return loop->has_ended || loop_moment(loop, loop_last_moment(loop))->kind == MOMENT_WAIT;
}

/* A loop that is quiet must not hold up the steps of the others. */
static bool is_left_behind(const struct printer *printer, struct upcoming step) {
  (void)printer;
  const struct loop *loop = step.loop;
  uint64_t begun = loop_time(loop, loop_occurrence(loop, step.id)->begun);
  return step.is_followed && has_ended(step) &&
         (loop_time(loop, loop_last_moment(loop)) > begun + RACE_HORIZON_US ||
          (loop->siblings->len > 1 && is_at_rest(loop)));
}

static bool may_print_unasked(const struct loop *loop) {
  g_auto(listing_t) awaited =
      queues_waiting(lens_at_edge(loop), QUEUE_SET(QUEUE_POLL), LISTING_UNLIMITED);
  for (uint32_t i = 0; i < awaited.ids->len; i++) {
    const struct origin *origin = loop_origin_of(loop, listing_id(&awaited, i));
    const struct resource_type *type = runtime_resource_type(loop->runtime, origin->type);
    if (origin->kind == KIND_POOL || (type && type->prints_by_itself))
      return true;
  }
  return false;
}

/* In a lull the latest step is written too, unless output that belongs to it may yet come. Text
 * has room for a launcher's after the last step. */
static bool is_settled_by_lull(const struct printer *printer, struct upcoming step) {
  if (step.is_followed || !has_ended(step))
    return has_ended(step);
  if (step.loop->siblings->len > 1)
    return !printer->options->json && is_at_rest(step.loop);
  return is_at_rest(step.loop) && !may_print_unasked(step.loop);
}

static void on_events(struct session *session, void *printer) {
  print_steps(printer, session, is_left_behind);
}

static void on_lull(struct session *session, void *printer) {
  print_steps(printer, session, is_settled_by_lull);
}

static void print_beats(struct printer *printer, const struct loop *first) {
  g_autoptr(GPtrArray) loops = loops_numbered(first);
  if (!first->number)
    g_ptr_array_add(loops, (gpointer)first);
  struct export_options export = options_for_export(printer->options, loops_main(first));
  for (guint i = 0; i < loops->len; i++) {
    g_autofree char *name = text_on_one_line(loop_story_name(loops->pdata[i]).text);
    if (loops->len > 1)
      g_string_append_printf(printer->pending, "In %s:\n", name);
    struct beat_cursor cursor = {0};
    while (!printer->write_error &&
           beats_write_next(printer->pending, &cursor, loops->pdata[i], &export))
      if (printer->pending->len > FLUSH_BYTES)
        flush(printer);
  }
}

static int on_end(struct session *session, void *data) {
  struct printer *printer = data;
  const struct loop *loop = printer->cursor.loop = session_loop(session);
  if (!session_error(session) && !printer->write_error) {
    if (printer->options->json)
      complain_of_ending(loop);
    else if (printer->options->beats)
      print_beats(printer, loop);
    else
      text_write_end(printer->pending, &printer->cursor);
    flush(printer);
    complain_of_generated(session);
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
  struct printer printer = {
      .options = options,
      .pending = pending,
      .cursor = {.has_siblings = true, .internals = options->export.internals}};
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
  int status = batch_run(target, &batch);
  steps_clear(&printer.cursor);
  return status;
}
